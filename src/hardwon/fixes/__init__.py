"""The link from a lesson to its fix: the commits that made it, and the code that the lesson quotes."""
