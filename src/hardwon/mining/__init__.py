"""Finding the lessons that nobody wrote down.

`history` searches and ranks the fixes in git, `prefill` drafts a lesson from commits, a transcript or a debug note,
`collect` gathers what handoffs and memories have learned, and `model` asks the optional language model.
"""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.mining.collect.collection import Collection, collect_learnings, draft_from_item
    from hardwon.mining.collect.groups import ItemGroup
    from hardwon.mining.collect.relevance import read_labels
    from hardwon.mining.collect.report import NOTHING_FOUND, describe_judges, describe_sources, write_collection
    from hardwon.mining.collect.skill_proposals import DEFAULT_PROPOSAL_LIMIT, SkillProposals, propose_edits
    from hardwon.mining.collect.sources import find_sources
    from hardwon.mining.history.candidates import (
        Candidate,
        candidates_headline,
        find_candidates,
        write_candidates,
    )
    from hardwon.mining.history.commits import capture_command
    from hardwon.mining.history.past_fixes import PastFix, find_past_fixes
    from hardwon.mining.model.assisted import assisted_capture, complete_from_repository
    from hardwon.mining.model.drafting import draft_successor
    from hardwon.mining.model.from_history import DraftResult, propose_lessons
    from hardwon.mining.model.interface import ModelError
    from hardwon.mining.model.settings import load_model, require_model
    from hardwon.mining.out_file import OutFile
    from hardwon.mining.prefill.debug_note import draft_from_debug_note
    from hardwon.mining.prefill.from_git import draft_from_git
    from hardwon.mining.prefill.from_transcript import draft_from_transcript
else:
    __getattr__ = lazy_exports(__name__, __file__)
