"""`Repo`: each job on lessons, put together once. The CLI, the MCP server and `run` are a few lines around it.

Functions are called through their package, as in `upkeep.run_check`, so that a job imports only what it uses.
"""

from __future__ import annotations

import copy
import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from hardwon import capture as capturing
from hardwon import documents, guards, libraries, mining, search, upkeep
from hardwon import review as reviewing
from hardwon import workarounds as learned
from hardwon.workspace import HardwonError, Reporter, Workspace, plural, to_json

if TYPE_CHECKING:
    from hardwon.capture import Match, OnDuplicate, Outcome
    from hardwon.documents import Draft, Finding, Glossary, Lesson
    from hardwon.search import Hit
    from hardwon.workspace import WriteMode


class OpenedLesson(NamedTuple):
    lesson: Lesson
    origin: str  # the library that it comes from, or empty
    warnings: list[str]  # for what it cites that is gone

    def to_dict(self) -> dict[str, Any]:
        lesson = self.lesson
        sections = [{"heading": each.heading, "role": each.role, "text": each.text} for each in lesson.sections]
        rest = {"origin": self.origin, "warnings": self.warnings, "sections": sections, "text": lesson.text}
        return {**to_json(lesson), **rest}


class SuggestedGuards(NamedTuple):
    suggestions: list[guards.Suggestion]
    proposal: str | None  # its path, or None if the fix suggests no new guard
    diff: str

    def to_dict(self) -> dict[str, Any]:
        listed = [{"guard": each.guard, "reason": each.reason, "proof": each.proof.reason} for each in self.suggestions]
        return {"suggestions": to_json(listed), "proposal": self.proposal, "diff": self.diff}


class _SharedSearch:
    """One `Search`, opened on first use and lent to one thread at a time."""

    def __init__(self, start: Path, patience: int | None) -> None:
        self._workspace, self._patience = Workspace(start), patience
        self._search: search.Search | None = None
        self._lock = threading.Lock()

    @contextmanager
    def lent(self, reporter: Reporter) -> Iterator[search.Search]:
        with self._lock:
            self._workspace.reporter = reporter
            self._search = self._search or search.Search(self._workspace, patience=self._patience)
            yield self._search


