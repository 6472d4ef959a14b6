"""The checks that lessons carry, and running them over the code."""
