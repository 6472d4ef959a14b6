"""The checks that lessons carry, and running them over the code."""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.analysis.file_kinds import is_test_file
    from hardwon.guards.edited import check_edited
    from hardwon.guards.guard import OFF, Guard
    from hardwon.guards.prove import Proof, prove_lesson
    from hardwon.guards.regression import new_tests
    from hardwon.guards.run import GuardRun, run_guards, violations
    from hardwon.guards.suggest import Suggestion, propose_guards, suggest_for_lesson, suggest_guards
    from hardwon.guards.trees import Tree, step_of
    from hardwon.guards.unmatched import unmatched_guards
    from hardwon.guards.validate import guards_of, require_valid, validate_guards
else:
    __getattr__ = lazy_exports(__name__, __file__)
