"""The lessons that are tied to code: by citing its file, its folder or its symbols."""

import math
import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hardwon.search import lexical
from hardwon.search.marks import mark, tails
from hardwon.search.query import parse
from hardwon.search.view import Address, Answer, View, among, both
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

_MOST_TIED = 60
_MOST_SYMBOLS = 400
_ANYWHERE = r"(?i)(?:index|main|mod|lib|__init__|readme|skill|utils?|types|config|package|page|route|conftest)\."
_DEFINITION = (
    r"\b(?:def|class|function\*?|fn|func(?: \([^)\n]*\))?|struct|enum|trait|interface|type|module|fun|record)"
    r" +(?:self\.)?([A-Za-z_]\w{3,})"
    r"|^(?:export |pub )?(?:const |let |var |static )?([A-Za-z_]\w{3,})(?::[^=\n]*)? =[^=]"
)


class Tie(NamedTuple):
    """Marks that an entry may have, and how surely any of them means that it is about the code."""

    marks: list[str]
    strength: float
    why: str


def ties_of_path(workspace: Workspace, view: View, path: str) -> Iterator[Tie]:
    if (workspace.root / path).is_dir():
        prefix = "" if path == "." else f"{path}/"
        inside = [each for name in ("path", "glob") for each in view.marks_from(mark(name, prefix))]
        yield Tie([mark("path", path), mark("glob", path)], 0.8, f"cites {path}/")
        yield Tie(inside, 0.65, f"cites a file in {path}/")
        return
    yield Tie([mark("path", path), mark("within", path)], 0.95, f"cites {path}")
    for tail in tails(path)[1:]:
        if not workspace.exists(tail) and ("/" in tail or not re.match(_ANYWHERE, tail)):
            yield Tie([mark("path", tail)], 0.9 if "/" in tail else 0.75, f"cites {tail}")
    folder = posixpath.dirname(path)
    if folder:
        yield Tie([mark("beside", folder)], 0.3, f"cites another file in {folder}/")
    strength = 0.6
    while folder:
        names = [mark(kind, name) for kind in ("path", "glob") for name in tails(folder)[:-1] or [folder]]
        yield Tie(names, strength, f"cites {folder}/")
        folder, strength = posixpath.dirname(folder), strength * 0.6


def ties_of_symbols(view: View, names: Iterable[str], strength: float) -> Iterator[Tie]:
    """A name of one plain word, such as `save`, could be anybody's."""
    for name in list(dict.fromkeys(names))[:_MOST_SYMBOLS]:
        if marks := view.in_use([mark("symbol", name)]):
            compound = re.search(r"[a-z\d][A-Z]|[^\W_]_[^\W_]", name)
            yield Tie(marks, strength if compound else strength / 2, f"cites {name}")


def defined_in(code: str) -> list[str]:
    return [first or second for first, second in re.findall(_DEFINITION, code, re.MULTILINE)]


def for_file(workspace: Workspace, view: View, path: str) -> list[Answer]:
    try:
        code = workspace.read(path).text
    except HardwonError:  # a folder, or a file that is gone, huge or not written yet
        code = ""
    ties = [*ties_of_path(workspace, view, path), *ties_of_symbols(view, defined_in(code), 0.7)]
    return tied(view, ties, path)


def tied(view: View, ties: Iterable[Tie], text: str) -> list[Answer]:
    """The repository's own entries that have any of the ties. Among equals, those with most of `text` lead."""
    words = lexical.question_for(view, parse(text, output=False), {"body": 1, "head": 1})
    own = view.marked(mark("origin", ""))
    held: dict[Address, dict[str, float]] = {}
    scores: dict[Address, float] = {}
    for tie in ties:
        if marks := view.in_use(tie.marks):
            found = view.best(among(both(view.marked(*marks), own), words), _MOST_TIED)
            scores |= found
            crowd = 1 + 0.12 * math.log(max(len(found) / 3, 1))  # what every lesson cites says little of each
            for address in found:
                held.setdefault(address, {})[tie.why] = tie.strength / crowd
    top = max(scores.values(), default=0) or 1
    sure = {address: _together(strengths.values()) for address, strengths in held.items()}
    order = {address: sure[address] + 0.3 * scores[address] / top for address in held}
    best = sorted(order, key=lambda address: -order[address])[:_MOST_TIED]
    return [Answer(view.stored(each).card, order[each], sure[each], _reasons(held[each])) for each in best]


def _together(strengths: Iterable[float]) -> float:
    """The strongest tie, and a little for each of the next two."""
    first, *rest = sorted(strengths, reverse=True)[:3]
    return 1 - (1 - first) * math.prod(1 - strength / 3 for strength in rest)


def _reasons(strengths: dict[str, float]) -> str:
    strongest = max(strengths.values())
    first, *rest = [
        why for why in sorted(strengths, key=lambda why: -strengths[why]) if strengths[why] > strongest * 0.7
    ]
    return ", ".join([first, *(why.removeprefix("cites ") for why in rest if why[6:] not in first)][:3])
