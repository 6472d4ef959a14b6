"""How well the catalog still matches the docs."""
