"""Finding the lessons that nobody wrote down."""
