"""The lessons about a file or a change: those that cite its path, its folder or its symbols."""

import math
import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hardwon.analysis.definitions import main_symbols
from hardwon.analysis.diffs import parse_diff
from hardwon.search.index.facets import OWN, facet, path_suffixes
from hardwon.search.index.records import Answer
from hardwon.search.index.view import Address, IndexView, both, scored_by
from hardwon.search.query import parse_query
from hardwon.search.rank.by_text import lexical_query
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

# How surely each kind of citation means that a lesson is about the code. These are set by hand, not fitted, and are
# compared with `confidence.CONFIDENT`.
_SAME_PATH, _PATH_SUFFIX, _FILE_NAME, _SIBLING_FILE = 0.95, 0.9, 0.75, 0.3
_SAME_FOLDER, _FILE_IN_FOLDER = 0.8, 0.65  # when a folder is asked about
_PARENT_FOLDER = 0.6  # multiplied in again for each level up
_DEFINED_SYMBOL, _CHANGED_SYMBOL, _USED_SYMBOL = 0.7, 0.8, 0.5
_PLAIN_WORD_FACTOR = 0.5  # a symbol of one word, such as `save`, could be defined anywhere
_FURTHER_CITATION_FACTOR = 1 / 3  # for a lesson's second and third citation
_CROWD, _CROWD_DISCOUNT = 3, 0.12  # a citation that more lessons than this share is weaker evidence for each

_LEXICAL_WEIGHT = 0.3  # orders lessons whose citations are about as strong
_MIN_SYMBOL_LENGTH = 4
_MAX_ANSWERS, _MAX_SYMBOLS, _MAX_FILES, _MAX_PATCH_CHARS = 60, 400, 300, 400_000
_GENERIC_FILE = r"(?i)(?:index|main|mod|lib|__init__|readme|skill|utils?|types|config|package|page|route|conftest)\."


class CodeChange(NamedTuple):
    files: list[str]
    lines: str  # what was added or removed, and the definitions that hold it


class _Link(NamedTuple):
    """One way in which a lesson may cite the code: by having any of `facets`."""

    facets: list[str]
    strength: float
    why: str


def for_file(workspace: Workspace, view: IndexView, path: str) -> list[Answer]:
    try:
        code = workspace.read(path).text
    except HardwonError:  # a folder, or a file that is gone, huge or not written yet
        code = ""
    links = [*_path_links(workspace, view, path), *_symbol_links(view, _defined(view, path, code), _DEFINED_SYMBOL)]
    return _linked(view, links, path)


def read_change(workspace: Workspace, revision: str) -> CodeChange:
    """From `revision`, HEAD by default, to the work tree; or the range `A..B`."""
    git = workspace.git
    files = git.diff(revision, "--name-only", "--no-renames", "-z").split("\0")[:-1]
    files += [] if ".." in revision else git.untracked()
    diffs = parse_diff(git.diff(revision, "--unified=0")[:_MAX_PATCH_CHARS])
    lines = [line for diff in diffs for hunk in diff.hunks for line in (hunk.heading, *hunk.removed, *hunk.added)]
    return CodeChange([path for path in files if workspace.holds(path)][:_MAX_FILES], "\n".join(lines))


def for_change(workspace: Workspace, view: IndexView, change: CodeChange) -> list[Answer]:
    defined = _defined(view, "", change.lines)
    names = re.findall(r"\b[A-Za-z_]\w{5,}", change.lines)
    used = (name for name in names if not (name.isalpha() and name == name.lower()) and name not in defined)
    links = [link for path in change.files for link in _path_links(workspace, view, path)]
    links += [*_symbol_links(view, defined, _CHANGED_SYMBOL), *_symbol_links(view, used, _USED_SYMBOL)]
    answers = _linked(view, links, "\n".join([*change.files[:30], change.lines]))
    return [answer for answer in answers if answer.card.path not in change.files]


