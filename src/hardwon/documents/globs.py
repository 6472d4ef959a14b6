"""Globs, for a guard's `paths` and the settings `include` and `exclude`: as in .gitignore, with `{a,b}` besides.

pathspec is not used here: importing it costs the edit hook more than the rest of its work, it has no braces, and a
crafted glob can make its expressions backtrack for minutes.
"""

import functools
import re
from collections.abc import Iterable, Sequence

from hardwon.workspace.errors import HardwonError

_MAX_CHARACTERS = 500
_MAX_ALTERNATIVES = 64
_MAX_DOUBLE_STARS = 3


def select(globs: Sequence[str], paths: Sequence[str]) -> set[str]:
    """The paths that the globs cover. One that starts with `!` takes away from those before it."""
    chosen: set[str] = set()
    for glob in globs:
        for plain in alternatives(glob.removeprefix("!")):
            found = _matching(plain, paths)
            if glob.startswith("!"):
                chosen.difference_update(found)
            else:
                chosen.update(found)
    return chosen


@functools.lru_cache(maxsize=4096)
def alternatives(glob: str) -> tuple[str, ...]:
    """The globs without braces that `glob` stands for. One that cannot be used raises."""
    if len(glob) > _MAX_CHARACTERS:
        raise HardwonError(f"a glob is over {_MAX_CHARACTERS} characters long")
    done: list[str] = []
    pending = [glob]
    while pending:
        text = pending.pop()
        if "{" in text and (braces := re.search(r"\{([^{},]*,[^{}]*)\}", text)):
            pending += (text[: braces.start()] + part.strip() + text[braces.end() :] for part in braces[1].split(","))
        else:
            done.append(_from_root(text))
        if len(done) + len(pending) > _MAX_ALTERNATIVES:
            raise HardwonError(f"the glob {glob} has over {_MAX_ALTERNATIVES} alternatives")
    return tuple(done)


def escaped(path: str) -> str:
    """The glob that covers this path and no other."""
    glob = re.sub(r"[*?{]", r"[\g<0>]", path)
    return glob if "/" in path and not path.startswith("!") else f"/{glob}"


def _from_root(glob: str) -> str:
    text = glob.replace("\\", "/")
    parts = [part for part in text.split("/") if part not in ("", ".")]
    if ".." in parts or text[1:3] == ":/":
        raise HardwonError(f"the glob {glob} leads outside the repository")
    if parts.count("**") > _MAX_DOUBLE_STARS:
        raise HardwonError(f"the glob {glob} has ** over {_MAX_DOUBLE_STARS} times")
    at_any_depth = "/" not in text.rstrip("/") and parts != ["**"]
    return "/".join(["**", *parts] if at_any_depth or not parts else parts)


def _matching(glob: str, paths: Sequence[str]) -> Iterable[str]:
    """Compiling is the slow part, so it waits until some path has the glob's fixed beginning."""
    start = glob.partition("*")[0].partition("?")[0].partition("[")[0].rstrip("/")
    near = [path for path in paths if path.startswith(start)] if start else paths
    return filter(_compiled(glob).match, near) if near else ()


@functools.lru_cache(maxsize=4096)
def _compiled(glob: str) -> re.Pattern[str]:
    """A glob that names a folder covers all that is in it. `src/*.py` and `src/*` stay on their own level."""
    *folders, last = glob.split("/")
    above = "".join("(?:[^/]+/)*" if part == "**" else f"{_segment(part)}/" for part in folders)
    return re.compile(above if last == "**" else above + _segment(last) + (r"\Z" if last == "*" else r"(?:/|\Z)"))


def _segment(part: str) -> str:
    """Atomic groups, as in fnmatch, keep many stars from backtracking."""
    first, *rest = (_fixed(piece) for piece in re.split(r"(?<!\[)\*+|\*+(?!\])", part))
    return first + "".join(f"(?>[^/]*?{piece})" for piece in rest[:-1]) + "".join(f"[^/]*{end}" for end in rest[-1:])


def _fixed(piece: str) -> str:
    return re.sub(r"(?s)\[([!^]?)([^\[\]]+)\]|.", _one_character, piece)


def _one_character(found: re.Match[str]) -> str:
    if not found[2]:
        return "[^/]" if found[0] == "?" else re.escape(found[0])
    members = re.sub(r"(?s)(\w)-(\w)|.", lambda m: m[0] if m[1] and m[1] <= m[2] else re.escape(m[0]), found[2])
    # Web frameworks name folders `[id]`, so brackets also stand for themselves.
    return f"(?>{re.escape(found[0])}|[{'^/' if found[1] else ''}{members}])"
