"""What conversations learned: a failure, and what got past it with no edit to the code."""
