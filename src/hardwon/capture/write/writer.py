"""Deciding what becomes of a valid draft, and doing it."""

import posixpath
from dataclasses import replace
from typing import NamedTuple

from hardwon.capture.draft import gate
from hardwon.capture.draft.normalize import Vocabulary, respelled
from hardwon.capture.draft.validate import ValidDraft, validate
from hardwon.capture.duplicates.matches import find_duplicates
from hardwon.capture.outcome import DUPLICATE_OPTIONS, Match, OnDuplicate, Options, Outcome, write_change
from hardwon.capture.write.follow_up import expansion_material, with_guard_proposal
from hardwon.capture.write.locks import category_lock
from hardwon.capture.write.merge import Merge
from hardwon.capture.write.new_lesson import new_lesson
from hardwon.documents.document import Document
from hardwon.documents.draft import Draft
from hardwon.documents.layout import dialect_of
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.documents.slug import kebab
from hardwon.search import Search
from hardwon.workspace.changes import Change
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.transaction import Transaction, WriteMode
from hardwon.workspace.workspace import Workspace

_MAX_LINKED = 2


class Plan(NamedTuple):
    outcome: Outcome
    change: Change | None = None
    category: str = ""


class Writer:
    """One capture. It plans twice: without locks, so that it may ask the user, and then under them to write."""

    def __init__(self, workspace: Workspace, search: Search, draft: Draft, options: Options) -> None:
        self._workspace, self._search, self._options = workspace, search, options
        self._lessons, vocabulary, dialect = Lessons(workspace), Vocabulary.of(search), dialect_of(workspace)
        self._dialect = replace(dialect, folder=_package_folder(self._lessons, draft) or dialect.folder)
        self._into = self._lessons.find(options.into).path if options.into else ""
        self._valid: ValidDraft | None = None if self._into else validate(draft, self._dialect, vocabulary)
        self._draft = self._valid.draft if self._valid else respelled(draft, self._dialect, vocabulary)
        self._answers: dict[str, OnDuplicate] = {}
        self._judged_same: set[str] = set()

    def run(self) -> Outcome:
        workspace, options = self._workspace, self._options
        mode = WriteMode(options.dry_run, options.commit)
        plan = self._plan(may_ask=True)
        if plan.change is None:
            return plan.outcome
        if options.dry_run:
            outcome = self._write(plan, Transaction(workspace, mode))
        else:
            lock = category_lock(workspace, self._dialect, plan.category, options.wait)
            with lock, Transaction(workspace, mode) as transaction:
                plan = self._plan(may_ask=False)
                outcome = self._write(plan, transaction)
        if plan.change is None:
            return outcome
        tier = gate.tier_of(self._draft)
        related = (
            expansion_material(workspace, self._draft, outcome.matches, plan.change.path) if tier == "full" else {}
        )
        return with_guard_proposal(
            workspace, self._draft, plan.change, replace(outcome, tier=tier, related=related), mode
        )

    def _plan(self, *, may_ask: bool) -> Plan:
        matches = find_duplicates(self._workspace, self._draft, self._search)
        entries = [each for each in matches if not each.origin and self._lessons.places.is_entry_file(each.path)]
        own = [match for match in matches if not match.origin and match not in entries]
        if may_ask and self._options.judge and own and own[0].level == "moderate" and not self._into:
            self._judged_same |= {own[0].path} if self._options.judge(self._draft, own[0]) else set()
        own = [replace(match, level="high") if match.path in self._judged_same else match for match in own]
        plan = self._decide(own, may_ask)
        in_library = [match for match in matches if match.origin and match.level == "high"][:1]
        notes = [f"The library {match.origin} covers this too: {match.path}" for match in in_library]
        notes += [f"An entry covers this too: {match.location}" for match in entries if match.level == "high"][:1]
        return plan._replace(outcome=replace(plan.outcome, matches=own + entries, notes=plan.outcome.notes + notes))

    def _decide(self, matches: list[Match], may_ask: bool) -> Plan:
        if self._valid is None:
            return self._update(self._load(self._into), self._options.on_duplicate or "append")
        duplicates = [match for match in matches if match.level == "high"]
        same_title = [match for match in matches if kebab(match.title) == kebab(self._draft.title)]
        for duplicate in duplicates + same_title:
            if self._merge(self._load(duplicate.path)).adds_nothing() and self._options.on_duplicate != "overwrite":
                return _unchanged(duplicate.path)
        choice = self._choice(duplicates[0], may_ask) if duplicates else "create"
        if choice == "create":
            # A link to each duplicate tells refresh that the two were found to differ.
            near = [match for match in matches if match.level != "low"]
            return self._create(
                self._valid, [each for each in near if each in duplicates or each in near[:_MAX_LINKED]]
            )
        path, title = duplicates[0].path, duplicates[0].title
        if choice is None:
            return Plan(Outcome(action="duplicate", path=path, reason=f'It repeats "{title}". {DUPLICATE_OPTIONS}'))
        if choice == "skip":
            return Plan(Outcome(action="skipped", path=path, reason=f'It repeats "{title}".'))
        return self._update(self._load(path), choice)

    def _choice(self, duplicate: Match, may_ask: bool) -> OnDuplicate | None:
        options = self._options
        if may_ask and options.ask and not options.on_duplicate:
            self._answers[duplicate.path] = options.ask(duplicate)
        default: OnDuplicate | None = "append" if self._dialect.on_duplicate else None
        return options.on_duplicate or self._answers.get(duplicate.path, default)

    def _create(self, valid: ValidDraft, neighbours: list[Match]) -> Plan:
        path, text = new_lesson(self._workspace, valid, neighbours)
        notes = [f"It is near {match.path}, and links to it." for match in neighbours]
        outcome = Outcome(action="created", path=path, reason="A new lesson.", notes=notes)
        return Plan(outcome, Change(path, None, text), valid.draft.category)

    def _update(self, lesson: Lesson, how: OnDuplicate) -> Plan:
        merge = self._merge(lesson)
        text = merge.overwrite() if how == "overwrite" else lesson.text if merge.adds_nothing() else merge.append()
        if text == lesson.text:
            return _unchanged(lesson.path)
        reason = "Revised." if how == "overwrite" else "Added as a further case."
        notes = [f"It is still marked {lesson.retired}."] if lesson.retired else []
        outcome = Outcome(action="updated", path=lesson.path, reason=reason, notes=notes)
        return Plan(outcome, Change(lesson.path, lesson.document.source, text), lesson.category)

    def _write(self, plan: Plan, transaction: Transaction) -> Outcome:
        if (change := plan.change) is None:
            return plan.outcome
        verb, op = ("Update", "correct") if change.before else ("Add", "extend")
        title = self._lessons.parse(Document(change.path, change.after or "")).title
        return write_change(plan.outcome, transaction, change, f"{verb} lesson: {title}", op)

    def _merge(self, lesson: Lesson) -> Merge:
        return Merge(self._workspace, lesson, self._draft, self._dialect)

    def _load(self, path: str) -> Lesson:
        lesson = self._lessons.load(path)
        if lesson is None:
            raise HardwonError("is an index page, not a lesson", path=path)
        return lesson


def _package_folder(lessons: Lessons, draft: Draft) -> str:
    """The lessons' folder of the package that a draft concerns: by its files, its module or the working folder."""
    workspace = lessons.workspace
    folders = {base: folder for folder in lessons.folders if (base := lessons.places.base_of(f"{folder}/"))}
    named = [base for base in folders if kebab(draft.module) in (kebab(base), kebab(posixpath.basename(base)))]
    paths = draft.files or (named if len(named) == 1 else [workspace.start.relative_to(workspace.root).as_posix()])
    holding = [base for base in folders if all(f"{path}/".startswith(f"{base}/") for path in paths)]
    return folders[max(holding, key=len)] if holding else ""


def _unchanged(path: str) -> Plan:
    return Plan(Outcome(action="unchanged", path=path, reason="The lesson already says all of this."))
