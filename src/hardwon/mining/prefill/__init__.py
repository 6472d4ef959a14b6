"""Partial drafts from commits, transcripts and debug notes. What the source does not say is left out."""
