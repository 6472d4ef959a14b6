"""Former names, until their users have moved."""

from hardwon.upkeep.catalog import CatalogResult, add_to_catalog, init_catalog

Catalogued = CatalogResult
__all__ = ["Catalogued", "add_to_catalog", "init_catalog"]
