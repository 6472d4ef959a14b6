"""Which lessons a scope means."""

import contextlib
import posixpath
from collections.abc import Callable, Iterable

from hardwon.documents.lesson import Lesson
from hardwon.documents.slug import kebab
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace


class Scope:
    """Sees each lesson once, then gives those of the first reading that any lesson met."""

    def __init__(self, workspace: Workspace, text: str) -> None:
        self.text, self._name = text.strip(), kebab(text.strip().removesuffix(".md"))
        self._path = "\0"
        with contextlib.suppress(HardwonError, ValueError):
            self._path = workspace.relative(self.text)
        self._tests: dict[str, Callable[[Lesson], bool]] = {
            "all": lambda _: not self.text,
            "path": lambda lesson: lesson.path == self._path,
            "folder": self._in_folder,
            "module": lambda lesson: self._among([*lesson.modules, *lesson.components, *lesson.tags]),
            "file": lambda lesson: self._among([lesson.slug]),
            "name": lambda lesson: bool(self._name) and self._name in kebab(lesson.slug),
            "content": lambda lesson: self.text.casefold() in lesson.text.casefold(),
        }
        self._met: dict[str, list[str]] = {}

    def see(self, lesson: Lesson) -> None:
        reading = next((name for name, test in self._tests.items() if test(lesson)), None)
        if reading:
            self._met.setdefault(reading, []).append(lesson.path)

    def chosen(self) -> tuple[str, list[str]]:
        reading = next((name for name in self._tests if name in self._met), "")
        return "file" if reading in ("path", "name") else reading, self._met.get(reading, [])

    def _in_folder(self, lesson: Lesson) -> bool:
        folder = f"/{posixpath.dirname(lesson.path)}/"
        typed = self.text.replace("\\", "/").strip("/")
        by_path = self._path == "." or folder.startswith(f"/{self._path}/") or ("/" in typed and f"/{typed}/" in folder)
        return by_path or self._among(lesson.place)

    def _among(self, names: Iterable[str]) -> bool:
        return bool(self._name) and self._name in map(kebab, names)
