"""Finding the lessons that nobody wrote down."""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.mining.collect.collection import Collection, collect_learnings
    from hardwon.mining.collect.drafts import draft_from_item
    from hardwon.mining.collect.groups import Group
    from hardwon.mining.collect.proposing import DEFAULT_LIMIT, Proposing, propose_edits
    from hardwon.mining.collect.relevance import read_labels
    from hardwon.mining.collect.report import NOTHING_FOUND, judges_of, sources_of, write_report
    from hardwon.mining.history.candidates import Candidate, find_candidates
    from hardwon.mining.history.report import TITLE, capture_command, headline, render_report
    from hardwon.mining.model.assisted import assisted_capture, completed
    from hardwon.mining.model.from_history import Drafted, propose_lessons
    from hardwon.mining.model.interface import ModelError
    from hardwon.mining.model.settings import load_model, require_model
    from hardwon.mining.model.successors import draft_successor
    from hardwon.mining.out_file import write_out
    from hardwon.mining.prefill import draft_from_debug_note, draft_from_git, draft_from_transcript
else:
    __getattr__ = lazy_exports(__name__, __file__)
