"""The edits that carry out each outcome. Each raises, before it writes anything, where it cannot be done safely."""

import datetime
from collections.abc import Collection, Iterable
from functools import cached_property

from hardwon.capture import compose
from hardwon.documents import splice
from hardwon.documents.dates import parse_date
from hardwon.documents.dialects import DIALECTS, Dialect
from hardwon.documents.document import Document
from hardwon.documents.draft import Draft
from hardwon.documents.frontmatter import Frontmatter
from hardwon.documents.layout import dialect_of, layout_of
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.upkeep.drift.kept import KEPT_FILE
from hardwon.upkeep.drift.tree import Tree
from hardwon.upkeep.refresh.editor import Editor, RefusalError, Texts
from hardwon.upkeep.refresh.facts import checksum
from hardwon.upkeep.refresh.inbound import Inbound, Link, slug_of
from hardwon.upkeep.refresh.merging import merged
from hardwon.upkeep.refresh.relinking import rebased, relinked, unlinked
from hardwon.upkeep.refresh.results import Assessment
from hardwon.upkeep.refresh.rewriting import repointed
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source
from hardwon.workspace.text import shorten


class Steps:
    """`at_stake` are the lessons that may go, whose inbound links are looked for all at once."""

    def __init__(self, editor: Editor, at_stake: Collection[str]) -> None:
        self.editor, self.workspace = editor, editor.workspace
        self._at_stake = at_stake
        self._lessons = Lessons(self.workspace)

    @cached_property
    def _inbound(self) -> Inbound:
        return Inbound(Tree(self.workspace), self._at_stake)

    @cached_property
    def _dialect(self) -> Dialect:
        return dialect_of(self.workspace)

    def lesson(self, path: str, text: str | None = None) -> Lesson:
        return self._lessons.parse(Document(path, self.editor.text(path) if text is None else text))

    def _judged(self, review: Assessment) -> Lesson:
        lesson = self.lesson(review.path)
        if not self.editor.wrote(review.path) and checksum(lesson.text) != review.checksum:
            raise RefusalError("it has changed since it was reviewed", fix="Run refresh again.")
        return lesson

    def updated(self, review: Assessment) -> str:
        return repointed(self.workspace, self._judged(review), review.evidence)

    def marked_stale(self, review: Assessment) -> str:
        text = self._judged(review).text
        return _with_stale_mark(text, review, datetime.date.today()) if review.status == "active" else text

    def require_deletable(self, review: Assessment) -> None:
        """A stale mark that an earlier refresh left uncommitted is nobody's work, and need not be held by git."""
        if review.status == "stale" and not self.editor.is_committed(review.path):
            now = self.lesson(review.path)
            day = parse_date(now.document.front.text("stale_date"))
            held = self.workspace.git.blobs([f"HEAD:{review.path}"]) if self.workspace.git.available else {}
            if day and any(_with_stale_mark(Source(data).text, review, day) == now.text for data in held.values()):
                self.editor.vouch_for(review.path)
        self.editor.require_deletable(review.path)

    def keep(self, review: Assessment) -> bool:
        """Remember the findings, and lift a stale mark."""
        text = self._judged(review).text
        texts = self.editor.remembering(review.path, [each.key for each in review.evidence if each.key])
        texts[review.path] = _without_stale_mark(text, review) if review.status == "stale" else text
        return self.editor.make(texts, f"Keep the lesson {slug_of(review.path)}", "correct")

    def consolidate(self, review: Assessment, into: str) -> None:
        self.require_deletable(review)
        old = self.lesson(review.path, self.updated(review))
        survivor = self.lesson(into, repointed(self.workspace, self.lesson(into), review.evidence))
        own = self._without(survivor, [review.path])
        other = self._without(old, [review.path, into])
        other = self.lesson(into, rebased(other.document, into))
        other.title = old.title
        dialect = DIALECTS[layout_of(into)]
        texts = {into: merged(own, other, dialect)} | self._repointing(old, survivor) | self._going(review.path)
        self.editor.make(texts, f"Merge the lesson {old.slug} into {survivor.slug}", "purge")

    def replacement(self, review: Assessment, successor: Draft | None) -> tuple[str, Texts]:
        """The successor's path, and the edits. Without a draft, the successor is the one already written."""
        self.require_deletable(review)
        old = self._judged(review)
        heir = self._written(review, successor) if successor else self.lesson(review.into)
        heir = self._without(heir, [review.path])
        if old.document.front.entry("guards") and not heir.document.front.entry("guards"):
            self.workspace.reporter.note(f"the guards of {old.path} go with it, and its successor has none")
        return heir.path, {heir.path: heir.text} | self._repointing(old, heir) | self._going(review.path)

    def replace(self, review: Assessment, texts: Texts) -> None:
        self.editor.make(texts, f"Replace the lesson {slug_of(review.path)}", "correct")

    def delete(self, review: Assessment) -> list[str]:
        """Delete it, and give the files that still name it."""
        self.require_deletable(review)
        self._judged(review)
        texts: Texts = {}
        for file, links in self._links_to(review.path):
            texts[file] = unlinked(self.editor.text(file), links, may_drop=self.editor.is_committed(file))
        self.editor.make(texts | self._going(review.path), f"Delete the lesson {slug_of(review.path)}", "purge")
        return [file for file, _ in self._links_to(review.path)]

    def _written(self, review: Assessment, draft: Draft) -> Lesson:

        if draft.verified is False:
            raise RefusalError("the successor says that its fix was not verified")
        if review.into and self.lesson(review.into).title == draft.title:  # written by a run that was interrupted
            return self.lesson(review.into)
        supersedes = list(dict.fromkeys([*draft.supersedes, review.path]))
        return self.lesson(*compose(self.workspace, draft.model_copy(update={"supersedes": supersedes}), self._dialect))

    def _without(self, lesson: Lesson, targets: Collection[str]) -> Lesson:
        """A lesson that is about to be one with `targets`, less its links to them."""
        links = self._inbound.links_in(lesson.path, lesson.text, targets)
        may_drop = self.editor.is_committed(lesson.path) or self.editor.source(lesson.path) is None
        return self.lesson(lesson.path, unlinked(lesson.text, links, may_drop=may_drop))

    def _repointing(self, old: Lesson, heir: Lesson) -> Texts:
        return {
            file: relinked(self.editor.text(file), links, heir.path, (old.title, heir.title))
            for file, links in self._links_to(old.path)
            if file != heir.path
        }

    def _links_to(self, path: str) -> Iterable[tuple[str, list[Link]]]:
        """Files that this run has written may have gained a link since the search."""
        slug = slug_of(path)
        gained = (file for file in self.editor.written if slug in self.editor.text(file) and file != KEPT_FILE)
        for file in dict.fromkeys([*self._inbound.files(path), *gained]):
            source = self.editor.source(file)
            if source and file != path and (links := self._inbound.links_in(file, source.text, [path])):
                yield file, links

    def _going(self, path: str) -> Texts:
        try:
            return self.editor.remembering(path, []) | {path: None}
        except HardwonError:  # a damaged list of Keeps has been noted already
            return {path: None}


def _with_stale_mark(text: str, review: Assessment, day: datetime.date) -> str:
    status = "review" if layout_of(review.path) == "c31" else "stale"  # its statuses are a closed list
    mark = {"status": status, "stale_reason": shorten(review.reason, 300), "stale_date": day}
    previous = Frontmatter(text).text("status")
    return splice.set_fields(text, mark | ({"previous_status": previous} if previous else {}))


def _without_stale_mark(text: str, review: Assessment) -> str:
    status = Frontmatter(text).text("previous_status") or ("active" if layout_of(review.path) == "c31" else "")
    text = splice.set_field(text, "status", status) if status else splice.remove_field(text, "status")
    for field in ("stale_reason", "stale_date", "previous_status"):
        text = splice.remove_field(text, field)
    return text.removeprefix("---\n---\n\n")