def _defined(view: IndexView, path: str, code: str) -> list[str]:
    """The symbols that `code` defines and some lesson cites.

    Finding definitions is slow for the edit hook, so it is only done on the lines that hold a cited name.
    """
    words = set(re.findall(rf"[\w$]{{{_MIN_SYMBOL_LENGTH},}}", code))
    cited = {each.partition("=")[2] for each in view.in_use(facet("symbol", word) for word in words)}
    if not cited:
        return []
    lines = (line for line in code.split("\n") if not cited.isdisjoint(re.findall(r"[\w$]+", line)))
    return [name for name in main_symbols(path, "\n".join(lines)) if name in cited]


def _path_links(workspace: Workspace, view: IndexView, path: str) -> Iterator[_Link]:
    if (workspace.root / path).is_dir():
        prefix = "" if path == "." else f"{path}/"
        inside = [each for name in ("path", "glob") for each in view.facet_counts(facet(name, prefix))]
        yield _Link([facet("path", path), facet("glob", path)], _SAME_FOLDER, f"cites {path}/")
        yield _Link(inside, _FILE_IN_FOLDER, f"cites a file in {path}/")
        return
    yield _Link([facet("path", path), facet("suffix", path)], _SAME_PATH, f"cites {path}")
    for suffix in path_suffixes(path)[1:]:
        if not workspace.exists(suffix) and ("/" in suffix or not re.match(_GENERIC_FILE, suffix)):
            yield _Link([facet("path", suffix)], _PATH_SUFFIX if "/" in suffix else _FILE_NAME, f"cites {suffix}")
    folder, strength = posixpath.dirname(path), _PARENT_FOLDER
    if folder:
        yield _Link([facet("folder", folder)], _SIBLING_FILE, f"cites another file in {folder}/")
    while folder:
        facets = [facet(kind, name) for kind in ("path", "glob") for name in path_suffixes(folder)[:-1] or [folder]]
        yield _Link(facets, strength, f"cites {folder}/")
        folder, strength = posixpath.dirname(folder), strength * _PARENT_FOLDER


def _symbol_links(view: IndexView, names: Iterable[str], strength: float) -> Iterator[_Link]:
    for name in list(dict.fromkeys(names))[:_MAX_SYMBOLS]:
        if facets := view.in_use([facet("symbol", name)]):
            is_compound = re.search(r"[a-z\d][A-Z]|[^\W_]_[^\W_]", name)
            yield _Link(facets, strength * (1 if is_compound else _PLAIN_WORD_FACTOR), f"cites {name}")


def _linked(view: IndexView, links: Iterable[_Link], text: str) -> list[Answer]:
    """The repository's own records that have any of the links. Among equals, those with most of `text` lead."""
    by_words = lexical_query(view, parse_query(text, output=False), {"body": 1, "head": 1})
    strengths: dict[Address, dict[str, float]] = {}
    lexical: dict[Address, float] = {}
    for link in links:
        if facets := view.in_use(link.facets):
            found = view.best(scored_by(both(view.having(*facets), view.having(OWN)), by_words), _MAX_ANSWERS)
            lexical |= found
            crowding = 1 + _CROWD_DISCOUNT * math.log(max(len(found) / _CROWD, 1))
            for address in found:
                strengths.setdefault(address, {})[link.why] = link.strength / crowding
    top = max(lexical.values(), default=0) or 1
    confidence = {address: _combined(each.values()) for address, each in strengths.items()}
    scores = {address: confidence[address] + _LEXICAL_WEIGHT * lexical[address] / top for address in strengths}
    best = sorted(scores, key=lambda address: -scores[address])[:_MAX_ANSWERS]
    return [Answer(view.stored(each).card, scores[each], confidence[each], _reasons(strengths[each])) for each in best]


def _combined(strengths: Iterable[float]) -> float:
    """The strongest link, and a little for each of the next two."""
    first, *rest = sorted(strengths, reverse=True)[:3]
    return 1 - (1 - first) * math.prod(1 - strength * _FURTHER_CITATION_FACTOR for strength in rest)


def _reasons(strengths: dict[str, float]) -> str:
    """The strongest link's reason, and up to two more that are nearly as strong."""
    first, *rest = sorted(strengths, key=lambda why: -strengths[why])
    others = (why.removeprefix("cites ") for why in rest if strengths[why] > 0.7 * strengths[first])
    return ", ".join([first, *(other for other in others if other not in first)][:3])
