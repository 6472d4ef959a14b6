"""Which lessons a scope selects. Only those that may match are parsed, so one lesson among thousands is found fast."""

import contextlib
import posixpath
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.documents.slug import kebab, slug_of_path
from hardwon.upkeep.drift.tree import WorkTree
from hardwon.workspace.errors import HardwonError


class Scope:
    """Tries a scope in several ways, and selects by the first that matches any lesson."""

    def __init__(self, lessons: Lessons, tree: WorkTree, text: str = "") -> None:
        self._lessons, self._tree, self.text = lessons, tree, text.strip()
        self._name = kebab(self.text.removesuffix(".md"))
        self._path = "\0"
        with contextlib.suppress(HardwonError, ValueError):
            self._path = lessons.workspace.relative(self.text)
        files = lessons.all_paths()
        self._entry_files = set(filter(lessons.places.is_entry_file, files))
        self.paths = [path for path in files if path not in self._entry_files]

    def chosen(self) -> tuple[str, list[str]]:
        """How the scope matched, and the paths of the files. Some may be index pages."""
        if not self.text:
            return "all", self.paths
        return next(((way, found) for way, paths in self._ways() if (found := [each.path for each in paths])), ("", []))

    def entry_files(self) -> list[str]:
        """The files of entries that the scope names by path or folder."""
        return sorted(path for path in self._entry_files if not self.text or self._is_within(path))

    def having(self, test: Callable[[bytes], object]) -> Iterator[Lesson]:
        """The lessons whose text, in lower case, passes `test`."""
        return self._lessons.each([path for path, text in self._texts.items() if test(text)])

    @cached_property
    def _texts(self) -> dict[str, bytes]:
        return {path: data.lower() for path, data in self._tree.texts_of(self.paths)}

    def _ways(self) -> Iterator[tuple[str, Iterable[Lesson]]]:
        def with_path(test: Callable[[str], object]) -> Iterator[Lesson]:
            return self._lessons.each([path for path in self.paths if test(path)])

        yield "file", with_path(lambda path: path == self._path)
        yield "folder", with_path(self._in_folder)
        words = self._name.encode().split(b"-")
        tagged = self.having(lambda text: all(word in text for word in words) or _has_accents(text))
        yield "module", (each for each in tagged if self._among([*each.modules, *each.components, *each.tags]))
        yield "file", with_path(lambda path: self._among([slug_of_path(path)]))
        yield "file", with_path(lambda path: self._name and self._name in kebab(slug_of_path(path)))
        yield "content", self.having(lambda text: self.text.casefold() in text.decode().casefold())

    def _is_within(self, path: str) -> bool:
        return self._path in (".", path) or path.startswith(f"{self._path}/")

    def _in_folder(self, path: str) -> bool:
        typed = self.text.replace("\\", "/").strip("/")
        if self._is_within(path) or ("/" in typed and f"/{typed}/" in f"/{posixpath.dirname(path)}/"):
            return True
        may_match = self._among(path.split("/")[:-1])
        return may_match and any(self._among(each.subfolders) for each in self._lessons.each([path]))

    def _among(self, names: Iterable[str]) -> bool:
        return bool(self._name) and self._name in map(kebab, names)


def _has_accents(text: bytes) -> bool:
    """Whether the frontmatter may spell a name with letters that its slug leaves out or changes."""
    front = text.partition(b"\n#")[0]
    return not front.isascii() and any(char.isalpha() and not char.isascii() for char in front.decode())
