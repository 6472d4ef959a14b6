"""Partial drafts from commits, transcripts and debug notes. What the source does not say is left out."""

from hardwon.mining.prefill.debug_note import draft_from_debug_note
from hardwon.mining.prefill.from_git import draft_from_git
from hardwon.mining.prefill.from_transcript import draft_from_transcript

__all__ = ["draft_from_debug_note", "draft_from_git", "draft_from_transcript"]
