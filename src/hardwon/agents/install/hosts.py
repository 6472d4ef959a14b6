from hardwon.hosts import HOSTS

__all__ = ["HOSTS"]
