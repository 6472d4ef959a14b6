"""The calls that a fix replaced or gave an argument, each as a pattern for the form that was wrong."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from ast_grep_py import SgNode

from hardwon.guards import patterns
from hardwon.workspace.text import one_line, shorten

CALL_KINDS = {
    "c": ("call_expression",),
    "cpp": ("call_expression",),
    "csharp": ("invocation_expression", "object_creation_expression"),
    "go": ("call_expression",),
    "java": ("method_invocation", "object_creation_expression"),
    "javascript": ("call_expression", "new_expression"),
    "lua": ("function_call",),
    "php": ("function_call_expression", "member_call_expression", "scoped_call_expression"),
    "python": ("call",),
    "ruby": ("call",),
    "rust": ("call_expression",),
    "scala": ("call_expression",),
    "tsx": ("call_expression", "new_expression"),
    "typescript": ("call_expression", "new_expression"),
}
_NAME = re.compile(r"(?:new )?[A-Za-z_]\w*(?:(?:\.|::|->)[A-Za-z_]\w*)*")
_KEY = re.compile(r"\w+(?:=(?![=>])|:(?!:))")
# These take a message or incidental data, so a changed argument teaches no rule.
_MESSAGE_CALLS = re.compile(
    r"(?i)(?:^|\W|_)(?:console|log|logg(?:er|ing)|tracing)\W|(?:^|\W)(?:[fs]?print(?:f|ln)?|echo|debug|info|warn(?:ing)?"
    r"|errorf?|format|assert\w*|expect|append|push|extend|ok|err|some|super|dict|max|min|range)$|(?:error|exception)$"
)
_GLOBALS = ("window", "document", "process", "globalThis", "crypto", "navigator")
_FIXED_ARITY = ("c", "rust")  # there, the compiler already refuses a call that lacks an argument
_MAX_ARGUMENTS = 4
_MAX_LINES = 5_000  # comparing longer files is slow, and they are mostly generated


class PatternFix(NamedTuple):
    """`name` is the last part of what was called, or a whole expression. `remedy` is the code that the fix brought."""

    pattern: str
    name: str
    remedy: str
    reason: str
    advice: str
    is_imported: bool = False  # it is called on a module, and so is not the function of that name in this file


class _Call(NamedTuple):
    callee: str
    arguments: tuple[str, ...]
    options: tuple[str, ...] | None  # the entries of the last argument, where that is an object written out
    first: int
    last: int

    @property
    def name(self) -> str:
        return re.split(r"\W+", self.callee)[-1]

    @property
    def root(self) -> str:
        return re.split(r"\W", self.callee.removeprefix("new "))[0]

    @property
    def receiver(self) -> str:
        return self.callee.removesuffix(self.name)


def call_fixes(before: str, after: str, grammar: str) -> Iterator[PatternFix]:
    if not (places := replaced_lines(before, after)):
        return
    old, new = _calls(before, grammar), _calls(after, grammar)
    removed, added = list(filter(_is_plain, _only_in(old, new))), _only_in(new, old)
    for a, b, c, d in places:
        successors = [call for call in added if call.first < d and call.last >= c]
        for call in (call for call in removed if call.first < b and call.last >= a):
            is_imported = _is_imported(call, before)
            is_global = is_imported or _is_global(call)
            fixes = [] if grammar in _FIXED_ARITY else [*_argument_added(call, successors, is_global=is_global)]
            fixes += _replaced(call, successors, is_global=is_global, small=max(b - a, d - c) <= 3)
            yield from (fix._replace(is_imported=is_imported) for fix in fixes)


def replaced_lines(before: str, after: str) -> list[tuple[int, int, int, int]]:
    """Where each run of changed lines starts and ends in the old text, and then in the new. Lines count from 0."""
    old, new = ([line.strip() for line in text.split("\n")] for text in (before, after))
    if max(len(old), len(new)) > _MAX_LINES:
        return []
    return [each[1:] for each in SequenceMatcher(None, old, new).get_opcodes() if each[0] != "equal"]


def _is_plain(call: _Call) -> bool:
    spreads = any(argument.startswith(("*", "...")) for argument in call.arguments)
    is_named = bool(_NAME.fullmatch(call.callee)) and not _MESSAGE_CALLS.search(call.callee)
    return is_named and not spreads and len(call.arguments) <= _MAX_ARGUMENTS


def _argument_added(old: _Call, successors: list[_Call], *, is_global: bool) -> Iterator[PatternFix]:
    """An added positional argument counts only where the callee means the same in every file."""
    for new in (new for new in successors if new.callee == old.callee):
        if added := _added(old.arguments, new.arguments):
            if all(map(_KEY.match, added)) or (is_global and all(len(each) <= 40 for each in added)):
                yield _argument_fix(old, ", ".join(_metavariables(old.arguments)), added)
        elif old.options and old.arguments[:-1] == new.arguments[:-1] and len(old.options) <= _MAX_ARGUMENTS:
            added = _added(old.options, new.options)
            if added and all(_KEY.match(each) or each.isidentifier() for each in added):
                entries = ", ".join(_metavariables(old.options, len(old.arguments) - 1, keep_names=True))
                yield _argument_fix(old, ", ".join([*_metavariables(old.arguments[:-1]), f"{{ {entries} }}"]), added)


def _replaced(old: _Call, successors: list[_Call], *, is_global: bool, small: bool) -> Iterator[PatternFix]:
    """A method of some local value counts only where a variant of it took over, as `try_send` does from `send`."""
    if any(new.name == old.name and (new.receiver == old.receiver or not is_global) for new in successors):
        return
    for new in (new for new in successors if _NAME.fullmatch(new.callee)):
        same_receiver = old.receiver == new.receiver and bool(old.receiver)
        is_variant = same_receiver and (old.name.lower() in new.name.lower() or new.name.lower() in old.name.lower())
        has_same_input = old.arguments == new.arguments[: len(old.arguments)] and bool(old.arguments or same_receiver)
        if (is_variant and (small or has_same_input)) or (is_global and has_same_input and (small or same_receiver)):
            reason = f"the fix replaced {old.callee} with {new.callee}"
            advice = f"Call `{new.callee}`, not `{old.callee}`"
            yield PatternFix(f"{old.callee}($$$)", old.name, new.name if same_receiver else new.callee, reason, advice)
            return


def _is_global(call: _Call) -> bool:
    """Whether the callee means the same in every file: a function or a class's member, not a local value's method."""
    is_class = bool(re.fullmatch(r"[A-Z]+[a-z]\w*|JSON", call.root))
    return not call.receiver or is_class or call.callee.startswith((f"{call.root}::", "new "))


def _is_imported(call: _Call, code: str) -> bool:
    imports = re.findall(r"""(?m)^\s*(?:import|from|use|using)\s.*|^.*\brequire\(.*|^\s*"[\w./-]+"$""", code)
    return bool(call.receiver) and (
        call.root in _GLOBALS or any(call.root in re.findall(r"\w+", each) for each in imports)
    )


def _argument_fix(old: _Call, arguments: str, added: list[str]) -> PatternFix:
    what = shorten(" and ".join(key[0][:-1] if (key := _KEY.match(each)) else each for each in added), 60)
    reason = f"the fix passed {what} to {old.callee}"
    return PatternFix(f"{old.callee}({arguments})", old.name, what, reason, f"Pass `{what}` to `{old.callee}`")


def _added(old: tuple[str, ...], new: tuple[str, ...] | None) -> list[str]:
    """The one or two arguments that joined, where all the others stayed."""
    added = [each for each in new or () if each not in old]
    return added if len(added) <= 2 and tuple(each for each in new or () if each in old) == old else []


def _metavariables(arguments: tuple[str, ...], skip: int = 0, *, keep_names: bool = False) -> list[str]:
    """A variable for each value. Keywords stay, since a bare variable would match the one that the fix added."""
    found = []
    for letter, argument in zip("ABCDEFGHIJKL"[skip:], arguments, strict=False):
        if key := _KEY.match(argument):
            found.append(f"{key[0]}{' ' * key[0].endswith(':')}${letter}")
        else:
            found.append(argument if keep_names and argument.isidentifier() else f"${letter}")
    return found


def _only_in(calls: list[_Call], others: list[_Call]) -> list[_Call]:
    surplus = Counter(call[:2] for call in calls) - Counter(call[:2] for call in others)
    return [call for call in calls if call[:2] in surplus]


def _calls(code: str, grammar: str) -> list[_Call]:
    found = []
    for node in patterns.parse(code, grammar).find_all(any=[{"kind": kind} for kind in CALL_KINDS[grammar]]):
        brackets = node.field("arguments")
        if brackets is None or not brackets.text().startswith("(") or brackets.kind() == "generator_expression":
            continue
        parts, span = _parts(brackets), node.range()
        callee = one_line(node.text().removesuffix(brackets.text()))
        options = _texts(_parts(parts[-1])) if parts and parts[-1].kind() == "object" else None
        found.append(_Call(callee, _texts(parts), options, span.start.line, span.end.line))
    return found


def _parts(node: SgNode) -> list[SgNode]:
    return [child for child in node.children() if child.is_named() and "comment" not in child.kind()]


def _texts(nodes: list[SgNode]) -> tuple[str, ...]:
    return tuple(re.sub(r"^(\w+) ?= ?(?![=>])", r"\1=", one_line(node.text())) for node in nodes)
