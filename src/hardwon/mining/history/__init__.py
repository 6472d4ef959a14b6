"""Fixes in git history that deserve a lesson and have none."""
