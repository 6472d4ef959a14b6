"""ast-grep patterns: compiling one, and finding it in code."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ast_grep_py import SgNode, SgRoot

from hardwon.guards.languages import METAVARIABLE
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import one_line, shorten

_VARIABLE = re.compile(METAVARIABLE)
# Alone in a file, `f(x)` is a declaration in C, and `a.f(x)` a conversion in Go. Inside a function both are calls.
_CALL_CONTEXT = {"c": "void f() {{ {}; }}", "cpp": "void f() {{ {}; }}", "go": "func f() {{ {} }}"}
_SURROUNDINGS = (
    "{}\n", "{};", "<?php {};", "void f() {{ {}; }}", "func f() {{ {} }}", "fn f() {{ {} }}",
    "class A {{ void f() {{ {}; }} }}", "class A {{ {} }}", "a {{ {} }}",
)  # fmt: skip


def parse(code: str, grammar: str) -> SgNode:
    return SgRoot(code, grammar).root()


@functools.lru_cache(maxsize=4096)
def rule_for(pattern: str, grammar: str) -> Any:
    """The ast-grep rule for a pattern. One that ast-grep refuses, or that is plainly unfinished, raises."""
    if _VARIABLE.fullmatch(pattern):
        raise HardwonError(f"the pattern {pattern} matches everything", fix="Write the code around the variable.")
    rule: Any = {"pattern": pattern}
    if context := _CALL_CONTEXT.get(grammar):
        call = parse(context.format(_example(pattern)), grammar).find(kind="call_expression")
        if call and call.text() == _example(pattern):
            rule = {"pattern": {"context": context.format(pattern), "selector": "call_expression"}}
    try:
        parse("", grammar).find(**rule)
    except RuntimeError:
        cause = f"the pattern {_quoted(pattern)} is not one piece of {grammar} code"
        raise HardwonError(cause, fix="Write a single expression or statement, or use a regex.") from None
    if any(pattern.count(a) != pattern.count(b) for a, b in ("()", "[]", "{}")) and not _brackets_balance(
        pattern, grammar
    ):
        raise HardwonError(f"the pattern {_quoted(pattern)} has a bracket without its partner")
    return rule


def why_doubtful(pattern: str, grammar: str) -> str:
    """Why a pattern that ast-grep accepts may still never match; empty if it finds its own example."""
    rule = rule_for(pattern, grammar)
    if any(root.find(**rule) for root in _clean_parses(pattern, grammar)):
        return ""
    return f"the pattern {_quoted(pattern)} is not whole {grammar} code, and may never match"


def find(code: str, grammar: str, patterns: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """Each match's pattern, first line and last line (from 1). The tree is walked once for them all."""
    rules = {pattern: rule_for(pattern, grammar) for pattern in patterns}
    for node in parse(code, grammar).find_all(any=list(rules.values())):
        span = node.range()
        for pattern, rule in rules.items():
            if len(rules) == 1 or node.matches(**rule):
                yield pattern, span.start.line + 1, span.end.line + 1


def _example(pattern: str) -> str:
    return _VARIABLE.sub("x", pattern)


def _clean_parses(pattern: str, grammar: str) -> Iterator[SgNode]:
    for example in (_example(pattern), _example(re.sub(r"\$\$\$\w*", "", pattern))):
        for surrounding in _SURROUNDINGS:
            root = parse(surrounding.format(example), grammar)
            if not root.find(kind="ERROR"):
                yield root


def _brackets_balance(pattern: str, grammar: str) -> bool:
    """Whether an odd bracket is inside a string. The parser inserts an empty token for a missing one."""
    return any(not _has_missing_bracket(root) for root in _clean_parses(pattern, grammar))


def _has_missing_bracket(root: SgNode) -> bool:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.kind() in (")", "]", "}") and not node.text():
            return True
        pending += node.children()
    return False


def _quoted(pattern: str) -> str:
    return f"`{shorten(one_line(pattern), 80)}`"
