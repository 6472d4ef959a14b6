"""Former names, until their users have moved."""

from hardwon.upkeep.concepts.assessment import (
    ConceptAssessment,
    assess_concepts,
    commit_message,
    decide_concept,
    plan_change,
)

decided = decide_concept
plan_review = plan_change
review_concepts = assess_concepts
__all__ = ["ConceptAssessment", "commit_message", "decided", "plan_review", "review_concepts"]
