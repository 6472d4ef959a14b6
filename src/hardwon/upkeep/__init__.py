"""Keeping written knowledge correct as the code changes.

`check` validates lessons, `drift` finds their references that are out of date, and `refresh` decides what to do about
them. `concepts` and `catalog` maintain the glossary and the catalog of docs, `proposals` holds edits that wait for
approval, and `audit` and `stats` report on the whole.
"""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.upkeep.audit import AuditResult, FindingGroup, audit_history, run_audit
    from hardwon.upkeep.catalog import CatalogResult, add_to_catalog, init_catalog
    from hardwon.upkeep.check import CheckReport, run_check
    from hardwon.upkeep.check.codes import CODES, Code
    from hardwon.upkeep.concepts.assessment import ConceptAssessment
    from hardwon.upkeep.concepts.checking import check_concepts
    from hardwon.upkeep.concepts.editing import GlossaryResult, add_concept, add_note, merge_concepts, remove_concept
    from hardwon.upkeep.drift.findings import Drift
    from hardwon.upkeep.drift.known import known_drift
    from hardwon.upkeep.drift.scanner import DriftScanner, find_drift
    from hardwon.upkeep.drift.warnings import drift_warnings, with_drift_warnings
    from hardwon.upkeep.proposals import (
        PendingProposal,
        ProposalResult,
        approve_proposal,
        find_proposal,
        pending_proposals,
        reject_proposal,
    )
    from hardwon.upkeep.refresh.apply.applier import apply_assessments
    from hardwon.upkeep.refresh.apply.manual_outcome import Drafter, Successor, apply_outcome
    from hardwon.upkeep.refresh.apply.questions import Answer, Prompter, Question
    from hardwon.upkeep.refresh.assess.assessor import assess_lessons
    from hardwon.upkeep.refresh.results import (
        OUTCOMES,
        Assessment,
        RefreshAction,
        RefreshReport,
        RefreshResult,
    )
    from hardwon.upkeep.stats import gather_stats
    from hardwon.upkeep.stats.builds import METRICS
    from hardwon.upkeep.stats.outcomes import outcome_stats
else:
    __getattr__ = lazy_exports(__name__, __file__)
