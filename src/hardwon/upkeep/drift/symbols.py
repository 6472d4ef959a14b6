"""Names that this repository once defined, and that its code no longer has."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from hardwon.analysis.definitions import is_comment, is_source
from hardwon.upkeep.drift.cited import Reference, Suspect
from hardwon.upkeep.drift.removals import Removal, Removals
from hardwon.upkeep.drift.tree import Tree, is_foreign
from hardwon.workspace.errors import HardwonError

_WORDS_APART = bytes(byte if bytes([byte]).isalnum() or byte in b"_$" else 32 for byte in range(256))
_RECORDS = (".hardwon/", ".specture/")  # a name in the catalog, or in the list of Keeps, is not one in use
_DISTINCT = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]|[^\W_]_|_[^\W_]")


def names_in(symbol: str) -> list[str]:
    """The parts of `Class.method` that can be told from ordinary words, or else the one name that there is."""
    parts = re.findall(r"[\w$]+", symbol)
    return parts if len(parts) == 1 else [part for part in parts if _DISTINCT.search(part)]


def names_of(references: Iterable[Reference]) -> set[str]:
    return {name for reference in references for name in names_in(reference.text)}


def in_use(tree: Tree, names: Collection[str], files: Iterable[str]) -> dict[str, str]:
    """Those of `names` that are in the code of `files` outside comments, each with the first such file."""
    wanted = {name.encode() for name in names}
    found: dict[str, str] = {}
    for path, data in sources(tree, files) if wanted else ():
        words = data.translate(_WORDS_APART)
        for name in wanted.intersection(words.replace(b"$", b" ").split() + _with_dollars(words)):
            if any(not is_comment(line) for line in _lines_with(name, data)):
                found[name.decode()] = path
                wanted.remove(name)
        if not wanted:
            break
    return found


def _with_dollars(words: bytes) -> list[bytes]:
    """`$` is part of a name in JavaScript, and stands before one in a shell."""
    return words.split() if b"$" in words else []


def _lines_with(name: bytes, data: bytes) -> Iterator[str]:
    at = data.find(name)
    while at >= 0:
        end = at + len(name)
        if not re.search(rb"\w", data[max(at - 1, 0) : at] + data[end : end + 1]):
            yield data[data.rfind(b"\n", 0, at) + 1 : end][:200].decode(errors="replace")
        at = data.find(name, end)


def sources(tree: Tree, files: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """The source code among `files`, in UTF-8."""
    workspace = tree.workspace
    sparse: list[str] = []
    for path in (path for path in files if is_source(path) and not is_foreign(path) and not path.startswith(_RECORDS)):
        try:
            yield path, tree.text_of(path)
        except HardwonError:
            sparse += [] if os.path.lexists(workspace.root / path) else [f":0:{path}"]
    yield from ((name[3:], data) for name, data in workspace.git.blobs(sparse).items())


def suspects(
    tree: Tree, removals: Removals, references: Sequence[Reference], *, every_name: bool
) -> tuple[list[Suspect], dict[str, str]]:
    """Those that have gone, and the names in use: among all that are cited, or only among those once removed."""
    cited = names_of(references)
    removed = removals.of(cited)
    heirs = _heirs(removals, removed)
    sought = {*(cited if every_name else removed), *(name for line in heirs.values() for name in line)}
    alive = in_use(tree, sought, sorted(tree.files))
    found: list[Suspect] = []
    for reference in references:
        gone = [name for name in names_in(reference.text) if name in removed and name not in alive]
        if gone:
            heir = next((name for name in heirs[gone[0]] if name in alive), "") if len(gone) == 1 else ""
            moved_to = re.sub(rf"(?<![\w$]){re.escape(gone[0])}(?![\w$])", heir, reference.text) if heir else None
            found.append(Suspect(reference, removed[gone[0]][0].path, removed[gone[0]][0].commit, moved_to))
    return found, alive


def _heirs(removals: Removals, removed: dict[str, list[Removal]]) -> dict[str, list[str]]:
    """The names that each name was given in turn."""
    heirs: dict[str, list[str]] = {name: [] for name in removed}
    latest = {name: each[0].new_name for name, each in removed.items() if each[0].new_name}
    while latest:
        for name, heir in latest.items():
            heirs[name].append(heir)
        again = removals.of(set(latest.values()))
        steps = {name: again[heir][0].new_name for name, heir in latest.items() if heir in again}
        latest = {name: heir for name, heir in steps.items() if heir and heir not in heirs[name]}
    return heirs
