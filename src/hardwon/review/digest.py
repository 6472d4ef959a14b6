"""A lesson boiled down to what review compares with a change: its topics, its citations and its samples of code."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from hardwon.analysis.code import (
    Syntax,
    code_tokens,
    extension_of,
    is_compound,
    is_name,
    syntax_named,
    syntax_of,
    tokens_by_line,
)
from hardwon.analysis.definitions import is_comment, is_import
from hardwon.analysis.hidden import safe_text, visible_text
from hardwon.analysis.stopwords import STOPWORDS
from hardwon.analysis.tokens import plain_words, stem
from hardwon.documents import markdown
from hardwon.documents.citations import citations, paths_in
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.documents.remedy import fixes_by_part
from hardwon.documents.summary import fix_of, opening_of
from hardwon.fixes.commits import FixClues, clues_of
from hardwon.fixes.quoted import Snippet, quoted_code
from hardwon.guards.guard import INACTIVE_STATUSES, usable_guards
from hardwon.review.shapes import VARIABLE, Code, plain, shape_of, trigrams_in
from hardwon.review.statements import find_statement
from hardwon.review.store import KnownLesson, Patch, Sample
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import one_line, shorten
from hardwon.workspace.workspace import Workspace

_MIN_TOKENS, _MAX_TOKENS = 4, 400  # in a sample
_MAX_CALL_TOKENS = 24
_MAX_SNIPPETS = 30  # on each side
_MIN_MOVED_NAMES = 3  # fewer may be in another file by chance
_MAX_REMOVED_LINES = 8  # more than this in one place is a rewrite, and not one mistake
_MAX_SMALL_FIX_FILES, _MAX_SMALL_FIX_HUNKS = 2, 3
_RESEMBLES = 0.25  # the share of its trigrams that an unmarked mistake has in common with a remedy
_ABOUT_AT = 4  # mentions of a name, at which a lesson is taken to be about it
_SPAN = r"`([^`\n]+)`"


class Digest(NamedTuple):
    lesson: KnownLesson
    topics: dict[str, float]  # how much it is about each name, up to 1
    mistakes: list[Sample]
    remedies: list[Sample]
    clues: FixClues


class Reader:
    """Gives the digests of a file's lessons that are in force. Each worker process makes one."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._lessons = workspace, Lessons(workspace, look_around=False)

    def __call__(self, path: str) -> list[Digest]:
        try:
            return [digest(each) for each in self._lessons.read(path) if each.retired not in INACTIVE_STATUSES]
        except HardwonError as error:
            self._workspace.reporter.note(f"skipped {error}")
            return []


def digest(lesson: Lesson) -> Digest:
    quoted, outline = quoted_code(lesson), lesson.document.outline
    wrong, right = quoted.mistakes[:_MAX_SNIPPETS], quoted.remedies[:_MAX_SNIPPETS]
    mistakes, remedies = list(map(_tokens, wrong)), list(map(_tokens, right))
    prose = "\n".join(line for _, line in outline.prose())
    spans = " ".join(span for span in re.findall(_SPAN, prose) if not any(paths_in(span)))
    in_fences = _names("\n".join(fence.code for fence in outline.fences))
    names = {*_names(spans), *in_fences}
    written: Any = lesson.document.front.values.get("guards")
    guards = written if isinstance(written, list) else [written] if isinstance(written, dict) else []
    known = KnownLesson(
        0,
        lesson.path,
        lesson.line,
        lesson.anchor,
        title=safe_text(visible_text(lesson.title)),
        remedy=fix_of(lesson),
        rule=safe_text(_rule_of(lesson, guards)),
        severity=lesson.severity,
        status=lesson.retired,
        guards=guards,
        files=_cited_files(lesson),
        names=sorted(names),
        remedies=remedies,
        subject=[word for word in dict.fromkeys(plain_words(" ".join([lesson.title, *lesson.tags]))) if _tells(word)],
        parts=_parts(lesson, right, names),
    )
    return Digest(
        known,
        _topics(lesson, prose, spans, in_fences),
        [sample for each in wrong if (sample := _mistake(each, remedies))],
        [
            sample
            for each in right
            if (sample := _sample(each.code, syntax_named(each.language), mistakes, each.marked))
        ],
        clues_of(lesson),
    )


def _parts(lesson: Lesson, remedies: Sequence[Snippet], in_code: set[str]) -> list[tuple[list[str], str]]:
    """For each of a lesson's numbered fixes: the names in its code that no other fix has, and its remedy."""
    parts = [
        (in_code.intersection(_names(text)), fix)
        for text, fix in fixes_by_part(lesson, [each.line for each in remedies])
    ]
    counts = Counter(name for names, _ in parts for name in names)
    return [(sorted(name for name in names if counts[name] == 1), fix) for names, fix in parts]


