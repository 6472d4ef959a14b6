"""Capture a solved problem as a Markdown lesson, and get it back when the problem returns."""
