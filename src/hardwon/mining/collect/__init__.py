"""Learning items from handoffs and memories."""
