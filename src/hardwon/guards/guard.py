"""One guard, read from the data that a lesson gives. The edit hook imports this, so it imports little."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from hardwon.documents import globs
from hardwon.guards import languages
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.optional import lacking
from hardwon.workspace.text import did_you_mean, one_line

KINDS = ("pattern", "regex", "test")
KEYS = (*KINDS, "language", "paths", "message")
INACTIVE_STATUSES = ("deprecated", "superseded")  # a lesson with one of these statuses enforces nothing
_MODULES = {"pattern": ("ast_grep_py", "re2"), "regex": ("re2",), "test": ()}
_MAX_CHARACTERS = 2_000


class Guard(NamedTuple):
    """`rule` is the pattern, the regex or the test, as `kind` says. `line` is the guard's own, in its `lesson`."""

    kind: str
    rule: str
    paths: tuple[str, ...]
    message: str
    language: str = ""
    lesson: str = ""
    line: int = 1

    @property
    def test_file(self) -> str:
        """The file in `tests/test_pay.py::test_retry`, or a file named alone. Empty for a bare name."""
        first, separator, _ = self.rule.partition("::")
        has_extension = bool(languages.language_of(first)) and not separator
        is_file = ("/" in first or "." in first) if separator else ("/" in first or has_extension) and " " not in first
        return first.replace("\\", "/").removeprefix("./") if self.kind == "test" and is_file else ""

    @property
    def why_skipped(self) -> str:
        """Why it cannot run on this system, if it cannot. It is valid all the same."""
        return lacking(*_MODULES[self.kind])

    @property
    def test_name(self) -> str:
        return self.rule.partition("::")[2] if self.test_file else self.rule

    def covered(self, paths: Sequence[str]) -> set[str]:
        """Those of `paths` that it looks at."""
        chosen = globs.select(self.paths, paths)
        if self.kind == "pattern":  # `src/**` means the code in its language, unless a glob names the extension
            endings = (
                *(f".{extension}" for extension in languages.EXTENSIONS[self.language]),
                *(f".{languages.extension_of(each)}" for glob in self.paths for each in globs.alternatives(glob)),
            )
            return {path for path in chosen if path.endswith(endings) or not languages.extension_of(path)}
        return chosen | {self.test_file} if self.test_file and self.test_file in paths else chosen

    def to_dict(self) -> dict[str, Any]:
        """As it is written in a lesson."""
        language = {"language": self.language} if self.language else {}
        return {self.kind: self.rule, **language, "paths": self.paths, "message": self.message}


class Guarded(Protocol):
    """A lesson as a cache holds it."""

    @property
    def path(self) -> str: ...
    @property
    def guards(self) -> Sequence[Any]: ...


def read_guard(given: Any, lesson: str = "", line: int = 1) -> Guard:
    """Raises if the data has the wrong shape. Whether a pattern or a regex compiles is not looked at."""
    if not isinstance(given, dict):
        raise HardwonError("a guard is not a mapping", fix="Give it paths, a message, and a pattern, regex or test.")
    for key in given:
        if key not in KEYS:
            known = f"A guard is data and runs no command: its keys are {', '.join(KEYS)}."
            raise HardwonError(f"{key} is not a key of a guard", fix=did_you_mean(str(key), KEYS) or known)
    kinds = [kind for kind in KINDS if kind in given]
    if len(kinds) != 1:
        cause = f"a guard has {' and '.join(kinds) or 'no pattern, regex or test'}"
        raise HardwonError(cause, fix="Give it exactly one of pattern, regex and test.")
    kind = kinds[0]
    rule = _text(given, kind).strip("\n") if kind == "regex" else _text(given, kind).strip()
    language = _language(given) if kind == "pattern" else ""
    guard = Guard(kind, rule, _paths(given.get("paths")), one_line(_text(given, "message")), language, lesson, line)
    if guard.test_file.startswith("/") or ".." in guard.test_file.split("/"):
        raise HardwonError(f"the test {guard.test_file} is outside the repository", fix="Write it from the root.")
    if all(glob.startswith("!") for glob in guard.paths) and not guard.test_file:
        raise HardwonError("a guard has no paths", fix='Say which files it covers, as in paths: ["src/**/*.py"].')
    return guard


def usable_guards(items: Iterable[Any], lesson: str) -> list[Guard]:
    """Those with the right shape. `check` and `guard` report the others."""
    found = []
    for item in items:
        try:
            found.append(read_guard(item, lesson))
        except HardwonError:
            continue
    return found


def _text(given: dict[str, Any], key: str) -> str:
    value = given.get(key)
    if isinstance(value, list | dict):
        raise HardwonError(f"a guard's {key} is not text", fix="Put it in single quotes.")
    text = "" if value is None else str(value).encode(errors="replace").decode()
    if not text.strip():
        raise HardwonError(f"a guard has no {key}", fix="Say what to do instead." if key == "message" else "")
    if len(text) > _MAX_CHARACTERS:
        raise HardwonError(f"a guard's {key} is over {_MAX_CHARACTERS:,} characters long")
    return text


def _language(given: dict[str, Any]) -> str:
    if not given.get("language"):
        raise HardwonError("a guard has a pattern but no language", fix="Add one, such as language: python.")
    name = _text(given, "language").strip()
    if language := languages.language_named(name):
        return language
    hint = did_you_mean(name, languages.EXTENSIONS)
    raise HardwonError(f"patterns cannot be written in {name}", fix=f"{hint} A regex works on any file.".strip())


def _paths(value: Any) -> tuple[str, ...]:
    items = value if isinstance(value, list | tuple) else [] if value is None else [value]
    if not all(isinstance(item, str) for item in items):
        raise HardwonError("a guard's paths are not a list of globs", fix="Put each glob in quotes.")
    paths = tuple(item.strip() for item in items if item.strip())
    for glob in paths:
        globs.alternatives(glob.removeprefix("!"))
    return paths


def guards_covering(paths: Sequence[str], lessons: Iterable[Guarded]) -> list[Guard]:
    """Those of the lessons' guards that look at any of these files, and can run on this machine."""
    guards = (guard for lesson in lessons for guard in usable_guards(lesson.guards, lesson.path))
    return [guard for guard in guards if guard.covered(paths) and not guard.why_skipped]