def removed_by(lesson: KnownLesson, patch: Patch, added_names: Callable[[], list[set[str]]]) -> Iterator[Sample]:
    """The mistakes that a lesson's fix took out of one file. In a larger fix, only those that the lesson speaks of.

    `added_names` gives the names that the fix added to each of its files. Code that moved to one is no mistake.
    """
    syntax = syntax_of(patch.path)
    fixed = [code_tokens("\n".join(line[1:] for line in hunk if line[:1] != "-"), syntax) for hunk in patch.hunks]
    is_small = patch.files <= _MAX_SMALL_FIX_FILES and len(patch.hunks) <= _MAX_SMALL_FIX_HUNKS
    for hunk in patch.hunks:
        removed = [line[1:] for line in hunk if line[:1] == "-"]
        if not 0 < len(removed) <= _MAX_REMOVED_LINES:
            continue
        if sample := _sample("\n".join(removed), syntax, [*fixed, *lesson.remedies], False, or_whole=False):
            lost = set(filter(is_name, sample.shape)).difference(*fixed)
            is_told = (lost and is_small) or not lost.isdisjoint(lesson.names)
            if is_told and not (len(lost) >= _MIN_MOVED_NAMES and any(lost <= names for names in added_names())):
                yield sample._replace(commit=patch.commit, extension=extension_of(patch.path))


def _tokens(snippet: Snippet) -> list[str]:
    return plain(shape_of(snippet.code, syntax_named(snippet.language)))[: 2 * _MAX_TOKENS]


def _mistake(snippet: Snippet, remedies: Sequence[list[str]]) -> Sample | None:
    """Code in the account of the problem is the mistake if the remedy is that code, changed."""
    code = _without_needless_imports(snippet.code, remedies)
    sample = _sample(code, syntax_named(snippet.language), remedies, snippet.marked, or_whole=snippet.marked)
    if sample and not sample.marked and len(sample.telling) > (1 - _RESEMBLES) * (len(sample.shape) - 2):
        return None
    return sample._replace(cures=_cures(sample, remedies)) if sample and _is_one_call(snippet, sample) else sample


def _without_needless_imports(code: str, remedies: Sequence[list[str]]) -> str:
    """To import a name is no mistake unless the remedy gets that name from elsewhere, or there is no other code."""
    lines = code.split("\n")
    imports = {index: line for index, line in enumerate(lines) if is_import(lines, index)}
    rest = "\n".join(line for index, line in enumerate(lines) if index not in imports)
    used = _names("\n".join(imports.values())).keys() & _names(rest).keys()
    return rest if used and all(used.isdisjoint(each) for each in remedies) else code


def _is_one_call(snippet: Snippet, sample: Sample) -> bool:
    shape = sample.shape
    is_call = "(" in shape[1:] and is_name(shape[shape.index("(") - 1]) and shape.count("(") == shape.count(")")
    return is_call and snippet.marked and sample.syntax != "commands" and len(shape) <= _MAX_CALL_TOKENS


def _cures(sample: Sample, remedies: Sequence[list[str]]) -> list[str] | None:
    """None if a remedy is the same call with another argument. Then not just any argument is wrong."""
    if not remedies or any(any(find_statement(sample.shape, Code(each), None)) for each in remedies):
        return None
    return sorted({name for each in remedies for name in each if is_name(name)}.difference(sample.shape))


def _without_frame(shape: list[str], other_side: Sequence[list[str]]) -> list[str]:
    """One line's expression, which is as wrong after `return` as it was after `if` or `total =`."""
    if shape[:1] in (["if"], ["elif"], ["while"]) and shape[-1] in (":", "{"):
        return shape[2:-2] if shape[1] == "(" and shape[-2:] == [")", "{"] else shape[1:-1]
    frame = re.match(rf"(?:return|(?:(?:const|let|var|val) )?{VARIABLE}\w+ (?:: )?=) ", " ".join(shape))
    others = list(map(" ".join, other_side))
    # Where the other side only adds to this line, every token is needed to tell the two apart.
    is_extended = any(" ".join(plain(shape)) in each for each in others)
    if frame and not is_extended and any(frame[0].replace(VARIABLE, "") in each for each in others):
        rest = shape[frame[0].count(" ") :]
        return rest if len(rest) >= _MIN_TOKENS and "(" in rest else shape
    return shape


def _sample(
    code: str, syntax: Syntax, other_side: Sequence[list[str]], marked: bool, *, or_whole: bool = True
) -> Sample | None:
    """With `or_whole`, code that the other side merely adds to is a sample too, in which nothing is telling."""
    shape = shape_of(code, syntax)[:_MAX_TOKENS]
    if sum(map(bool, tokens_by_line(code, syntax))) == 1:
        shape = _without_frame(shape, other_side)
    if len(shape) < _MIN_TOKENS:
        return None
    # Where the two sides differ only in a variable, its name is what matters.
    shared = set().union(*other_side)
    named = [token if token.removeprefix(VARIABLE) in shared else token.removeprefix(VARIABLE) for token in shape]
    for each in (shape, named):
        if telling := sorted(set(range(len(each) - 2)) - trigrams_in(each, other_side)):
            return Sample(0, each, telling, syntax, marked)
    return Sample(0, shape, [], syntax, marked) if or_whole else None


