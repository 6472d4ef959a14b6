"""Changes that wait for a person's approval."""

from hardwon.upkeep.proposals.pending import Waiting, find_waiting, waiting

__all__ = ["Waiting", "find_waiting", "waiting"]
