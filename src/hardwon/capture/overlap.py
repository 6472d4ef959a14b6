"""The former home of `find_duplicates`."""

from hardwon.capture.duplicates.matches import find_duplicates

__all__ = ["find_duplicates"]
