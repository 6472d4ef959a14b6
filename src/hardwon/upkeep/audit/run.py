"""Former names, until their users have moved."""

from hardwon.upkeep.audit import AuditResult, run_audit

Audited = AuditResult
__all__ = ["Audited", "run_audit"]
