"""A repository's lessons: loading them all, and finding one by name."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence

from hardwon.documents import discovery
from hardwon.documents.dialects import FOLDERS
from hardwon.documents.document import Document
from hardwon.documents.lesson import Lesson
from hardwon.documents.slug import kebab, slug_of_path
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import did_you_mean, nearest
from hardwon.workspace.workspace import Workspace

_MAX_BLURB_CHARACTERS = 800


class Lessons:
    """The lessons of a workspace, read from disk each time they are asked for."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.folders = discovery.lesson_folders(workspace)

    def paths(self) -> list[str]:
        """The files that may be lessons."""
        return sorted(discovery.scan(self.workspace))

    def load(self, path: str) -> Lesson | None:
        """The lesson at `path`, or None for an index page. A file that cannot be read raises."""
        lesson = self.parse(Document(path, self.workspace.read(path)))
        return None if self._is_index_page(lesson) else lesson

    def read(self, path: str) -> list[Lesson]:
        """All that a file holds: its lesson, or its entries. A file that cannot be read raises."""
        lesson = self.load(path)
        return [lesson] if lesson else []

    def get(self, key: str) -> Lesson | None:
        """The lesson or entry with this `key`, if its file still has it. A file that cannot be read raises."""
        path = key if self.workspace.exists(key) else key.rpartition("#")[0] or key
        return next((lesson for lesson in self.read(path) if lesson.key == key), None)

    def all_paths(self) -> list[str]:
        """`paths`, and the files of entries."""
        return sorted(discovery.scan(self.workspace))

    def parse(self, document: Document) -> Lesson:
        parents = [folder for folder in self.folders if document.path.startswith(f"{folder}/")]
        return Lesson(document, max(parents, key=len, default=""))

    def __iter__(self) -> Iterator[Lesson]:
        return self.each(self.all_paths())

    def each(self, paths: Sequence[str]) -> Iterator[Lesson]:
        """The lessons among `paths`. One that cannot be read costs a note, and the rest go on."""
        for path in self.workspace.reporter.progress(paths, "Reading lessons"):
            try:
                yield from self.read(path)
            except HardwonError as error:
                self.workspace.reporter.note(f"skipped {error}")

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
        """The lesson with this path, slug, or part of a slug that no other has. Only readers ask for `entries`."""
        paths = self.all_paths() if entries else self.paths()
        found = list(self.each(_named(name, paths, self._as_path(name))))
        if len(found) == 1:
            return found[0]
        if found:
            listed = "".join(f"\n  {lesson.path}" for lesson in found[:10])
            raise HardwonError(f"{len(found)} lessons match {name!r}", fix=f"Name one by its path:{listed}")
        hint = _spelling_hint(name, [_slug(path) for path in paths]) or "`hardwon list` shows them all."
        raise HardwonError(f"no lesson is called {name!r}", fix=hint)

    def _as_path(self, name: str) -> str:
        try:
            return self.workspace.relative(name)
        except HardwonError:
            return name

    def _is_index_page(self, lesson: Lesson) -> bool:
        folder, name = posixpath.split(lesson.path)
        if name.lower() not in ("readme.md", "index.md"):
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
    slug = name.lower().removesuffix(".md").strip("/")
    tests = (
        lambda path: as_path in (path, posixpath.dirname(path)) and (path == as_path or _slug(path) in slug),
        lambda path: _slug(path) == slug or path.lower().endswith(f"/{slug}.md"),
        lambda path: bool(kebab(slug)) and kebab(slug) in kebab(_slug(path)),
    )
    return next(filter(None, (list(filter(test, paths)) for test in tests)), [])
