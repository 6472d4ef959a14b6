from hardwon.agents.run.after_command import Offer, after_failure, after_success

__all__ = ["Offer", "after_failure", "after_success"]
