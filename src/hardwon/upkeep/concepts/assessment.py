"""What `refresh` should do with each concept. Age and style never count."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

from hardwon.documents import glossary_edit
from hardwon.documents.citations import paths_in
from hardwon.documents.glossary import Concept, Glossary, read_glossary
from hardwon.documents.glossary_names import Mentions, key_of
from hardwon.documents.lessons import Lessons
from hardwon.documents.locations import GLOSSARY, glossary_path
from hardwon.upkeep.concepts import editing
from hardwon.upkeep.concepts.duplicates import DuplicateEntries, definition_similarity, find_duplicates
from hardwon.upkeep.concepts.usage import CodeUsage, PastUsage
from hardwon.workspace.changes import Change
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.json_value import json_fields
from hardwon.workspace.workspace import Workspace

Outcome = Literal["keep", "refresh", "consolidate", "delete"]
_OUTCOMES: dict[str, Outcome] = {
    "keep": "keep", "refresh": "refresh", "update": "refresh", "consolidate": "consolidate", "delete": "delete",
}  # fmt: skip


@dataclass(frozen=True)
class ConceptAssessment:
    """A `clear` outcome needs nobody's judgement. `evidence` stays the same until the facts change."""

    term: str
    line: int
    outcome: Outcome
    reason: str = ""
    evidence: tuple[str, ...] = ()
    clear: bool = False
    into: str = ""
    moved: tuple[tuple[str, str], ...] = ()  # the paths that it cites, and where they are now
    path: str = GLOSSARY

    def to_dict(self) -> dict[str, Any]:
        return json_fields(self) | {"moved": dict(self.moved)}


def assess_concepts(workspace: Workspace, scope: str = "") -> list[ConceptAssessment]:
    """One assessment for each concept in `scope`: a term, a cluster or the glossary's path; by default all."""
    glossary = read_glossary(workspace)
    concepts = _in_scope(glossary, scope)
    if not concepts:
        return []
    duplicates = {pair.other: pair for pair in reversed(find_duplicates(glossary.concepts))}
    usage = CodeUsage(workspace) if workspace.git.resolve("HEAD") else None
    assessments = []
    for concept in workspace.reporter.progress(concepts, "Assessing concepts"):
        assessment = _assess_duplicate(duplicates[concept]) if concept in duplicates else None
        if usage and not assessment:
            assessment = _assess_usage(usage, glossary, concept) or _assess_paths(usage, concept)
        assessments.append(assessment or ConceptAssessment(concept.term, concept.line, "keep"))
    return _protect_uncommitted(workspace, [replace(each, path=glossary.path) for each in assessments])


def _in_scope(glossary: Glossary, scope: str) -> list[Concept]:
    if scope.replace("\\", "/").rpartition("/")[2] == GLOSSARY or not scope:
        return glossary.concepts
    named = glossary.find(scope)
    wanted = key_of(named.term if named else scope)
    return [each for each in glossary.concepts if key_of(each.term if named else each.cluster) == wanted]


def _assess_duplicate(pair: DuplicateEntries) -> ConceptAssessment:
    """The outcome is clear only if the merge would lose no word of the removed definition."""
    other, kept = pair.other, pair.kept
    is_same = not other.definition or definition_similarity(other.definition, kept.definition) == 1
    evidence = (f"{other.term}: {other.definition}", f"{kept.term}: {kept.definition}")
    return ConceptAssessment(other.term, other.line, "consolidate", f"it {pair.reason}", evidence, is_same, kept.term)


def _assess_usage(usage: CodeUsage, glossary: Glossary, concept: Concept) -> ConceptAssessment | None:
    past = None if usage.in_code(concept.names) else usage.past_of(concept)
    if past is None:
        return None
    assessment = ConceptAssessment(concept.term, concept.line, "refresh", evidence=_evidence(past))
    if retired := next((name for name in concept.avoid if usage.in_code([name])), ""):
        return replace(assessment, reason=f"the code no longer uses this name, and still says {retired}")
    if past.live:
        return replace(assessment, reason="the code that used this name lives on without it")
    many = len(past.files) > 1
    reason = f"the {len(past.files):,} files that used it are gone" if many else "the only file that used it is gone"
    doubt = _doubt_about_deleting(usage, glossary, concept, past)
    return replace(assessment, outcome="delete", reason=f"{reason}, but {doubt}" if doubt else reason, clear=not doubt)


def _evidence(past: PastUsage) -> tuple[str, ...]:
    lines = [f"was named in {_first_few(past.files)}"]
    lines += [f"no longer named in {_first_few(past.live)}"] if past.live else []
    if past.deleted and not past.live:
        commit = past.deleted
        lines.append(f"deleted in {commit.id[:7]} ({commit.subject})" if commit.id else "deleted, and not committed")
    return tuple(lines)


def _first_few(items: list[str]) -> str:
    return ", ".join(items[:3]) + (f" and {len(items) - 3:,} more" if len(items) > 3 else "")


