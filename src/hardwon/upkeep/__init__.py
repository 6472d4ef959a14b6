"""Keeping knowledge true: check, drift, refresh, audit and stats."""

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
    from hardwon.upkeep.drift.scanner import DriftScanner, Survey, find_drift
    from hardwon.upkeep.drift.warnings import drift_warnings, gone_from, warned, with_drift_warnings
    from hardwon.upkeep.proposals import (
        PendingProposal,
        ProposalResult,
        approve_proposal,
        find_proposal,
        pending_proposals,
        reject_proposal,
    )
    from hardwon.upkeep.refresh.apply.applier import apply_assessments, apply_review
    from hardwon.upkeep.refresh.apply.manual_outcome import Drafter, Successor, apply_outcome, decide
    from hardwon.upkeep.refresh.apply.questions import Answer, Person, Prompter, Question
    from hardwon.upkeep.refresh.assess.assessor import assess_lessons
    from hardwon.upkeep.refresh.results import (
        OUTCOMES,
        Action,
        Assessment,
        RefreshAction,
        RefreshReport,
        RefreshResult,
        Result,
    )
    from hardwon.upkeep.stats import gather_stats
    from hardwon.upkeep.stats.builds import METRICS
else:
    __getattr__ = lazy_exports(__name__, __file__)
