"""The writing half of a refresh. Start at `applier`, or at `manual_outcome` for a single decision."""
