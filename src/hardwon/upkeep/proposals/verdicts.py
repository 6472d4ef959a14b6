"""Former names, until their users have moved."""

from hardwon.upkeep.proposals import ProposalResult, approve_proposal, reject_proposal

Verdict = ProposalResult
__all__ = ["Verdict", "approve_proposal", "reject_proposal"]
