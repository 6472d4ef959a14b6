"""Keeping knowledge true: check, drift, refresh, audit and stats."""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.upkeep.audit import Audited, AuditResult, FindingGroup, Group, audit_history, run_audit
    from hardwon.upkeep.catalog import CatalogResult, Catalogued, add_to_catalog, init_catalog
    from hardwon.upkeep.check import CheckReport, run_check
    from hardwon.upkeep.check.codes import CODES, Code
    from hardwon.upkeep.concepts.assessment import ConceptAssessment
    from hardwon.upkeep.concepts.checking import check_concepts
    from hardwon.upkeep.concepts.editing import (
        Edited,
        GlossaryResult,
        add_concept,
        add_note,
        merge_concepts,
        remove_concept,
    )
    from hardwon.upkeep.drift import Drift, find_drift, gone_from
    from hardwon.upkeep.drift.survey import Survey
    from hardwon.upkeep.proposals import (
        PendingProposal,
        ProposalResult,
        Verdict,
        Waiting,
        approve_proposal,
        find_proposal,
        find_waiting,
        pending_proposals,
        reject_proposal,
        waiting,
    )
    from hardwon.upkeep.refresh import apply_review, assess_lessons, decide
    from hardwon.upkeep.refresh.asking import Answer, Question
    from hardwon.upkeep.refresh.deciding import Drafter
    from hardwon.upkeep.refresh.results import OUTCOMES, Action, Assessment, RefreshReport, Result
    from hardwon.upkeep.stats import gather_stats
    from hardwon.upkeep.stats.builds import METRICS
    from hardwon.upkeep.warnings import warned
else:
    __getattr__ = lazy_exports(__name__, __file__)
