"""The edits that carry out each outcome. An unsafe step raises before it writes anything."""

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
from hardwon.documents.slug import slug_of_path
from hardwon.upkeep.drift.known import KEPT_FILE
from hardwon.upkeep.drift.tree import WorkTree, tracked_path
from hardwon.upkeep.refresh.apply.editor import Editor, NewTexts, RefusalError
from hardwon.upkeep.refresh.apply.merge import merged
from hardwon.upkeep.refresh.apply.relink import rebased, relinked, repointed, unlinked
from hardwon.upkeep.refresh.assess.summary import checksum
from hardwon.upkeep.refresh.inbound import InboundLink, InboundLinks
from hardwon.upkeep.refresh.results import Assessment
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source
from hardwon.workspace.text import shorten


class Steps:
    """The edits for each outcome. `removable` are the lessons whose inbound links are searched for, in one pass."""

    def __init__(self, editor: Editor, removable: Collection[str]) -> None:
        self.editor, self.workspace = editor, editor.workspace
        self._removable = removable
        self._lessons = Lessons(self.workspace)

    @cached_property
    def _inbound(self) -> InboundLinks:
        return InboundLinks(WorkTree(self.workspace), self._removable)

    @cached_property
    def _dialect(self) -> Dialect:
        return dialect_of(self.workspace)

    def lesson(self, path: str, text: str | None = None) -> Lesson:
        return self._lessons.parse(Document(path, self.editor.text(path) if text is None else text))

    def _unchanged_lesson(self, assessment: Assessment) -> Lesson:
        """The lesson, provided that nobody has edited it since it was assessed."""
        lesson = self.lesson(assessment.path)
        if not self.editor.wrote(assessment.path) and checksum(lesson.text) != assessment.checksum:
            raise RefusalError("it has changed since it was assessed", fix="Run refresh again.")
        return lesson

    def updated(self, assessment: Assessment) -> str:
        return repointed(self.workspace, self._unchanged_lesson(assessment), assessment.fixable)

    def marked_stale(self, assessment: Assessment) -> str:
        text = self._unchanged_lesson(assessment).text
        return _with_stale_mark(text, assessment, datetime.date.today()) if assessment.status == "active" else text

    def require_deletable(self, assessment: Assessment) -> None:
        """Refuse unless git holds the lesson. An uncommitted stale mark from an earlier refresh may be lost."""
        if assessment.status == "stale" and not self.editor.is_committed(assessment.path):
            now = self.lesson(assessment.path)
            in_head = f"HEAD:{tracked_path(self.workspace, assessment.path)}"
            day = parse_date(now.document.front.text("stale_date"))
            blobs = self.workspace.git.blobs([in_head]) if self.workspace.git.available else {}
            text = Source(blobs.get(in_head, b"")).text
            if day and text and _with_stale_mark(text, assessment, day) == now.text:
                self.editor.treat_as_committed(assessment.path, text)
        self.editor.require_deletable(assessment.path)

    def keep(self, assessment: Assessment) -> bool:
        """Record the findings as kept, and remove a stale mark."""
        text = self._unchanged_lesson(assessment).text
        keys = [each.key for each in assessment.evidence if each.key]
        texts = self.editor.kept_file_edit({assessment.path: keys}, add=True)
        texts[assessment.path] = _without_stale_mark(text, assessment) if assessment.status == "stale" else text
        return self.editor.write(texts, f"Keep the lesson {slug_of_path(assessment.path)}", "correct")

    def consolidate(self, assessment: Assessment, into: str) -> None:
        self.require_deletable(assessment)
        old = self.lesson(assessment.path, self.updated(assessment))
        survivor = self.lesson(into, repointed(self.workspace, self.lesson(into), assessment.fixable))
        own = self._without_links(survivor, [assessment.path])
        other = self._without_links(old, [assessment.path, into])
        other = self.lesson(into, rebased(other.document, into))
        other.title = old.title
        dialect = DIALECTS[layout_of(into)]
        texts = {into: merged(own, other, dialect)} | self._repointing(old, survivor) | self._deletion(assessment.path)
        self.editor.write(texts, f"Merge the lesson {old.slug} into {survivor.slug}", "purge")

    def replacement(self, assessment: Assessment, draft: Draft | None) -> tuple[str, NewTexts]:
        """The successor's path, and the edits. Without a draft, the successor is the one already written."""
        self.require_deletable(assessment)
        old = self._unchanged_lesson(assessment)
        successor = self._successor_from(assessment, draft) if draft else self.lesson(assessment.into)
        successor = self._without_links(successor, [assessment.path])
        if old.document.front.entry("guards") and not successor.document.front.entry("guards"):
            self.workspace.reporter.note(f"the guards of {old.path} go with it, and its successor has none")
        texts = {successor.path: successor.text} | self._repointing(old, successor) | self._deletion(old.path)
        return successor.path, texts

    def replace(self, assessment: Assessment, texts: NewTexts) -> None:
        self.editor.write(texts, f"Replace the lesson {slug_of_path(assessment.path)}", "correct")

    def delete(self, assessment: Assessment) -> list[str]:
        """Delete the lesson, and return the files that still name it."""
        self.require_deletable(assessment)
        path = self._unchanged_lesson(assessment).path
        texts: NewTexts = {}
        for file, links in self._links_to(path):
            texts[file] = unlinked(self.editor.text(file), links, may_drop=self.editor.is_committed(file))
        self.editor.write(texts | self._deletion(path), f"Delete the lesson {slug_of_path(path)}", "purge")
        return [file for file, _ in self._links_to(path)]

    def _successor_from(self, assessment: Assessment, draft: Draft) -> Lesson:
        if draft.verified is False:
            raise RefusalError("the successor says that its fix was not verified")
        if assessment.into and (written := self.lesson(assessment.into)).title == draft.title:
            return written  # by a run that was interrupted
        supersedes = list(dict.fromkeys([*draft.supersedes, assessment.path]))
        return self.lesson(*compose(self.workspace, draft.model_copy(update={"supersedes": supersedes}), self._dialect))

    def _without_links(self, lesson: Lesson, targets: Collection[str]) -> Lesson:
        """`lesson` without its links to `targets`, which it is about to absorb or replace."""
        links = self._inbound.links_in(lesson.path, lesson.text, targets)
        may_drop = self.editor.is_committed(lesson.path) or self.editor.source(lesson.path) is None
        return self.lesson(lesson.path, unlinked(lesson.text, links, may_drop=may_drop))

    def _repointing(self, old: Lesson, successor: Lesson) -> NewTexts:
        texts: NewTexts = {}
        for file, links in self._links_to(old.path):
            if file != successor.path:
                by_real_path = any(link.cited != link.target for link in links)
                path = tracked_path(self.workspace, successor.path) if by_real_path else successor.path
                texts[file] = relinked(self.editor.text(file), links, path, (old.title, successor.title))
        return texts

    def _links_to(self, path: str) -> Iterable[tuple[str, list[InboundLink]]]:
        """Files that this run has written may have gained a link since the search."""
        slug = slug_of_path(path)
        gained = (file for file in self.editor.written if slug in self.editor.text(file) and file != KEPT_FILE)
        for file in dict.fromkeys([*self._inbound.files(path), *gained]):
            source = self.editor.source(file)
            if source and file != path and (links := self._inbound.links_in(file, source.text, [path])):
                yield file, links

    def _deletion(self, path: str) -> NewTexts:
        """The edits that delete a lesson and its entry in the kept file."""
        try:
            return self.editor.kept_file_edit({path: []}) | {path: None}
        except HardwonError:  # a damaged kept file has been reported already
            return {path: None}


def _with_stale_mark(text: str, assessment: Assessment, day: datetime.date) -> str:
    status = "review" if layout_of(assessment.path) == "c31" else "stale"  # that dialect has no `stale` status
    mark = {"status": status, "stale_reason": shorten(assessment.reason, 300), "stale_date": day}
    previous = Frontmatter(text).text("status")
    return splice.set_fields(text, mark | ({"previous_status": previous} if previous else {}))


def _without_stale_mark(text: str, assessment: Assessment) -> str:
    status = Frontmatter(text).text("previous_status") or ("active" if layout_of(assessment.path) == "c31" else "")
    text = splice.set_field(text, "status", status) if status else splice.remove_field(text, "status")
    for field in ("stale_reason", "stale_date", "previous_status"):
        text = splice.remove_field(text, field)
    return text.removeprefix("---\n---\n\n")
