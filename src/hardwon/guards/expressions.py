"""The expressions that a fix took out, each as a pattern in which any variable will do: `$X in (b"-", "-")`."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from hardwon.guards import patterns
from hardwon.guards.calls import PatternFix, replaced_lines
from hardwon.workspace.text import one_line, shorten

# As the grammars name an operator with its operands, and indexing.
_EXPRESSION = re.compile(
    r"(?:comparison|boolean|binary|equality|relational|infix|subscript|index)(?:_operator|_expression)?"
)
_LITERAL = re.compile(r"string|integer|float|number|_literal$|^(?:none|null|nil|true|false|undefined|regex)$")
_EVERYDAY = {"0", "1", "2", '""', "''"}  # `$X + 1` is no mistake anywhere else
_VARIABLES = ("identifier", "simple_identifier", "variable_name")
_KEPT_FIELDS = ("function", "attribute", "method", "name", "constructor")  # what is called, or looked up
_MAX_CHARACTERS = 100
_MAX_REPLACED_LINES = 6
_LETTERS = "XYZABC"


def expression_fixes(before: str, after: str, grammar: str) -> Iterator[PatternFix]:
    """Only the smallest that went, and only one with a literal in it: `$X < $Y` is right far more often than wrong."""
    new_lines = after.split("\n")
    places = [each for each in replaced_lines(before, after) if 0 < each[1] - each[0] <= _MAX_REPLACED_LINES]
    root = patterns.parse(before, grammar) if places else None
    for first, last, new_first, new_last in places:
        remedy = one_line(" ".join(new_lines[new_first:new_last]))
        for node in _smallest_removed(root, first, last, remedy) if root and remedy else ():
            if pattern := _pattern(node):
                old = one_line(node.text())
                advice = f"Do not write `{old}`: its fix was `{shorten(remedy, _MAX_CHARACTERS)}`"
                yield PatternFix(pattern, old, remedy, f"the fix took out {old}", advice)


def _smallest_removed(node: SgNode, first: int, last: int, remedy: str) -> list[SgNode]:
    span = node.range()
    if span.end.line < first or span.start.line >= last:
        return []
    inner = [each for child in node.children() for each in _smallest_removed(child, first, last, remedy)]
    if inner or not _EXPRESSION.fullmatch(node.kind()) or span.start.line < first or span.end.line >= last:
        return inner
    return [] if "".join(node.text().split()) in remedy.replace(" ", "") else [node]


def _pattern(expression: SgNode) -> str:
    """Empty if the expression is too long or too plain to be one."""
    leaves = list(_leaves(expression))
    variables = [each for each in leaves if _is_variable(each)]
    names = list(dict.fromkeys(each.text() for each in variables))
    literals = {each.text() for each in leaves if _LITERAL.search(each.kind())}
    has_name = sum("identifier" in each.kind() for each in leaves) > len(variables)
    if (
        not (literals if has_name else literals - _EVERYDAY)
        or len(expression.text()) > _MAX_CHARACTERS
        or len(names) > len(_LETTERS)
    ):
        return ""
    edits = [each.replace(f"${_LETTERS[names.index(each.text())]}") for each in variables]
    return one_line(expression.commit_edits(edits))


def _leaves(node: SgNode) -> Iterator[SgNode]:
    if node.is_leaf() or node.kind() in _VARIABLES or _LITERAL.search(node.kind()):
        yield node
    else:
        yield from (leaf for child in node.children() for leaf in _leaves(child))


def _is_variable(node: SgNode) -> bool:
    parent = node.parent()
    if node.kind() not in _VARIABLES or parent is None or node.text()[0].isupper():
        return False
    return all(field is None or field.range() != node.range() for field in map(parent.field, _KEPT_FIELDS))
