"""Drift: references in lessons that are no longer valid, each with its evidence from git. Start at `scanner`."""
