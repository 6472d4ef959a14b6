"""Building the catalog from a repository's docs."""
