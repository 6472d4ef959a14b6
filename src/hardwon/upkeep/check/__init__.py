"""`hardwon check`: what is wrong with the lessons, and the repairs that need no judgement."""

from hardwon.upkeep.check.run import CheckReport, check, run_check

__all__ = ["CheckReport", "check", "run_check"]
