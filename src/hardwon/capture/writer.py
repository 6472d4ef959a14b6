"""Deciding what becomes of a valid draft, and doing it."""

from dataclasses import replace
from typing import NamedTuple

from hardwon.capture import expansion, gate
from hardwon.capture.duplicates.matches import find_duplicates
from hardwon.capture.guarding import suggested_guards
from hardwon.capture.locks import category_lock
from hardwon.capture.merge import Merge
from hardwon.capture.new_lesson import new_lesson
from hardwon.capture.outcome import DUPLICATE_OPTIONS, Match, OnDuplicate, Options, Outcome
from hardwon.capture.placing import Placed, place, respelled
from hardwon.capture.vocabulary import Vocabulary
from hardwon.documents.draft import Draft
from hardwon.documents.layout import dialect_of
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.documents.slug import kebab
from hardwon.search import Search
from hardwon.workspace.changes import Change, apply
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.git import GitError
from hardwon.workspace.locks import write_lock
from hardwon.workspace.text import shorten
from hardwon.workspace.workspace import Workspace

_NEIGHBOURS = 2


class Plan(NamedTuple):
    outcome: Outcome
    change: Change | None = None
    category: str = ""


class Writer:
    """One capture. It plans once in the open, where it may ask, and again under the locks, where it writes."""

    def __init__(self, workspace: Workspace, search: Search, draft: Draft, options: Options) -> None:
        self._workspace, self._search, self._options = workspace, search, options
        self._dialect, vocabulary = dialect_of(workspace), Vocabulary.of(search)
        self._lessons = Lessons(workspace)
        self._into = self._lessons.find(options.into).path if options.into else ""
        self._placed: Placed | None = None if self._into else place(draft, self._dialect, vocabulary)
        self._draft = self._placed.draft if self._placed else respelled(draft, self._dialect, vocabulary)
        self._answers: dict[str, OnDuplicate] = {}
        self._judged_same: set[str] = set()

    def run(self) -> Outcome:
        options = self._options
        plan = self._plan(may_ask=True)
        if plan.change and not options.dry_run:
            with (
                category_lock(self._workspace, self._dialect, plan.category, options.wait),
                write_lock(self._workspace),
            ):
                plan = self._plan(may_ask=False)
                plan = self._write(plan)
        return self._with_guard(self._completed(plan), plan.change) if plan.change else plan.outcome

    def _plan(self, *, may_ask: bool) -> Plan:
        matches = find_duplicates(self._workspace, self._draft, self._search)
        own = [match for match in matches if not match.origin]
        if may_ask and self._options.judge and own and own[0].level == "moderate" and not self._into:
            self._judged_same |= {own[0].path} if self._options.judge(self._draft, own[0]) else set()
        own = [replace(match, level="high") if match.path in self._judged_same else match for match in own]
        plan = self._decide(own, may_ask)
        borrowed = [match for match in matches if match.origin and match.level == "high"][:1]
        notes = [f"The library {match.origin} covers this too: {match.path}" for match in borrowed]
        return plan._replace(outcome=replace(plan.outcome, matches=own, notes=plan.outcome.notes + notes))

    def _decide(self, matches: list[Match], may_ask: bool) -> Plan:
        if self._placed is None:
            return self._update(self._load(self._into), self._options.on_duplicate or "append")
        twins = [match for match in matches if match.level == "high"]
        namesakes = [match for match in matches if kebab(match.title) == kebab(self._draft.title)]
        for twin in twins + namesakes:
            if self._merge(self._load(twin.path)).adds_nothing() and self._options.on_duplicate != "overwrite":
                return _unchanged(twin.path)
        choice = self._choice(twins[0], may_ask) if twins else "create"
        if choice == "create":
            return self._create(self._placed, [match for match in matches if match.level != "low"][:_NEIGHBOURS])
        path, title = twins[0].path, twins[0].title
        if choice is None:
            return Plan(Outcome(action="duplicate", path=path, reason=f'It repeats "{title}". {DUPLICATE_OPTIONS}'))
        if choice == "skip":
            return Plan(Outcome(action="skipped", path=path, reason=f'It repeats "{title}".'))
        return self._update(self._load(path), choice)

    def _choice(self, twin: Match, may_ask: bool) -> OnDuplicate | None:
        options = self._options
        if may_ask and options.ask and not options.on_duplicate:
            self._answers[twin.path] = options.ask(twin)
        unasked: OnDuplicate | None = "append" if self._dialect.on_duplicate else None
        return options.on_duplicate or self._answers.get(twin.path, unasked)

    def _create(self, placed: Placed, neighbours: list[Match]) -> Plan:
        path, text = new_lesson(self._workspace, placed, neighbours)
        notes = [f"It is near {match.path}, and links to it." for match in neighbours]
        outcome = Outcome(action="created", path=path, reason="A new lesson.", notes=notes)
        return Plan(outcome, Change(path, None, text), placed.draft.category)

    def _update(self, lesson: Lesson, how: OnDuplicate) -> Plan:
        merge = self._merge(lesson)
        text = merge.overwrite() if how == "overwrite" else lesson.text if merge.adds_nothing() else merge.append()
        if text == lesson.text:
            return _unchanged(lesson.path)
        reason = "Revised." if how == "overwrite" else "Added as a further case."
        notes = [f"It is still marked {lesson.retired}."] if lesson.retired else []
        outcome = Outcome(action="updated", path=lesson.path, reason=reason, notes=notes)
        return Plan(outcome, Change(lesson.path, lesson.document.source, text), lesson.category)

    def _write(self, plan: Plan) -> Plan:
        change = plan.change
        if change is None:
            return plan
        apply(self._workspace, [change])
        written = self._load(change.path)
        if written.text != change.after:
            raise HardwonError("does not read back as it was written", path=change.path)
        if not self._options.commit:
            return plan
        commit = self._commit(change, f"lesson: {written.title}")
        return plan._replace(outcome=replace(plan.outcome, commit=commit))

    def _commit(self, change: Change, what: str) -> str:
        verb, op = ("Update", "correct") if change.before else ("Add", "extend")
        try:
            return self._workspace.git.commit([change.path], shorten(f"{verb} {what}", 72), op)
        except GitError as error:
            raise HardwonError(f"is written, but not committed: {error}", path=change.path) from error

    def _with_guard(self, outcome: Outcome, lesson: Change) -> Outcome:
        """The lesson is safe by now, and a failure here must not make it look otherwise."""
        try:
            proposal, notes = suggested_guards(self._workspace, self._draft, lesson, outcome.commit)
            if proposal and not self._options.dry_run:
                with write_lock(self._workspace):
                    if apply(self._workspace, [proposal]) and self._options.commit:
                        self._commit(proposal, f"guard proposal: {self._draft.title}")
        except HardwonError as error:
            return replace(outcome, notes=[*outcome.notes, f"No guard is proposed: {error}"])
        if proposal:
            outcome = replace(outcome, proposal=proposal.path, diff=outcome.diff and outcome.diff + proposal.diff())
        return replace(outcome, notes=outcome.notes + notes)

    def _completed(self, plan: Plan) -> Outcome:
        outcome, change = plan.outcome, plan.change
        assert change is not None
        tier = gate.tier_of(self._draft)
        related = (
            expansion.material(self._workspace, self._draft, outcome.matches, change.path) if tier == "full" else {}
        )
        return replace(outcome, tier=tier, related=related, diff=change.diff() if self._options.dry_run else "")

    def _merge(self, lesson: Lesson) -> Merge:
        return Merge(self._workspace, lesson, self._draft, self._dialect)

    def _load(self, path: str) -> Lesson:
        lesson = self._lessons.load(path)
        if lesson is None:
            raise HardwonError("is an index page, not a lesson", path=path)
        return lesson


def _unchanged(path: str) -> Plan:
    return Plan(Outcome(action="unchanged", path=path, reason="The lesson already says all of this."))