class Repo:
    """The lessons of the repository that holds `path`. Keep one for many calls: it follows the files.

    Notes go to `reporter`, by default to stderr. `via` names a front end, whose recalls are then logged for `stats`.
    With more than `patience` lessons to embed, a search answers by words and leaves them to the background.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] = ".",
        *,
        reporter: Reporter | None = None,
        via: str = "",
        patience: int | None = None,
    ) -> None:
        self.workspace = Workspace(path, reporter)  # for hardwon's own front ends: not a public interface
        self._via = via
        self._shared = _SharedSearch(self.workspace.start, patience)

    @property
    def root(self) -> Path:
        return self.workspace.root

    def with_reporter(self, reporter: Reporter) -> Repo:
        """A `Repo` for one request of a server. It has its own notes, and shares only the open index and model."""
        other = copy.copy(self)
        other.workspace = Workspace(self.workspace.start, reporter)
        return other

    # Recalling and reading

    def recall(self, text: str, limit: int = 5, *, warn_weak: bool = True, explain: bool = False) -> list[Hit]:
        """The best lessons for an error, a log or a question, best first. Heed `confident`: the best may be poor.

        Without `warn_weak`, only confident hits are checked for drift, which is quicker. With `explain`, each hit's
        `explanation` says how it came by its score and its confidence.
        """
        return self._recall(lambda index: index.recall(text, limit, explain=explain), warn_weak=warn_weak)

    def recall_file(self, path: str, limit: int = 5, *, warn_weak: bool = True) -> list[Hit]:
        """The lessons that cite this file or folder, a folder above it, or a symbol that it defines."""
        path = self.workspace.relative(path)
        if not self.workspace.exists(path):
            self.workspace.reporter.note(f"there is no {path}, so only its name and its folder are looked for")

        def best(index: search.Search) -> list[Hit]:
            hits = index.for_file(path, sys.maxsize if limit > 0 else limit)
            if more := sum(hit.confident for hit in hits[limit:]):
                self.workspace.reporter.note(f"{plural(more, 'more lesson')}: `hardwon brief {path}` gives a line each")
            return hits[:limit]

        return self._recall(best, warn_weak=warn_weak)

    def recall_diff(self, revision: str = "", limit: int = 5, *, warn_weak: bool = True) -> list[Hit]:
        """The lessons for the uncommitted change, for all since `revision`, or for a range `A..B`.

        They rank by the evidence of `review`. One that only cites a changed file is a weak hit.
        """
        return self._recall(
            lambda index: reviewing.rank_for_change(self.workspace, revision, index.for_diff(revision, limit))[:limit],
            warn_weak=warn_weak,
        )

    def recall_failure(self, output: str, limit: int = 2) -> list[Hit]:
        """Only the lessons that surely apply to a failed command's output. By words alone, so CI needs no model.

        One that `feedback` has called noise for such a failure is left out.
        """
        if not output.strip():
            return []
        feedback, occasion = search.read_feedback(self.workspace), search.Occasion.of("failure", output)

        def find(index: search.Search) -> list[Hit]:
            hits = map(search.hit_of, index.confident_lessons(output, limit, output=True))
            return [hit for hit in hits if not search.is_noise(feedback, hit.key, occasion)]

        return self._recall(find, asked=False)

    def past_fixes(self, text: str, limit: int = 3, *, unless: Sequence[Hit] = ()) -> list[mining.PastFix]:
        """The fix commits that match an error or a question. None if a lesson among `unless` surely applies."""
        applies = any(hit.confident and hit.kind == "lesson" for hit in unless)
        return [] if applies else mining.find_past_fixes(self.workspace, text, limit)

    def _recall(
        self, find: Callable[[search.Search], list[Hit]], *, warn_weak: bool = True, asked: bool = True
    ) -> list[Hit]:
        with self._shared.lent(self.workspace.reporter) as index:
            hits = find(index)
            checked = [hit for hit in hits if hit.confident or warn_weak]
            with_warnings = (
                dict(zip(checked, upkeep.with_drift_warnings(self.workspace, checked), strict=True)) if checked else {}
            )
        if asked:
            libraries.note_unused(self.workspace)
        if self._via:
            search.record_recall(self.workspace, [hit.key for hit in hits if hit.confident], self._via)
        return [with_warnings.get(hit, hit) for hit in hits]

    def count(self) -> int:
        """How many lessons there are, without the libraries'."""
        with self._shared.lent(self.workspace.reporter) as index:
            return index.count()

    def lessons(self, *, module: str = "", tag: str = "", category: str = "", status: str = "") -> list[Lesson]:
        """The lessons that pass every filter that is given."""
        return documents.Lessons(self.workspace).matching(module=module, tag=tag, category=category, status=status)

    def show(self, name: str) -> OpenedLesson:
        """By path, slug, unique part of a slug, or `LIBRARY:SLUG`. A decision or another doc opens by its path."""
        try:
            origin, lesson = libraries.open_lesson(self.workspace, name)
        except HardwonError:
            if not (name.lower().endswith(".md") and self.workspace.exists(path := self.workspace.relative(name))):
                raise
            return OpenedLesson(documents.Lesson(documents.Document(path, self.workspace.read(path))), "", [])
        gone = {} if origin else upkeep.drift_warnings(self.workspace, [lesson.key])
        return OpenedLesson(lesson, origin, gone.get(lesson.key, []))

    def feedback(self, lesson: str, verdict: str, reason: str = "") -> search.Feedback:
        """Say that a lesson was `useful`, `noise` or `wrong`. It is kept for this user, outside the repository."""
        return search.add_feedback(
            self.workspace, libraries.open_lesson(self.workspace, lesson).lesson, verdict, reason
        )

    def list_feedback(self, lesson: str = "") -> list[search.Feedback]:
        """The feedback on one lesson or on all, oldest first. One that is gone is named by its path."""
        given = search.read_feedback(self.workspace)
        if lesson and all(each.lesson != lesson for each in given):
            lesson = libraries.open_lesson(self.workspace, lesson).lesson.key
        return [each for each in given if lesson in ("", each.lesson)]

    def undo_feedback(self, lesson: str, verdict: str = "") -> list[search.Feedback]:
        """Take back one verdict on a lesson, or all of them. Returns what was taken back."""
        given = self.list_feedback(lesson) if lesson else []
        return search.take_back_feedback(self.workspace, given[0].lesson if given else lesson, verdict)

    # Capturing

    def prefill(
        self, commits: Sequence[str] = (), *, transcript: str | None = None, debug_note: str | None = None
    ) -> dict[str, Any]:
        """Start a draft from a fix's commits, an agent's transcript or a debug note ("" for the latest).

        Where several give the same part, the debug note is trusted most and the commits least.
        """
        draft = mining.draft_from_git(self.workspace, commits) if commits else {}
        if transcript is not None:
            draft |= mining.draft_from_transcript(self.workspace, transcript)
        if debug_note is not None:
            draft |= mining.draft_from_debug_note(self.workspace, debug_note)
        return draft

    def prefill_entry(self, name: str) -> dict[str, Any]:
        """Start a draft from an entry, named as in `show`. The lesson will supersede it."""
        return capturing.draft_from_entry(self.workspace, name)

    def validate(self, draft: Draft | Mapping[str, Any]) -> list[capturing.FieldError]:
        """Each key that this repository's dialect needs and the draft lacks or has wrong."""
        with self._shared.lent(self.workspace.reporter) as index:
            return capturing.draft_errors(self.workspace, documents.as_draft(draft), index)

    def overlap(self, draft: Draft | Mapping[str, Any]) -> list[Match]:
        """The lessons that a draft may repeat, best first. The draft need not be complete."""
        with self._shared.lent(self.workspace.reporter) as index:
            matches = capturing.find_duplicates(self.workspace, documents.as_draft(draft), index)
        return [match for match in matches if not match.origin]

    def capture(
        self,
        draft: Draft | Mapping[str, Any],
        *,
        on_duplicate: OnDuplicate | None = None,
        into: str = "",
        library: str = "",
        auto: bool = False,
        force: bool = False,
        wait: float = 0,
        commit: bool = False,
        dry_run: bool = False,
        ask: Callable[[Match], OnDuplicate] | None = None,
        use_model: bool = False,
        complete: bool = False,
        unreviewed: bool = False,
    ) -> Outcome:
        """Write a draft as a lesson, or say why not. The options are those of `hardwon capture`.

        `ask` decides about a duplicate. With `use_model`, the user's language model, if they have one, judges doubtful
        duplicates and expands the lesson; with `complete` it also fills the draft's gaps. What it adds to an
        `unreviewed` draft, one that no person has read, waits as a proposal.
        """
        options = capturing.Options(
            on_duplicate=on_duplicate, into=into, auto=auto, force=force, wait=wait, commit=commit, dry_run=dry_run,
            ask=ask,
        )  # fmt: skip
        if library:
            if complete:
                raise HardwonError("--complete does not go with --library", fix="Complete it with --print-draft first.")
            return capturing.capture_to_library(self.workspace, library, draft, options)
        with self._shared.lent(self.workspace.reporter) as index:
            if use_model or complete:
                return mining.assisted_capture(
                    self.workspace, draft, options, index, complete=complete, from_history=unreviewed
                )
            return capturing.capture_draft(self.workspace, draft, options, index)

    # Keeping lessons true

    def check(
        self,
        paths: Sequence[str] = (),
        *,
        drift: bool = False,
        dialect: str = "",
        only: Sequence[str] = (),
        ignore: Sequence[str] = (),
        fix: bool = False,
        dry_run: bool = False,
        diff: str | None = None,
    ) -> upkeep.CheckReport:
        """Find what is broken in the lessons, or with `diff` only since that revision. `fix` repairs what it can."""
        return upkeep.run_check(
            self.workspace, paths, dialect=dialect, drift=drift, fix=fix, dry_run=dry_run, only=only, ignore=ignore,
            diff=diff,
        )  # fmt: skip

    def drift(self) -> list[upkeep.Drift]:
        """The references in lessons that no longer hold."""
        return upkeep.find_drift(self.workspace)

    def refresh(self, scope: str = "") -> upkeep.RefreshReport:
        """Assess the lessons and concepts in `scope` against today's code. Nothing is written."""
        return upkeep.assess_lessons(self.workspace, scope)

    def apply_refresh(
        self,
        report: upkeep.RefreshReport,
        *,
        prompter: upkeep.Prompter | None = None,
        commit: bool = False,
        dry_run: bool = False,
    ) -> upkeep.RefreshResult:
        """Do what is clear in a report. A doubtful lesson is put to `prompter` or, with none, marked stale."""
        return upkeep.apply_assessments(self.workspace, report, _write_mode(commit, dry_run), prompter)

    def decide(
        self,
        name: str,
        outcome: str,
        *,
        into: str = "",
        successor: upkeep.Successor = None,
        commit: bool = False,
        dry_run: bool = False,
    ) -> upkeep.RefreshResult:
        """Keep, update, consolidate, replace or delete one lesson or concept. A refusal comes back as recommended."""
        if not name.strip():
            raise HardwonError("an outcome is for one lesson or concept", fix="Name it in scope.")
        return upkeep.apply_outcome(self.workspace, name, outcome, into, successor, _write_mode(commit, dry_run))

    # Reviewing a change

    def review(self, revision: str = "", *, staged: bool = False) -> reviewing.Review:
        """Known mistakes in the uncommitted change, in all since the branch left `revision`, or in a range `A..B`."""
        return reviewing.review_change(self.workspace, revision, staged=staged)

    def brief(self, paths: Sequence[str], limit: int = 10) -> reviewing.Brief:
        """What to know before touching these files or folders: one rule for each lesson, the gravest first."""
        return reviewing.brief_for(self.workspace, paths, limit)

    # Guards

    def guard(self, paths: Sequence[str] = (), *, diff: str | None = None) -> guards.GuardRun:
        """Run the guards. With `diff`, a revision or a range, only violations that are new in it count."""
        return guards.run_guards(self.workspace, paths, diff)

    def prove_guards(self, lesson: str, *, against: str = "") -> list[guards.Proof]:
        """Test that a lesson's guards fire before its fix, or the commit `against`, and are silent after it."""
        return guards.prove_lesson(self.workspace, lesson, against)

    def suggest_guards(self, lesson: str, *, against: str = "", dry_run: bool = False) -> SuggestedGuards:
        """Draw proved guards from a lesson's fix, and file them as a proposal."""
        found, change = guards.suggest_for_lesson(self.workspace, lesson, against, dry_run=dry_run)
        return SuggestedGuards(found, change.path, change.diff()) if change else SuggestedGuards(found, None, "")

    # Finding lessons that nobody wrote down

    def candidates(self, since: str = "") -> list[mining.Candidate]:
        """The fixes in git history that deserve a lesson and have none, best first. `since` is like `7d`, or a date."""
        return mining.find_candidates(self.workspace, since)

    def collect(
        self,
        *,
        since: int | str | None = None,
        sources: Sequence[str] = (),
        target: str = "",
        labels: Mapping[str, Sequence[str]] | None = None,
        use_model: bool = False,
        anywhere: bool = False,
    ) -> mining.Collection:
        """Gather what handoffs and memories have learned. Only with `anywhere` may `sources` be outside the root."""
        model = mining.load_model(self.workspace) if use_model else None
        return mining.collect_learnings(
            self.workspace, since=since, sources=sources, target=target, labels=labels, model=model, anywhere=anywhere
        )

    def prefill_item(self, collection: mining.Collection, item: str) -> dict[str, Any]:
        """Start a draft from the collected item that has this id."""
        return mining.draft_from_item(self.workspace, collection, item)

    def propose_edits(
        self, collection: mining.Collection, limit: int | None = None, *, use_model: bool = False, dry_run: bool = False
    ) -> mining.SkillProposals:
        """Propose what is relevant to the collection's target as additions to it. `limit=0` proposes all."""
        model = mining.load_model(self.workspace) if use_model else None
        limit = mining.DEFAULT_PROPOSAL_LIMIT if limit is None else limit
        return mining.propose_edits(self.workspace, collection, limit=limit, model=model, dry_run=dry_run)

    # Workarounds

    def workarounds(self) -> list[learned.Workaround]:
        """The failures that conversations got past with no edit to the code, the costliest first."""
        return learned.list_workarounds(self.workspace)

    def import_workarounds(self, *, dry_run: bool = False) -> learned.Imported:
        """Learn workarounds from the transcripts that agents have kept of this repository on this machine."""
        return learned.import_workarounds(self.workspace, dry_run=dry_run)

    def forget_workaround(self, name: str, *, dry_run: bool = False) -> learned.Workaround:
        """Drop a workaround for good, by its id or the start of it."""
        return learned.forget_workaround(self.workspace, name, dry_run=dry_run)

    def prefill_workaround(self, name: str) -> dict[str, Any]:
        """A whole draft from a workaround. Its lesson forewarns teammates."""
        return learned.draft_from_workaround(self.workspace, name)

    def propose_workaround(self, name: str, *, dry_run: bool = False) -> learned.ProposedWorkaround:
        """Propose a workaround as a line of the repository's instruction file."""
        return learned.propose_workaround(self.workspace, name, dry_run=dry_run)

    # Proposals

    def proposals(self) -> list[upkeep.PendingProposal]:
        """The changes that wait for a person's approval."""
        return upkeep.pending_proposals(self.workspace)

    def proposal(self, name: str) -> upkeep.PendingProposal:
        """By its id, or by any part of it that no other has."""
        return upkeep.find_proposal(self.workspace, name)

    def approve(
        self,
        name: str,
        agrees: Callable[[upkeep.PendingProposal], bool],
        *,
        commit: bool = False,
        dry_run: bool = False,
    ) -> upkeep.ProposalResult:
        """Apply a proposal, if `agrees` says that a person has approved that very change."""
        return upkeep.approve_proposal(self.workspace, name, agrees, _write_mode(commit, dry_run))

    def reject(self, name: str, *, commit: bool = False, dry_run: bool = False) -> upkeep.ProposalResult:
        """Remove a proposal, and leave its target as it is."""
        return upkeep.reject_proposal(self.workspace, name, _write_mode(commit, dry_run))

    # The glossary

    def glossary(self) -> Glossary:
        """The concepts, relationships and ambiguities in CONCEPTS.md."""
        return documents.read_glossary(self.workspace)

    def check_concepts(self, ignore: Sequence[str] = ()) -> list[Finding]:
        """Find faulty entries, undefined terms, and retired synonyms in lessons."""
        return upkeep.check_concepts(self.workspace, ignore)

    def add_concept(
        self,
        term: str,
        definition: str = "",
        *,
        avoid: Sequence[str] = (),
        cluster: str = "",
        rules: str = "",
        update: bool = False,
        force: bool = False,
        commit: bool = False,
        dry_run: bool = False,
    ) -> upkeep.GlossaryResult:
        """Define a term, or with `update` change it. `force` overrides faults, but never adds a duplicate."""
        return upkeep.add_concept(
            self.workspace, term, definition, avoid=avoid, cluster=cluster, rules=rules, update=update, force=force,
            how=_write_mode(commit, dry_run),
        )  # fmt: skip

    def add_glossary_note(
        self,
        kind: Literal["relationship", "ambiguity"],
        text: str,
        *,
        force: bool = False,
        commit: bool = False,
        dry_run: bool = False,
    ) -> upkeep.GlossaryResult:
        """Add a relationship between concepts, or flag an ambiguity."""
        return upkeep.add_note(self.workspace, kind, text, force=force, how=_write_mode(commit, dry_run))

    def merge_concepts(
        self, term: str, into: str, *, commit: bool = False, dry_run: bool = False
    ) -> upkeep.GlossaryResult:
        """Retire `term` as a synonym of `into`, which gains its rules."""
        return upkeep.merge_concepts(self.workspace, term, into, how=_write_mode(commit, dry_run))

    def remove_concept(self, term: str, *, commit: bool = False, dry_run: bool = False) -> upkeep.GlossaryResult:
        """Take a concept out of the glossary."""
        return upkeep.remove_concept(self.workspace, term, how=_write_mode(commit, dry_run))

    # The catalog, and figures

    def catalog_folder(
        self, folder: str = "", *, prune: bool = False, commit: bool = False, dry_run: bool = False
    ) -> upkeep.CatalogResult:
        """Give every doc under `folder` an entry. `prune` also drops unconfirmed entries whose file is gone."""
        return upkeep.init_catalog(self.workspace, folder, prune=prune, how=_write_mode(commit, dry_run))

    def catalog_file(
        self,
        file: str,
        *,
        concept: str = "",
        read_when: str = "",
        tags: Sequence[str] = (),
        related_code: Sequence[str] = (),
        propose: bool = False,
        commit: bool = False,
        dry_run: bool = False,
    ) -> upkeep.CatalogResult:
        """Give one doc an entry, or with `propose` a proposal of one. What is not given is taken from the doc."""
        return upkeep.add_to_catalog(
            self.workspace, file, concept=concept, read_when=read_when, tags=tags, related_code=related_code,
            propose=propose, how=_write_mode(commit, dry_run),
        )  # fmt: skip

    def audit(self, *, dry_run: bool = False) -> upkeep.AuditResult:
        """Score how well the catalog matches the docs. It writes only its own report and history."""
        return upkeep.run_audit(self.workspace, dry_run=dry_run)

    def outcomes(self) -> dict[str, Any]:
        """The `outcomes` of `stats`: what came of the things that hardwon said on this machine."""
        return upkeep.outcome_stats(self.workspace)

    def stats(self, last: int | None = None) -> dict[str, Any]:
        """What `hardwon stats --json` prints. `last` limits the build metrics to that many epics."""
        return upkeep.gather_stats(self.workspace, last)


def _write_mode(commit: bool, dry_run: bool) -> WriteMode:
    from hardwon.workspace import WriteMode  # it brings in git and the lock, which would slow every recall

    return WriteMode(dry_run=dry_run, commit=commit)
