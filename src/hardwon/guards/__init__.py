"""The checks that lessons carry: a pattern or regex that must not match, or a test that must stay.

`guard` reads one and `validate` checks it. `run` applies them to a tree or a change, and `edited` to one file for the
hook. `prove` shows that a guard would have caught its bug, and `suggest` derives guards from a fix.
"""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.guards.edited import check_edited
    from hardwon.guards.guard import INACTIVE_STATUSES, Guard
    from hardwon.guards.prove import Proof, prove_lesson
    from hardwon.guards.regression import new_tests
    from hardwon.guards.run import GuardRun, run_guards, unmatched_guards, violations
    from hardwon.guards.suggest import Suggestion, propose_guards, suggest_for_lesson, suggest_guards
    from hardwon.guards.trees import Tree, change_of
    from hardwon.guards.validate import guards_of, require_valid, validate_guards
else:
    __getattr__ = lazy_exports(__name__, __file__)
