"""Former names, until their users have moved."""

from hardwon.upkeep.audit import FindingGroup

Group = FindingGroup
__all__ = ["Group"]
