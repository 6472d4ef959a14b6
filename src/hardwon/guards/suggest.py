"""Guards drawn from a fix's diff. Only those that it proves, and that today's code passes, are offered."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hardwon.analysis import secrets
from hardwon.analysis.file_kinds import is_test_file
from hardwon.analysis.tokens import terms
from hardwon.documents import globs
from hardwon.documents.document import Document
from hardwon.documents.lessons import Lessons
from hardwon.documents.markdown import code_span
from hardwon.documents.proposal import propose
from hardwon.documents.splice import extend_field, set_field
from hardwon.guards import languages, regression
from hardwon.guards.guard import Guard
from hardwon.guards.prove import Proof, changes_of_commits, changes_of_fix, prove
from hardwon.guards.run import violations
from hardwon.guards.scanner import require_usable
from hardwon.guards.trees import Tree, TreeChange, change_of, change_since
from hardwon.guards.validate import guards_of
from hardwon.workspace.changes import Change
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.git import GitError
from hardwon.workspace.optional import lacking
from hardwon.workspace.source import Source
from hardwon.workspace.text import one_line, shorten
from hardwon.workspace.transaction import Transaction, WriteMode
from hardwon.workspace.workspace import Workspace

_MAX_FILES = 40  # a larger change is not one fix
_SMALL_CHANGE_LINES = 20  # in a change this small, whatever was done is the fix
_FEW_TESTS = 3
_NOT_OWN_CODE = re.compile(r"(?:^|/)(?:dist|vendor|node_modules|fixtures|testdata)/|\.min\.")
_DEFINES = (
    r"(?m)\b(?:def|fn|func|function\*?|class|struct) +(?:\([^)\n]*\) *)?{0}\b"
    r"|\b{0} = (?:async )?\(.*=>|^[\w \t]*\b{0}\([^()\n]*\)[^(\n]*\{{$"
)

_Texts = Sequence[tuple[str, str, str]]  # each file's path, and its text before and after

_MAX_PATTERNS = 2
_MAX_TRIES = 8


class Topic(NamedTuple):
    """What the lesson is about. If any of its `files` changed, changes to other files are not part of the fix."""

    title: str
    text: str = ""
    files: Sequence[str] = ()


class _GuardIdea(NamedTuple):
    """One guard, in forms that cover ever fewer files. `reason` is what the fix did."""

    forms: list[Guard]
    reason: str
    change: TreeChange
    relevance: float


def _ideas_in(change: TreeChange, topic: Topic) -> Iterator[_GuardIdea]:
    paths = [path for path in change.changed if languages.language_of(path) and not _NOT_OWN_CODE.search(path)]
    if not set(topic.files).isdisjoint(paths):
        paths = [path for path in paths if path in topic.files or is_test_file(path)]
    texts = list(change.texts(paths)) if len(paths) <= _MAX_FILES else []
    allow = change.after.workspace.settings.allow
    topic = topic._replace(title=shorten(one_line(secrets.redact(topic.title, allow)[0]), 160).rstrip("."))
    for idea in (*_pattern_ideas(change, texts, topic), *_test_ideas(change, texts, topic)):
        if not secrets.find_secrets(f"{idea.forms[0].rule}\n{idea.forms[0].message}", allow):
            yield idea


def _pattern_ideas(change: TreeChange, texts: _Texts, topic: Topic) -> Iterator[_GuardIdea]:
    if lacking("ast_grep_py", "re2"):
        return
    from hardwon.guards.calls import CALL_KINDS, call_fixes  # loads ast-grep, which most captures never need
    from hardwon.guards.expressions import expression_fixes

    code = [each for each in texts if not is_test_file(each[0])]
    is_small = sum(_changed_lines(before, after) for _, before, after in code) <= _SMALL_CHANGE_LINES
    in_title = set(terms(topic.title))
    passages = [set(terms(passage)) for passage in re.split(r"\n\s*(?:\n|[-*] )", topic.text)]
    for path, before, after in code:
        language = languages.language_of(path)
        if language not in CALL_KINDS:
            continue
        texts_and_grammar = before, after, languages.grammar_for(language, path)
        for fix in (*call_fixes(*texts_and_grammar), *expression_fixes(*texts_and_grammar)):
            # A function whose own definition is in the diff was renamed or reshaped: its callers only followed.
            old_texts = (old for file, old, _ in code if file != path or not fix.is_imported)
            defined = re.compile(_DEFINES.format(re.escape(fix.name)))
            is_quoted = not fix.name.isidentifier() and fix.name in topic.text
            # In a larger change, the lesson has to quote the expression that went. For a call, the title has to name
            # the remedy, or one passage both the remedy and the call.
            is_described = (
                is_quoted
                or _mentions(in_title, fix.remedy)
                or any(_mentions(words, fix.remedy) and _mentions(words | in_title, fix.name) for words in passages)
            )
            if (is_small or is_described) and not any(map(defined.search, old_texts)):
                message = _sentences(fix.advice, topic.title)
                forms = [Guard("pattern", fix.pattern, (scope,), message, language) for scope in _scopes(path)]
                yield _GuardIdea(
                    forms, fix.reason, change, is_described + len(in_title.intersection(terms(fix.advice)))
                )


def _test_ideas(change: TreeChange, texts: _Texts, topic: Topic) -> Iterator[_GuardIdea]:
    """Of many new tests, only one whose name matches the lesson is taken to be its regression test."""
    tests = [each for each in texts if is_test_file(each[0]) or each[0].endswith(".rs")]
    old = {name for _, before, _ in tests for name in regression.tests_in(before)}
    new = [(path, name) for path, _, after in tests for name in regression.tests_in(after) if name not in old]
    in_title, in_text = set(terms(topic.title)), set(terms(topic.text))
    for path, name in new:
        words = set(terms(name))
        if "${" not in name and (len(new) <= _FEW_TESTS or len(words & in_title) >= 2 or name in topic.text):
            guard = Guard("test", f"{path}::{name}", (globs.escaped(path),), _sentences("Keep this test", topic.title))
            relevance = 10 * (name in topic.text) + len(words & in_title) + len(words & in_text) / (len(words) + 1)
            yield _GuardIdea([guard], "the fix added this test", change, relevance)


def _mentions(words: set[str], code: str) -> bool:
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


class Suggestion(NamedTuple):
    guard: Guard
    reason: str  # what the fix did
    proof: Proof


def suggest_guards(
    workspace: Workspace,
    title: str,
    commits: Sequence[str] = (),
    files: Sequence[str] = (),
    about: str = "",
    last: str = "HEAD",
) -> list[Suggestion]:
    """From the fix's commits or, with none, from the latest change to `files`, or else the uncommitted change.

    `about` is the lesson's text, which tells the fix from whatever else the change holds. `last` is the latest
    commit that may be the fix.
    """
    if not workspace.git.available:
        return []
    try:
        if commits:
            return suggest_from(changes_of_commits(workspace, commits), Topic(title, about), Tree(workspace))
        return suggest_from(_latest_change(workspace, files, last), Topic(title, about, files), Tree(workspace))
    except GitError as error:
        workspace.reporter.note(f"no guard is suggested: {error}")
        return []


def _latest_change(workspace: Workspace, files: Sequence[str], last: str) -> list[TreeChange]:
    """The fix may have just been committed. A change that leaves all of `files` alone is some other work."""

    def touches(change: TreeChange) -> bool:
        return not files or not set(files).isdisjoint(change.changed)

    if touches(pending := change_since(workspace)):
        return [pending]
    head = workspace.git.resolve(f"{last}^") and workspace.git.resolve(last)
    return [change] if head and touches(change := change_of(workspace, head)) else []


def suggest_for_lesson(
    workspace: Workspace, name: str, against: str = "", *, dry_run: bool = False
) -> tuple[list[Suggestion], Change | None]:
    """The guards that an existing lesson could have and has not, and the change that files them as a proposal."""
    lesson = Lessons(workspace).find(name)
    found = suggest_from(changes_of_fix(workspace, lesson, against), Topic(lesson.title, lesson.text), Tree(workspace))
    with Transaction(workspace, WriteMode(dry_run)) as transaction:
        change = propose_guards(workspace, lesson.path, lesson.document.source, found)
        transaction.write([change] if change else [])
    return _new_to(lesson.document, found), change


def propose_guards(workspace: Workspace, path: str, source: Source, found: Sequence[Suggestion]) -> Change | None:
    """The change that files a proposal to add these guards to a lesson. None if it has them all."""
    document = Document(path, source)
    if not (new := _new_to(document, found)):
        return None
    items = [each.guard.to_dict() for each in new]
    single = document.front.values.get("guards")
    if isinstance(single, dict):
        text = set_field(source.text, "guards", [single, *items])
    else:
        text = extend_field(source.text, "guards", items)
    reasons = "\n".join(f"- {code_span(each.guard.rule)}: {each.reason}. Proved: {each.proof.reason}." for each in new)
    title = f"Guard: {Lessons(workspace).parse(document).title}"
    return propose(workspace, "guard", Change(path, source, text), reasons, [path], title=title)


def suggest_from(changes: Sequence[TreeChange], topic: Topic, today: Tree) -> list[Suggestion]:
    """The best patterns and the best test."""
    ideas = sorted((idea for change in changes for idea in _ideas_in(change, topic)), key=lambda idea: -idea.relevance)
    found: list[Suggestion] = []
    for kind, limit in (("pattern", _MAX_PATTERNS), ("test", 1)):
        chosen: dict[str, Suggestion] = {}
        for idea in [idea for idea in ideas if idea.forms[0].kind == kind][:_MAX_TRIES]:
            if len(chosen) < limit and idea.forms[0].rule not in chosen and (proved := _widest_proved(idea, today)):
                chosen[proved.guard.rule] = proved
        found += chosen.values()
    return found


def _widest_proved(idea: _GuardIdea, today: Tree) -> Suggestion | None:
    for guard in idea.forms:
        try:
            require_usable(guard)
        except HardwonError:
            return None
        if guard.covered(today.files) and not violations(today, [guard]):
            proof = prove(guard, idea.change)
            if proof.verdict == "proved":
                return Suggestion(guard, idea.reason, proof)
    return None


def _new_to(document: Document, found: Sequence[Suggestion]) -> list[Suggestion]:
    existing = {guard.rule for guard in guards_of(document)[0]}
    return [each for each in found if each.guard.rule not in existing]
