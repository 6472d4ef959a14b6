"""Keeping the glossary: one definition for each concept, in words that outlast the code."""
