"""Former names, until their users have moved."""

from hardwon.mining.collect.extract import blocks_of

__all__ = ["blocks_of"]
