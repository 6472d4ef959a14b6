"""Turning a draft into exactly one lesson: gate, validation, redaction, overlap and the write."""
