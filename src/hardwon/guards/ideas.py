"""The guards that a diff hints at, before any is proved."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hardwon.analysis import secrets
from hardwon.analysis.file_kinds import is_test_file
from hardwon.analysis.tokens import terms
from hardwon.guards import globs, languages, regression
from hardwon.guards.guard import Guard
from hardwon.guards.trees import Step
from hardwon.workspace.text import one_line, shorten

_MOST_FILES = 40  # a larger change is not one fix
_FEW_LINES = 20  # in a change this small, whatever was done is the fix
_FEW_TESTS = 3
_FOREIGN = re.compile(r"(?:^|/)(?:dist|vendor|node_modules|fixtures|testdata)/|\.min\.")
_DEFINES = (
    r"(?m)\b(?:def|fn|func|function\*?|class|struct) +(?:\([^)\n]*\) *)?{0}\b"
    r"|\b{0} = (?:async )?\(.*=>|^[\w \t]*\b{0}\([^()\n]*\)[^(\n]*\{{$"
)

_Texts = Sequence[tuple[str, str, str]]


class Topic(NamedTuple):
    """What the lesson says. Where any of its `files` changed, other changes are not the fix."""

    title: str
    text: str = ""
    files: Sequence[str] = ()


class Idea(NamedTuple):
    """One guard, in forms that cover ever fewer files. `reason` is what the fix did."""

    forms: list[Guard]
    reason: str
    step: Step
    merit: float


def ideas_in(step: Step, topic: Topic) -> Iterator[Idea]:
    paths = [path for path in step.changed if languages.language_of(path) and not _FOREIGN.search(path)]
    if not set(topic.files).isdisjoint(paths):
        paths = [path for path in paths if path in topic.files or is_test_file(path)]
    texts = list(step.texts(paths)) if len(paths) <= _MOST_FILES else []
    allow = step.after.workspace.settings.allow
    topic = topic._replace(title=shorten(one_line(secrets.redact(topic.title, allow)[0]), 160).rstrip("."))
    for idea in (*_call_ideas(step, texts, topic), *_test_ideas(step, texts, topic)):
        if not secrets.find_secrets(f"{idea.forms[0].rule}\n{idea.forms[0].message}", allow):
            yield idea


def _call_ideas(step: Step, texts: _Texts, topic: Topic) -> Iterator[Idea]:
    from hardwon.guards.calls import CALL_KINDS, call_fixes

    code = [each for each in texts if not is_test_file(each[0])]
    is_small = sum(_changed_lines(before, after) for _, before, after in code) <= _FEW_LINES
    titled = set(terms(topic.title))
    passages = [set(terms(passage)) for passage in re.split(r"\n\s*(?:\n|[-*] )", topic.text)]
    for path, before, after in code:
        language = languages.language_of(path)
        for fix in call_fixes(before, after, languages.grammar_for(language, path)) if language in CALL_KINDS else ():
            # A function whose own definition is in the diff was renamed or reshaped: its callers only followed.
            homes = (old for file, old, _ in code if file != path or not fix.is_imported)
            defined = re.compile(_DEFINES.format(re.escape(fix.name)))
            # In a larger change, the title has to name the remedy, or one passage both the remedy and the call.
            is_told = _names(titled, fix.remedy) or any(
                _names(words, fix.remedy) and _names(words | titled, fix.name) for words in passages
            )
            if (is_small or is_told) and not any(map(defined.search, homes)):
                message = _sentences(fix.advice, topic.title)
                forms = [Guard("pattern", fix.pattern, (scope,), message, language) for scope in _scopes(path)]
                yield Idea(forms, fix.reason, step, is_told + len(titled.intersection(terms(fix.advice))))


def _test_ideas(step: Step, texts: _Texts, topic: Topic) -> Iterator[Idea]:
    """Of many new tests, only one whose name speaks of the lesson stands for the bug."""
    held = [each for each in texts if is_test_file(each[0]) or each[0].endswith(".rs")]
    old = {name for _, before, _ in held for name in regression.tests_in(before)}
    new = [(path, name) for path, _, after in held for name in regression.tests_in(after) if name not in old]
    titled, told = set(terms(topic.title)), set(terms(topic.text))
    for path, name in new:
        words = set(terms(name))
        if "${" not in name and (len(new) <= _FEW_TESTS or len(words & titled) >= 2 or name in topic.text):
            guard = Guard("test", f"{path}::{name}", (globs.escaped(path),), _sentences("Keep this test", topic.title))
            merit = 10 * (name in topic.text) + len(words & titled) + len(words & told) / (len(words) + 1)
            yield Idea([guard], "the fix added this test", step, merit)


def _names(words: set[str], code: str) -> bool:
    wanted = set(terms(code))
    return bool(wanted) and len(wanted & words) * 3 >= len(wanted) * 2


def _changed_lines(before: str, after: str) -> int:
    old, new = (Counter(line.strip() for line in text.split("\n")) for text in (before, after))
    return (old - new).total() + (new - old).total()


def _sentences(*parts: str) -> str:
    return " ".join(f"{part}." for part in parts if part)


def _scopes(path: str) -> list[str]:
    """The file's top folder, its own folder, and itself."""
    ending = f"**/*.{languages.extension_of(path)}"
    folders = (path.partition("/")[0], posixpath.dirname(path)) if "/" in path else ()
    wide = [f"{globs.escaped(f'{folder}/')}{ending}" for folder in dict.fromkeys(folders)] or [ending]
    return [*wide, globs.escaped(path)]
