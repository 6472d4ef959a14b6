"""A change against the lessons: does it break a guard, undo a fix, repeat a mistake, or touch what a lesson is about?

`prepare` keeps a `store` of each lesson's `digest` and of past fixes. `engine` compares a `change` with it, through
`undone`, `samples`, `drift` and `related`. `run` does so for a revision, and `edits` for the hook, which never waits.
"""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.review.brief import Brief, brief_for
    from hardwon.review.edits import lessons_named_in, prepare_review, review_edits, review_uncommitted
    from hardwon.review.finding import KINDS, ReviewFinding
    from hardwon.review.hits import rank_for_change
    from hardwon.review.run import Review, review_change
else:
    __getattr__ = lazy_exports(__name__, __file__)
