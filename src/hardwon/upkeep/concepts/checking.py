"""`concept check`: the findings in the glossary, and retired names in lessons."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from hardwon.documents.findings import Finding
from hardwon.documents.glossary import Concept, Glossary, read_glossary
from hardwon.documents.glossary_names import Mentions, key_of, words_of
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.upkeep.check.syntax import invisible_violations
from hardwon.upkeep.concepts.duplicates import find_duplicates
from hardwon.upkeep.concepts.editing import keys_of
from hardwon.upkeep.concepts.wording import EntryProblem, problems_in, undefined_terms
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import did_you_mean
from hardwon.workspace.workspace import Workspace

_ERROR_CODES = ("duplicate-term", "no-definition")
CODES = (
    *_ERROR_CODES, "near-duplicate", "everyday-word", "long-definition", "long-rules", "file-path", "code-identifier",
    "date", "owner", "config-number", "version-claim", "issue-link", "undefined-term", "retired-synonym",
    "invisible-text",
)  # fmt: skip


def check_concepts(workspace: Workspace, ignore: Collection[str] = ()) -> list[Finding]:
    """The glossary's findings by line, then those in lessons. With no glossary there are none."""
    if unknown := sorted(set(ignore) - set(CODES)):
        hint = did_you_mean(unknown[0], CODES) or f"The codes are {', '.join(CODES)}."
        raise HardwonError(f"{unknown[0]} is not a code of `concept check`", fix=hint)
    glossary = read_glossary(workspace)
    known = keys_of(glossary) | {key_of(word) for word in (workspace.root.name, *words_of(workspace.root.name))}
    found = [
        _finding(glossary, concept, problem) for concept in glossary.concepts for problem in _problems(concept, known)
    ]
    for pair in find_duplicates(glossary.concepts):
        code = "duplicate-term" if pair.by in ("name", "retired") else "near-duplicate"
        fix = f'If they are one concept: hardwon concept merge "{pair.other.term}" --into "{pair.kept.term}"'
        found.append(_finding(glossary, pair.other, EntryProblem(code, f"it {pair.reason}", fix)))
    invisible = invisible_violations(glossary.source.text if glossary.source else "")
    found += [replace(each.finding(glossary.path), fixable=False) for each in invisible]
    found.sort()
    if "retired-synonym" not in ignore:
        found += _retired_in_lessons(workspace, glossary)
    return [finding for finding in found if finding.code not in ignore]


def _finding(glossary: Glossary, concept: Concept, problem: EntryProblem) -> Finding:
    message = problem.message if problem.code == "everyday-word" else f"{concept.term}: {problem.message}"
    return Finding(
        glossary.path,
        concept.line,
        problem.code,
        "error" if problem.code in _ERROR_CODES else "warning",
        message,
        problem.fix,
    )


def _problems(concept: Concept, known: Collection[str]) -> Iterator[EntryProblem]:
    if not concept.definition:
        yield EntryProblem("no-definition", "it has no definition", "Give it one sentence, or remove it.")
    yield from problems_in(concept.term, concept.definition, concept.rules, known)
    for term in undefined_terms(f"{concept.definition}\n{concept.rules}", known):
        yield EntryProblem(
            "undefined-term", f"it leans on {term}, which has no entry", "Define it, or say it in plain words."
        )


def _retired_in_lessons(workspace: Workspace, glossary: Glossary) -> Iterator[Finding]:
    current = [name for concept in glossary.concepts for name in concept.names]
    in_use = set(map(key_of, current))
    retired = {name: each.term for each in glossary.concepts for name in each.avoid if key_of(name) not in in_use}
    if retired:
        mentions = Mentions([*current, *retired])
        lessons = Lessons(workspace)
        for lesson in lessons.each(lessons.paths()):
            first = {name: line for line, text in reversed(_prose(lesson)) for name in mentions.within(text)}
            for line, name in sorted((line, name) for name, line in first.items() if name in retired):
                message = f"{name} is a retired name of {retired[name]}"
                yield Finding(lesson.path, line, "retired-synonym", "warning", message, f"Say {retired[name]}.")


def _prose(lesson: Lesson) -> list[tuple[int, str]]:
    """The title and the body, less code, paths and links' targets, which have to keep their names."""
    document = lesson.document
    title = document.front.entry("title")
    lines = [*([(title.start, lesson.title)] if title else []), *document.outline.prose()]
    code = re.compile(r"`[^`]*`|\]\([^)]*\)|(?<!\S)\S*(?:\w[_/]\w|[a-z][A-Z]|\w\.[a-z])\S*", re.ASCII)
    return [
        (number + 1, code.sub(".", text) if text.isascii() else re.sub("`[^`]*`", ".", text)) for number, text in lines
    ]
