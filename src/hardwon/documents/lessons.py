"""A repository's lessons: loading them all, and finding one by name."""

import itertools
import os
import posixpath
import re
from collections.abc import Iterator, Sequence

from hardwon.documents import discovery, survey
from hardwon.documents.dialects import FOLDERS
from hardwon.documents.document import Document
from hardwon.documents.lesson import Lesson, whole_file
from hardwon.documents.slug import kebab, slug_of_path
from hardwon.documents.usual_places import is_markdown
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import did_you_mean, nearest
from hardwon.workspace.workspace import Workspace

_MAX_BLURB_CHARACTERS = 800


class Lessons:
    """The lessons of a workspace, read from disk each time they are asked for."""

    def __init__(self, workspace: Workspace, *, look_around: bool = True) -> None:
        """Without `look_around`, as in the hook, the tree is not searched for new places that hold lessons."""
        if look_around:
            survey.run(workspace)
        self.workspace = workspace
        self.places = discovery.Places(workspace)
        self.folders = self.places.folders

    def paths(self) -> list[str]:
        """The files that may be lessons of hardwon's own, one to a file."""
        return [path for path in self.all_paths() if not self.places.is_entry_file(path)]

    def all_paths(self) -> list[str]:
        """`paths`, and the files of entries."""
        return sorted(self.places.scan())

    def load(self, path: str) -> Lesson | None:
        """The lesson at `path`, or None for an index page or a file of entries. A file that cannot be read raises."""
        if self.places.is_entry_file(path):
            return None
        lesson = self.parse(Document(path, self.workspace.read(path)))
        return None if self._is_index_page(lesson) else lesson

    def read(self, path: str) -> list[Lesson]:
        """All that a file holds: its lesson, or its entries. A file that cannot be read raises."""
        if not self.places.is_entry_file(path):
            return [lesson] if (lesson := self.load(path)) else []
        from hardwon.documents.entries import entries_of

        if self._is_front_page(path):
            return []
        return entries_of(Document(path, self.workspace.read(path)), self.places.base_of(path))

    def get(self, key: str) -> Lesson | None:
        """The lesson or entry with this `key`, if its file still has it. A file that cannot be read raises."""
        path = key if self.workspace.exists(key) else key.rpartition("#")[0] or key
        return next((lesson for lesson in self.read(path) if lesson.key == key), None)

    def parse(self, document: Document) -> Lesson:
        return Lesson(document, self.places.folder_of(document.path), self.places.base_of(document.path))

    def __iter__(self) -> Iterator[Lesson]:
        return self.each(self.all_paths())

    def each(self, paths: Sequence[str]) -> Iterator[Lesson]:
        """The lessons among `paths`. One that cannot be read costs a note, and the rest go on."""
        for path in self.workspace.reporter.progress(paths, "Reading lessons"):
            try:
                yield from self.read(path)
            except HardwonError as error:
                self.workspace.reporter.note(f"skipped {error}")

    def whole_files(self, paths: Sequence[str]) -> Iterator[Lesson]:
        """As `each`, but a file of entries comes once, as one text. It is still marked as an entry."""
        for path, (first, *_) in itertools.groupby(self.each(paths), key=lambda lesson: lesson.path):
            yield whole_file(Document(path, self.workspace.read(path)), first.base) if first.anchor else first

    def at(self, path: str, line: int) -> Lesson | None:
        """The lesson or entry that a line of a file, from 1, belongs to."""
        return next((each for each in reversed(list(self.each([path]))) if each.line <= line), None)

    def matching(self, *, module: str = "", tag: str = "", category: str = "", status: str = "") -> list[Lesson]:
        """The lessons that pass every filter given. Case and punctuation do not matter."""

        def passes(wanted: str, *values: str) -> bool:
            return not wanted or kebab(wanted) in map(kebab, values)

        return [
            lesson
            for lesson in self
            if passes(module, lesson.module, *lesson.modules)
            and passes(tag, *lesson.tags)
            and passes(category, lesson.category, *lesson.subfolders)
            and passes(status, lesson.status, lesson.retired)
        ]

    def find(self, name: str, *, entries: bool = False) -> Lesson:
        """The lesson with this path, key, location, slug, or part of a slug that no other has.

        Only a caller that will not write to it asks for `entries`.
        """
        paths = self.all_paths()
        found = self._in_file(name, paths) or list(self.each(_named(name, self.paths(), self._as_path(name))))
        slugs = [_slug(path) for path in paths]
        if not found:
            others = list(self.each(list(filter(self.places.is_entry_file, paths))))
            slug, slugs = kebab(name), slugs + [each.slug for each in others]
            found = [each for each in others if kebab(each.slug) == slug]
            found = found or [each for each in others if slug and slug in kebab(each.slug)]
        if found and found[0].is_entry and not entries:
            fix = f"Edit it there, or make it a lesson with `hardwon capture --from-entry {found[0].location}`."
            raise HardwonError("holds entries, which hardwon reads and never changes", path=found[0].path, fix=fix)
        if len(found) == 1:
            return found[0]
        if found:
            listed = "".join(f"\n  {each.location}" + (f"  {each.title}" if each.anchor else "") for each in found[:10])
            raise HardwonError(f"{len(found)} lessons match {name!r}", fix=f"Name one by its path:{listed}")
        hint = _spelling_hint(name, slugs) or "`hardwon list` shows them all."
        raise HardwonError(f"no lesson is called {name!r}", fix=hint)

    def _in_file(self, name: str, paths: list[str]) -> list[Lesson]:
        """The lessons that `PATH`, `PATH:LINE` or `PATH#ANCHOR` names. Any line of an entry names it."""
        typed = re.fullmatch(r"(?s)(.*?)(?::(\d{1,9})|#([^#./]+))?", name)
        if not typed or (path := self._as_path(typed[1])) not in paths:
            return []
        if typed[2]:
            return [lesson] if (lesson := self.at(path, int(typed[2]))) else []
        return [each for each in self.each([path]) if typed[3] in (None, each.anchor)]

    def _as_path(self, name: str) -> str:
        try:
            return self.workspace.relative(name)
        except HardwonError:
            return name

    def _is_front_page(self, path: str) -> bool:
        """Whether a README among files of entries describes its folder. One that has the folder to itself does not."""
        folder, name = posixpath.split(path)
        if name.lower() != "readme.md" or path in self.places.others:
            return False
        return folder in self.places.others or sum(map(is_markdown, os.listdir(self.workspace.locate(folder)))) > 1

    def _is_index_page(self, lesson: Lesson) -> bool:
        folder, name = posixpath.split(lesson.path)
        if name.lower().partition(".")[0] not in ("readme", "index"):
            return False
        if folder in self.folders:
            return True
        if lesson.problem_type not in ("", "index") or lesson.part("solution"):
            return False
        prose = [line for _, line in lesson.document.outline.prose() if line.strip() and line[0] != "#"]
        links = sum(bool(re.search(r"\]\((?!\w+:)|\[\[", line)) for line in prose)
        if links * 2 >= len(prose) or "index" in lesson.tags or re.search(r"(?i)\bindex$", lesson.title):
            return bool(links) or self._is_category_folder(folder) or not prose
        is_blurb = not lesson.part("problem") and len(lesson.text) < _MAX_BLURB_CHARACTERS
        return is_blurb and self._is_category_folder(folder)

    def _is_category_folder(self, folder: str) -> bool:
        """Whether a README's folder is a category, and not the home of a single lesson."""
        name = posixpath.basename(folder)
        is_category = name in FOLDERS.values() or name in ("dx", "bug-track", "knowledge-track")
        return is_category or len(os.listdir(self.workspace.locate(folder))) > 1


def _slug(path: str) -> str:
    return slug_of_path(path).lower()


def _spelling_hint(name: str, slugs: list[str]) -> str:
    """A hint for a mistyped slug, or for a mistyped word of one."""
    words = nearest(name, {word for slug in slugs for word in slug.split("-") if word[:1] == name[:1].lower()})
    having = [slug for slug in slugs if words and words[0] in slug.split("-")]
    return did_you_mean(name, slugs) or (f"Did you mean {' or '.join(having[:3])}?" if having else "")


def _named(name: str, paths: list[str], as_path: str) -> list[str]:
    slug = re.sub(r"\.(?:mdx?|markdown)$", "", name.lower()).strip("/")
    tests = (
        lambda path: as_path in (path, posixpath.dirname(path)) and (path == as_path or _slug(path) in slug),
        lambda path: _slug(path) == slug or path.lower().endswith(f"/{slug}.md"),
        lambda path: bool(kebab(slug)) and kebab(slug) in kebab(_slug(path)),
    )
    return next(filter(None, (list(filter(test, paths)) for test in tests)), [])
