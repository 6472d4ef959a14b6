"""Former names, until their users have moved."""

from hardwon.upkeep.audit import audit_history

__all__ = ["audit_history"]