def _doubt_about_deleting(usage: CodeUsage, glossary: Glossary, concept: Concept, past: PastUsage) -> str:
    if past.deleted is None or not past.deleted.id:
        return "that is not committed"
    if past.was_replaced:
        return "others came as they went, so it may only have a new name"
    if users := editing.references_to(glossary, concept):
        return f"it is still named by {_first_few(users)}"
    mentions = Mentions(concept.names)
    lessons = (lesson for lesson in Lessons(usage.workspace) if not lesson.retired)
    user = next((lesson.path for lesson in lessons if any(mentions.within(lesson.text))), "")
    return f"{user} still uses the word" if user else ""


def _assess_paths(usage: CodeUsage, concept: Concept) -> ConceptAssessment | None:
    cited = dict.fromkeys(path.rstrip("/") for path in paths_in(f"{concept.definition} {concept.rules}"))
    gone = [path for path in cited if "/" in path and not usage.tree.has(path) and path in usage.moves.removed]
    if not gone:
        return None
    moved = usage.moves.follow(gone)
    evidence = tuple(f"{path} moved to {moved[path]}" if path in moved else f"{path} was deleted" for path in gone)
    reason = "it cites a path that has " + ("moved" if len(moved) == len(gone) else "gone")
    return ConceptAssessment(
        concept.term, concept.line, "refresh", reason, evidence, len(moved) == len(gone), "", tuple(moved.items())
    )


def _protect_uncommitted(workspace: Workspace, assessments: list[ConceptAssessment]) -> list[ConceptAssessment]:
    """No deletion is clear while the glossary has changes that git could not bring back."""
    path = glossary_path(workspace)
    if not any(each.clear and each.outcome == "delete" for each in assessments) or workspace.git.holds(path):
        return assessments
    doubt = f", but {path} has changes that are not committed"
    return [
        replace(each, clear=False, reason=each.reason + doubt) if each.clear and each.outcome == "delete" else each
        for each in assessments
    ]


def decide_concept(workspace: Workspace, term: str, outcome: str, into: str = "") -> ConceptAssessment:
    """The assessment that a person or their agent has decided on. `update` is another word for `refresh`."""
    glossary = read_glossary(workspace)
    concept = glossary.require(term)
    if outcome not in _OUTCOMES:
        raise HardwonError(f"a concept has no outcome {outcome}", fix="Use keep, update, consolidate or delete.")
    assessments = assess_concepts(workspace, concept.term)
    found = next((each for each in assessments if each.outcome == _OUTCOMES[outcome]), assessments[-1])
    assessment = replace(found, outcome=_OUTCOMES[outcome], clear=True)
    if assessment.outcome == "refresh" and not assessment.moved:
        raise HardwonError(
            f"{concept.term} needs new words", fix=f'Run `hardwon concept add "{concept.term}" DEFINITION --update`.'
        )
    if assessment.outcome != "consolidate":
        return assessment
    if not (into or found.into):
        raise HardwonError(f"{concept.term} has no duplicate to be consolidated into", fix="Name one with --into.")
    return replace(assessment, into=glossary.require(into or found.into).term)


def plan_change(workspace: Workspace, assessment: ConceptAssessment, glossary: Glossary | None = None) -> Change | None:
    """The edit of `glossary`, by default the file. None where there is nothing to do, or only a person can write it."""
    glossary = glossary or read_glossary(workspace)
    namesakes = [concept for concept in glossary.concepts if concept.term == assessment.term]
    concept = min(namesakes, key=lambda each: abs(each.line - assessment.line), default=None)
    if concept is None:
        return None
    if assessment.outcome == "delete":
        return Change(glossary.path, glossary.source, glossary_edit.without(glossary, concept))
    if assessment.outcome == "consolidate" and glossary.find(assessment.into):
        other, kept = editing.entries_to_merge(glossary, assessment.term, assessment.into)
        return None if other is kept else Change(glossary.path, glossary.source, editing.merged(glossary, other, kept))
    if assessment.outcome == "refresh" and assessment.moved:
        return Change(glossary.path, glossary.source, _repointed(glossary, concept, dict(assessment.moved)))
    return None


def _repointed(glossary: Glossary, concept: Concept, moved: dict[str, str]) -> str:
    start, end = concept.span
    olds = "|".join(map(re.escape, sorted(moved, key=len, reverse=True)))
    entry = re.sub(rf"(?<![\w/.-])(?:{olds})(?!/?[\w-]|\.\w)", lambda old: moved[old[0]], glossary.text[start:end])
    return glossary.text[:start] + entry + glossary.text[end:]


def commit_message(assessment: ConceptAssessment) -> tuple[str, str]:
    """The subject, and the `Op` trailer."""
    if assessment.outcome == "consolidate":
        return f"Merge the concept {assessment.term} into {assessment.into}", "purge"
    if assessment.outcome == "delete":
        return f"Remove the concept {assessment.term}", "purge"
    return f"Refresh the concept {assessment.term}", "correct"
