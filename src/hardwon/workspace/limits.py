"""Bounds on input, far above real use. docs/settings.md states them."""

MB = 1024 * 1024

DOCUMENT_BYTES = 2 * MB
DRAFT_BYTES = 1 * MB
DRAFT_ITEMS = 500
FRONTMATTER_LINES = 2_000
QUERY_BYTES = 16 * MB
YAML_DEPTH = 32
YAML_ALIASED_VALUES = 10_000
