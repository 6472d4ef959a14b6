"""Storing a valid draft: as a new lesson, in an existing one, or as a proposal or a decision."""