def _tells(word: str) -> bool:
    return len(word) > 2 and not word.isdigit() and stem(word) not in STOPWORDS


def _names(code: str) -> Counter[str]:
    return Counter(name for name in re.findall(r"\w{3,80}", code) if is_name(name))


def _topics(lesson: Lesson, prose: str, spans: str, in_fences: Counter[str]) -> dict[str, float]:
    """A lesson is about a name in its title, one that its prose keeps coming back to, or one of the few that it has.

    A name of one word counts only if it is written as a call, and one that is mostly written as prose is no symbol.
    """
    called = set(re.findall(r"(\w+)\(", spans))
    outside_paths = " ".join(part for part in spans.split() if not re.fullmatch(r"[\w.~@*-]*/[\w.~@*/-]*", part))
    in_spans = {name: count for name, count in _names(outside_paths).items() if is_compound(name) or name in called}
    in_head = _names(" ".join([*lesson.symptoms, *lesson.applies_when, *lesson.tags, *lesson.components]))
    enough = min(_ABOUT_AT, max(sum(in_spans.values()) / 3, 1))
    topics = {
        name: 0.8 * min((count + min(in_fences[name], 2) / 2 + in_head[name]) / enough, 1)
        for name, count in in_spans.items()
    }
    topics |= dict.fromkeys(filter(is_compound, _names(lesson.title)), 1)
    text = prose if lesson.title in prose else f"{lesson.title}\n{prose}"
    as_code, as_prose = _names(" ".join(re.findall(_SPAN, text))), _names(re.sub(_SPAN, " ", text))
    as_code.update(name for name in _names_in_code(lesson) if name in topics)
    return {
        name: about
        for name, about in topics.items()
        if not _may_be_a_product(name) or name in called or as_code[name] >= as_prose[name]
    }


def _may_be_a_product(name: str) -> bool:
    """`GitHub`, `SQLite` and `macOS` are spelled like `RetryQueue`. Only how a lesson writes one tells which it is."""
    return is_compound(name) and "_" not in name and not re.match("[a-z]{2,}[A-Z][a-z]{2}", name)


def _names_in_code(lesson: Lesson) -> set[str]:
    """Those in its blocks of code, apart from comments, strings and pasted output."""
    fences = (each for each in lesson.document.outline.fences if syntax_named(each.language) in ("python", "slash"))
    lines = (line for each in fences for line in tokens_by_line(each.code, syntax_named(each.language)))
    return {token for line in lines for part in " ".join(line).split('"')[::2] for token in part.split()}


def _cited_files(lesson: Lesson) -> list[str]:
    """Without passing mentions: a top folder such as `src/`, and a path in pasted output or in sample code."""
    document = lesson.document
    paths = [
        each.text.removeprefix("./")
        for each in citations(document)
        if each.kind == "path"
        and (each.line - 1 not in document.outline.code_lines or is_comment(document.front.lines[each.line - 1]))
    ]
    paths += [name for name in lesson.modules if "/" in name]
    kept = [path if "." in path.rpartition("/")[2] else path.rstrip("/") + "/" for path in paths]
    kept = [path for path in dict.fromkeys(kept) if path.count("/") > 1 or not path.endswith("/")]
    return [f"{lesson.base}/{path}" for path in kept if lesson.base and not path.startswith(f"{lesson.base}/")] + kept


def _rule_of(lesson: Lesson, guards: list[Any]) -> str:
    """One sentence: what a guard on the code says, or how to prevent the problem, or what to do about it."""
    if guard := next((each for each in usable_guards(guards, lesson.path) if each.kind != "test"), None):
        return shorten(one_line(visible_text(guard.message)), 200)
    advice = opening_of(markdown.without_fences(lesson.part("prevention"))) or fix_of(lesson)
    lines = [line for line in advice.split("\n") if not line.startswith("  ")]
    statements = (
        re.sub(r"^(?:[-*+]|\d+[.)]) +(?:\[.\] )?", "", line) for line in lines if not line.endswith((":", "："))
    )
    first = next((line for line in statements if len(line) > 20 and not _is_reference(line)), lesson.title)
    return shorten(one_line(re.split(r"(?<=[^.]{25}[.。])\s+(?=[A-Z`])", first)[0]), 200)


def _is_reference(line: str) -> bool:
    """Only a pointer to a test or a file, such as "`test_retry` in `tests/test_pay.py`"."""
    return bool(re.fullmatch(r"`[^` ]+`(?:(?:,|,? and| in) `[^` ]+`)*\.?", line))
