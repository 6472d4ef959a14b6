"""Carrying out a report: certain outcomes at once, and the rest as the user decides."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from hardwon.documents.slug import slug_of_path
from hardwon.upkeep.refresh.apply.concepts import apply_concepts
from hardwon.upkeep.refresh.apply.editor import Editor, NewTexts, RefusalError
from hardwon.upkeep.refresh.apply.questions import Answer, Prompter, Question, question_for
from hardwon.upkeep.refresh.apply.steps import Steps
from hardwon.upkeep.refresh.assess.assessor import Assessor
from hardwon.upkeep.refresh.results import (
    Assessment,
    LessonEvidence,
    RefreshAction,
    RefreshReport,
    RefreshResult,
    short_list,
)
from hardwon.workspace.changes import diff_of
from hardwon.workspace.errors import BusyError, HardwonError
from hardwon.workspace.git import GitError
from hardwon.workspace.text import plural
from hardwon.workspace.transaction import WRITE, WriteMode
from hardwon.workspace.workspace import Workspace

_MAX_ROUNDS = 20


def apply_assessments(
    workspace: Workspace, report: RefreshReport, mode: WriteMode = WRITE, prompter: Prompter | None = None
) -> RefreshResult:
    """Carry out what is certain, and ask `prompter` about the rest. With none, outdated lessons are marked stale."""
    editor = Editor(workspace, mode)
    applier = Applier(editor, report.lessons)
    # An edit changes what a lesson cites, and a removal what links to others. Either can change an outcome, and this
    # run must reach the one that the next run would.
    for _ in range(_MAX_ROUNDS):
        if not (changed := applier.apply_certain()) or mode.dry_run:
            break
        was_removal = not all(map(editor.source, changed))
        again = [each.path for each in applier.assessments if was_removal or each.path in changed]
        fresh = {each.path: each for each in Assessor(workspace).assess(again)}
        current = (fresh.get(each.path, each) for each in applier.assessments if editor.source(each.path))
        applier = Applier(editor, list(current))
    applier.keep_lost_commits()
    if prompter:
        prompter = applier.ask(prompter)
    else:
        applier.mark_stale()
    applier.recommend()
    editor.result.recommended += [
        RefreshAction(each.doc, "update", f"Mend the entry by hand at line {each.line}: {each.message}.")
        for each in report.entries
    ]
    apply_concepts(editor, report.concepts, prompter)
    return editor.finished()


class Applier:
    """Carries out a set of assessments, and records what was done and what was refused."""

    def __init__(self, editor: Editor, assessments: Sequence[Assessment]) -> None:
        self.editor, self.assessments = editor, assessments
        self._to_remove = to_remove = [each for each in assessments if each.outcome not in ("keep", "update")]
        self.steps = Steps(editor, {path for each in to_remove for path in (each.path, each.into) if path})
        self._settled: set[str] = set()
        self.refused: dict[str, str] = {}
        self._merged_into: dict[str, str] = {}

    def apply_certain(self) -> set[str]:
        """Apply the updates and the high-confidence outcomes. Returns the lessons that were edited or removed."""
        done = len(self.editor.result.applied)
        self.update([each for each in self.assessments if each.outcome == "update"])
        certain = [each for each in self._undecided() if each.confidence == "high"]
        for assessment in self.editor.workspace.reporter.progress(certain, "Applying"):
            with self._recording_refusal(assessment):
                self.carry_out(assessment, "merge" if assessment.outcome == "consolidate" else "delete")
        return {each.path for each in self.editor.result.applied[done:] if each.outcome != "propose"}

    def keep_lost_commits(self) -> None:
        """Record as kept the commit ids that cannot be followed. Nobody can mend them, so they would always fail CI."""
        lost = {each.path: each.lost_commits for each in self.assessments if each.lost_commits}
        keys = {path: [each.key for each in found] for path, found in lost.items() if path not in self._settled}
        with suppress(RefusalError):
            texts = self.editor.kept_file_edit(keys, add=True) if keys else {}
            for path in keys if self.editor.write(texts, "Note the cited commits that are lost", "correct") else ():
                names = short_list([each.reference for each in lost[path]])
                self.editor.result.applied.append(RefreshAction(path, "keep", f"noted that {names} cannot be followed"))

    def update(self, assessments: Sequence[Assessment]) -> None:
        def detail(assessment: Assessment) -> str:
            return short_list([f"{each.reference} → {each.moved_to}" for each in assessment.fixable])

        self._edit_each(assessments, self.steps.updated, "update", detail, "Repoint moved references in {}")

    def mark_stale(self, assessments: Sequence[Assessment] | None = None) -> None:
        """Mark the outdated lessons stale, once the removal is committed. One that is only in doubt is left alone."""
        if assessments is None:
            doubtful = (each for each in self._undecided() if each.is_outdated and not each.into)
            assessments = [each for each in doubtful if any(evidence.commit for evidence in each.evidence)]
        self._edit_each(assessments, self.steps.marked_stale, "stale", lambda each: each.reason, "Mark {} stale")

    def _edit_each(
        self,
        assessments: Sequence[Assessment],
        edit: Callable[[Assessment], str],
        outcome: str,
        detail: Callable[[Assessment], str],
        subject: str,
    ) -> None:
        """Make one kind of edit to many lessons, in one commit."""
        texts: NewTexts = {}
        for assessment in assessments:
            with self._recording_refusal(assessment):
                if (text := edit(assessment)) != self.editor.text(assessment.path):
                    self.editor.require_writable({assessment.path: text})
                    texts[assessment.path] = text
        # The commit of a file with the user's own changes may be declined, which must not hold up the others.
        dirty = [path for path in texts if self.editor.mode.commit and not self.editor.is_committed(path)]
        for paths in ([path for path in texts if path not in dirty], *([path] for path in dirty)):
            named = f"the lesson {slug_of_path(paths[0])}" if len(paths) == 1 else plural(len(paths), "lesson")
            self.editor.write({path: texts[path] for path in paths}, subject.format(named), "correct")
        edited = (each for each in assessments if each.path in texts)
        self.editor.result.applied += [RefreshAction(each.path, outcome, detail(each)) for each in edited]

    def ask(self, prompter: Prompter) -> Prompter | None:
        """Ask about each open lesson. Returns None once the user has chosen to stop."""
        for assessment in self._undecided():
            while assessment.path not in self._settled and assessment.path not in self.refused:
                into = self._merged_into.get(assessment.into, assessment.into)
                assessment = replace(assessment, into=into)
                other = self.steps.lesson(into).title if into and self.editor.source(into) else ""
                answer = prompter.choose(question_for(assessment, other, has_model=prompter.has_model))
                if answer == "stop":
                    return None
                if answer == "skip":
                    break
                with self._recording_refusal(assessment):
                    if answer in ("draft", "successor"):
                        self._ask_for_successor(prompter, assessment, by_model=answer == "draft")
                    else:
                        self.carry_out(assessment, answer)
        return prompter

    def _ask_for_successor(self, prompter: Prompter, assessment: Assessment, *, by_model: bool) -> None:
        self.steps.require_deletable(assessment)
        try:
            draft = prompter.successor(assessment, by_model=by_model)
            planned = self.steps.replacement(assessment, draft) if draft else None
        except HardwonError as error:  # a bad draft or a failed model call: the question is asked again
            self.editor.workspace.reporter.note(str(error))
            return
        if planned:
            path, texts = planned
            choices: dict[Answer, str] = {"yes": "Write it, and delete the old lesson", "skip": "Go back"}
            diff = diff_of(self.editor.changes({path: texts[path]}))
            if prompter.choose(Question(path, [], "Is this successor right?", choices, diff)) == "yes":
                self.replace(assessment, path, texts)

    def carry_out(self, assessment: Assessment, answer: Answer) -> None:
        if answer == "merge":
            self.steps.consolidate(assessment, assessment.into)
            self._done(assessment, "consolidate", f"merged into {assessment.into}", assessment.into)
        elif answer == "reverse":
            other = Assessor(self.editor.workspace).assess([assessment.into])[0]
            self.carry_out(replace(other, into=assessment.path), "merge")
            self._settled.add(assessment.path)
        elif answer == "delete":
            left = self.steps.delete(assessment)
            self._done(assessment, "delete", f"deleted; still named in {short_list(left)}" if left else "deleted")
        elif answer == "stale":
            self.mark_stale([assessment])
            self._settled.add(assessment.path)
        elif answer == "yes":
            self.replace(assessment, *self.steps.replacement(assessment, None))
        elif self.steps.keep(assessment):
            self._done(assessment, "keep", "kept, until the evidence changes")
        else:
            self._settled.add(assessment.path)

    def replace(self, assessment: Assessment, successor: str, texts: NewTexts) -> None:
        self.steps.replace(assessment, texts)
        self._done(assessment, "replace", f"replaced by {successor}", successor)

    def recommend(self) -> None:
        """Report what is left for the user to do."""
        for each in self.assessments:
            actions: list[tuple[str, str]] = []
            if each.path in self.refused:
                actions.append((each.outcome, f"Not done: {self.refused[each.path]}"))
            elif each.outcome == "update":
                actions += [("update", advice) for advice in _by_hand(each.unfixable)]
            elif each.outcome != "keep" and each.path not in self._settled:
                actions.append((each.outcome, each.reason))
            if each.split and self.editor.source(each.path):
                actions.append(("split", f"It covers {len(each.split)} problems: {short_list(each.split)}."))
            self.editor.result.recommended += [RefreshAction(each.path, *todo, each.into or None) for todo in actions]

    def _undecided(self) -> list[Assessment]:
        return [each for each in self._to_remove if each.path not in self._settled]

    def _done(self, assessment: Assessment, outcome: str, detail: str, into: str | None = None) -> None:
        self._settled.add(assessment.path)
        self._merged_into |= {assessment.path: into} if into else {}
        self.editor.result.applied.append(RefreshAction(assessment.path, outcome, detail, into))

    @contextmanager
    def _recording_refusal(self, assessment: Assessment) -> Iterator[None]:
        """Record a refusal and go on with the other lessons. A failure of the disk, git or the lock stops the run."""
        try:
            yield
        except HardwonError as error:
            if isinstance(error, BusyError | GitError) or isinstance(error.__cause__, OSError | GitError):
                raise
            self.refused[assessment.path] = str(error)


def _by_hand(evidence: Sequence[LessonEvidence]) -> Iterator[str]:
    yield from (
        f"Check line {each.line}: {each.message}." for each in evidence if each.doubt or each.kind == "reworked"
    )
    if gone := [each for each in evidence if not each.doubt and each.kind != "reworked"]:
        yield f"Fix or drop by hand what is gone: {', '.join(f'{each.reference} (line {each.line})' for each in gone)}."
