"""A change to the code, read against the lessons."""
