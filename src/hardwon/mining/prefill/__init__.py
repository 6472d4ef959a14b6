"""Drafts filled in from commits, transcripts and debug notes. What a source does not say stays empty."""
