"""Carrying out a report: what is clear at once, and the rest as a person decides or not at all."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from hardwon.upkeep.refresh import concepts
from hardwon.upkeep.refresh.asking import Answer, Person, Question, question_for
from hardwon.upkeep.refresh.editor import Editor, Texts
from hardwon.upkeep.refresh.inbound import slug_of
from hardwon.upkeep.refresh.judging import some
from hardwon.upkeep.refresh.results import Action, Assessment, RefreshReport, Result
from hardwon.upkeep.refresh.reviewing import Reviewer
from hardwon.upkeep.refresh.steps import Steps
from hardwon.workspace.changes import diff_of
from hardwon.workspace.errors import BusyError, HardwonError
from hardwon.workspace.git import GitError
from hardwon.workspace.text import plural
from hardwon.workspace.transaction import WRITE, WriteMode
from hardwon.workspace.workspace import Workspace


def apply_review(
    workspace: Workspace, report: RefreshReport, writing: WriteMode = WRITE, person: Person | None = None
) -> Result:
    """With no `person`, nothing is asked, and a lesson that may be wrong is marked stale."""
    editor = Editor(workspace, writing)
    run = Run(editor, report.lessons)
    # A lesson that goes takes its links and its words with it, which may settle the fate of another.
    while run.do_what_is_clear() and not writing.dry_run:
        again = Reviewer(workspace)
        run = Run(editor, again.reviews([each.path for each in report.lessons if each.path in again.facts]))
    if person:
        person = run.ask(person)
    else:
        run.mark_stale()
    run.recommend()
    concepts.apply_all(editor, report.concepts, person)
    return editor.finished()


class Run:
    def __init__(self, editor: Editor, reviews: Sequence[Assessment]) -> None:
        self.editor, self.reviews = editor, reviews
        self._going = going = [each for each in reviews if each.outcome not in ("keep", "update")]
        self.steps = Steps(editor, {*(each.path for each in going), *(each.into for each in going if each.into)})
        self._settled: set[str] = set()
        self.refused: dict[str, str] = {}
        self._heirs: dict[str, str] = {}

    def do_what_is_clear(self) -> bool:
        """Says whether a lesson went."""
        self.update([each for each in self.reviews if each.outcome == "update"])
        clear = [each for each in self._open() if each.confidence == "high"]
        for review in self.editor.workspace.reporter.progress(clear, "Applying"):
            with self._trying(review):
                self.carry_out(review, "merge" if review.outcome == "consolidate" else "delete")
        return any(each.path in self._settled for each in clear)

    def update(self, reviews: Sequence[Assessment]) -> None:
        def detail(review: Assessment) -> str:
            return some([f"{each.reference} → {each.moved_to}" for each in review.evidence if each.moved_to])

        self._edit_each(reviews, self.steps.updated, "update", detail, "Repoint moved references in {}")

    def mark_stale(self, reviews: Sequence[Assessment] | None = None) -> None:
        """Overlap casts no doubt on what a lesson says, and a removal that is not committed may yet be undone."""
        if reviews is None:
            doubtful = (each for each in self._open() if each.outcome != "consolidate" and not each.into)
            reviews = [each for each in doubtful if any(evidence.commit for evidence in each.evidence)]
        self._edit_each(reviews, self.steps.marked_stale, "stale", lambda review: review.reason, "Mark {} stale")

    def _edit_each(
        self,
        reviews: Sequence[Assessment],
        edit: Callable[[Assessment], str],
        outcome: str,
        detail: Callable[[Assessment], str],
        subject: str,
    ) -> None:
        """The same edit to many lessons is one concern."""
        texts: Texts = {}
        for review in reviews:
            with self._trying(review):
                if (text := edit(review)) != self.editor.text(review.path):
                    self.editor.require_committable(review.path)
                    texts[review.path] = text
        named = f"the lesson {slug_of(next(iter(texts)))}" if len(texts) == 1 else plural(len(texts), "lesson")
        self.editor.make(texts, subject.format(named), "correct")
        self.editor.result.applied += [Action(e.path, outcome, detail(e)) for e in reviews if e.path in texts]

    def ask(self, person: Person) -> Person | None:
        """Gives the person back, unless they have had enough."""
        for review in self._open():
            while review.path not in self._settled and review.path not in self.refused:
                review = replace(review, into=self._heirs.get(review.into, review.into))
                other = self.steps.lesson(review.into).title if review.into and self.editor.source(review.into) else ""
                answer = person.choose(question_for(review, other, has_model=person.has_model))
                if answer == "stop":
                    return None
                if answer == "skip":
                    break
                with self._trying(review):
                    if answer in ("draft", "successor"):
                        self._ask_for_successor(person, review, by_model=answer == "draft")
                    else:
                        self.carry_out(review, answer)
        return person

    def _ask_for_successor(self, person: Person, review: Assessment, *, by_model: bool) -> None:
        self.steps.require_deletable(review)
        try:
            draft = person.successor(review, by_model=by_model)
            planned = self.steps.replacement(review, draft) if draft else None
        except HardwonError as error:  # a bad draft, or a model that failed: they are asked again
            self.editor.workspace.reporter.note(str(error))
            return
        if planned:
            choices: dict[Answer, str] = {"yes": "Write it, and delete the old lesson", "skip": "Go back"}
            diff = diff_of(self.editor.changes({planned[0]: planned[1][planned[0]]}))
            if person.choose(Question(planned[0], [], "Is this successor right?", choices, diff)) == "yes":
                self.replace(review, *planned)

    def carry_out(self, review: Assessment, answer: Answer) -> None:
        if answer == "merge":
            self.steps.consolidate(review, review.into)
            self._done(review, "consolidate", f"merged into {review.into}", review.into)
        elif answer == "reverse":
            other = Reviewer(self.editor.workspace).reviews([review.into])[0]
            self.carry_out(replace(other, into=review.path), "merge")
            self._settled.add(review.path)
        elif answer == "delete":
            left = self.steps.delete(review)
            self._done(review, "delete", f"deleted; still named in {some(left)}" if left else "deleted")
        elif answer == "stale":
            self.mark_stale([review])
            self._settled.add(review.path)
        elif answer == "yes":
            self.replace(review, *self.steps.replacement(review, None))
        elif self.steps.keep(review):
            self._done(review, "keep", "kept, until the evidence changes")
        else:
            self._settled.add(review.path)

    def replace(self, review: Assessment, heir: str, texts: Texts) -> None:
        self.steps.replace(review, texts)
        self._done(review, "replace", f"replaced by {heir}", heir)

    def recommend(self) -> None:
        for review in self.reviews:
            actions: list[tuple[str, str]] = []
            if review.path in self.refused:
                actions.append((review.outcome, f"Not done: {self.refused[review.path]}"))
            elif review.outcome == "update":
                lost = [f"{each.reference} (line {each.line})" for each in review.stuck]
                actions += [("update", f"Mend or drop by hand what is gone: {', '.join(lost)}.")] if lost else []
            elif review.outcome != "keep" and review.path not in self._settled:
                actions.append((review.outcome, review.reason))
            if review.split and self.editor.source(review.path):
                actions.append(("split", f"It covers {len(review.split)} problems: {some(review.split)}."))
            self.editor.result.recommended += [Action(review.path, *each, review.into or None) for each in actions]

    def _open(self) -> list[Assessment]:
        return [each for each in self._going if each.path not in self._settled]

    def _done(self, review: Assessment, outcome: str, detail: str, into: str | None = None) -> None:
        self._settled.add(review.path)
        self._heirs |= {review.path: into} if into else {}
        self.editor.result.applied.append(Action(review.path, outcome, detail, into))

    @contextmanager
    def _trying(self, review: Assessment) -> Iterator[None]:
        """One lesson that cannot be edited does not stop the rest; a disk or a git that fails does."""
        try:
            yield
        except HardwonError as error:
            if isinstance(error, BusyError | GitError) or isinstance(error.__cause__, OSError):
                raise
            self.refused[review.path] = str(error)
