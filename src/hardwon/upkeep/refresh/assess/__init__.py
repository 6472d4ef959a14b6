"""The reading half of a refresh. Start at `assessor`."""
