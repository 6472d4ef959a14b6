"""The names that source code defines, recognised line by line so that a diff is enough."""

import posixpath
import re
from collections.abc import Iterator, Sequence

NOT_SOURCE = (
    ".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc", ".org",
    ".lock", ".lockb", "-lock.json", "-lock.yaml", ".sum", ".map", ".min.js", ".snap", ".patch", ".diff",
    ".csv", ".tsv", ".jsonl", ".log", ".ipynb", ".po",
    ".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".woff", ".woff2", ".ttf", ".mp4", ".zip", ".gz",
)  # fmt: skip
_DATA = (".json", ".jsonc", ".json5", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".conf", ".xml", ".plist", ".html")
_NAME = r"([A-Za-z_$][\w$]*)"
_MODIFIERS = (
    r"(?:(?:export|default|declare|pub(?:\([\w ]+\))?|public|private|protected|internal|fileprivate|open|static"
    r"|final|abstract|sealed|data|async|unsafe|extern|override|readonly|inline|suspend|@\w+) +){0,5}"
)
_KEYWORDS = (
    r"def|defp|defmacro|defmodule|class|module|function\*?|func|fun|fn|sub|interface|protocol|trait|struct|enum|union"
    r"|type|typealias|record|object|namespace|mod|macro_rules!|#define|message|const(?: fn| enum)?|static|let(?: mut)?"
    r"|var|val|local(?: function)?"
)
_CONSTANT = r"([A-Z][A-Z\d]*_[A-Z\d_]+)"
# These stay strings, which `re` compiles on first use: the first takes milliseconds, and the hook seldom needs it.
_IN_CODE = (
    rf"(?m)^[ \t]*(?:{_MODIFIERS}(?:"
    r"(?!(?:static|const|struct|enum|union) (?!fn )[\w *]{1,80}[ *]\w+\()"  # in C, these may begin a return type
    rf"(?:{_KEYWORDS}) +(?:\([^()\n]{{1,80}}\) *|self\.)?{_NAME}(?![\w$]*(?:,| from | as |[^\n]*= require\())"
    rf"|{_NAME} *(?:<[^<>\n]{{1,80}}>)?\([^()\n]{{0,300}}\)(?: *: *[^=;\n]{{1,120}}?)? *\{{ *$"  # a method
    rf"|{_NAME}\??: +(?:&|\[|string\b|number\b|bool|str\b|int\b|float\b|list\b|dict\b|[uif]\d+\b|usize\b|readonly "
    r"|[A-Z][a-z]\w*(?:[<\[;,?]| [|=]|$))"  # a field with its type
    rf"|(?:self\.|this\.|@){_NAME} *(?::[^=\n]{{1,80}})?=(?!=)"  # an attribute
    rf"|{_CONSTANT} *(?::[^=\n]{{1,80}})?[:?]?=(?!=))"
    rf"|(?:public|private|protected|internal|static) [\w<>\[\],.?* ]{{1,120}}? \*?{_NAME} *[(={{;]"  # Java and C#
    rf"|(?i:create (?:or replace )?(?:table|view|function|(?:unique )?index) (?:if not exists )?){_NAME})"
    rf"|^{_NAME} *(?::[^=\n]{{1,80}})?[:?]?=(?!=)"  # a variable at the top level
    rf"|^(?!return|else)[A-Za-z_][\w:<> ]{{1,80}}[ *&]{_NAME}\([^;\n]*$"  # a function in C
)
_SECRET = rf"\b(?:secrets|vars)\.{_CONSTANT}"
_SCHEMA_KEY = rf'(?m)^[ \t]*"?{_NAME}"?:'
_COMMENT = r"\s*(?://|/\*|\* |#(?![\w\[!])|-- |<!--)"
_IMPORTS = ("import ", "from ", "use ", "pub use ", "export {", "export type {")
_MAX_IMPORT_LINES = 60
_VARIABLE_KEYWORDS = ("const", "let", "mut", "var", "val", "local")
_STATEMENTS = ("if", "for", "foreach", "while", "switch", "catch", "using", "lock", "synchronized", "function")


def is_source(path: str) -> bool:
    return not path.lower().endswith(NOT_SOURCE)


def is_comment(line: str) -> bool:
    return bool(re.match(_COMMENT, line))


def is_import(lines: Sequence[str], index: int) -> bool:
    """Whether `lines[index]` is part of an import. In one of several lines, all but the first and last are indented."""
    above = reversed(lines[max(index + 1 - _MAX_IMPORT_LINES, 0) : index + 1])
    opening = next((text for text in above if text[:1].strip() and text[0] not in ")}"), "")
    return opening.startswith(_IMPORTS)


def defined_in(path: str, text: str) -> Iterator[tuple[str, str]]:
    """Each name that `text` defines, with its line. Fields and local variables count too."""
    for match in _definitions(path, text):
        start, end = text.rfind("\n", 0, match.start()) + 1, text.find("\n", match.end())
        yield match[match.lastindex or 0], text[start : end if end >= 0 else None].strip()


def main_symbols(path: str, text: str) -> list[str]:
    """The types, functions, methods and top-level variables that `text` defines: the names that a file is known by."""
    names = (match[match.lastindex or 0] for match in _definitions(path, text) if not _is_inner_variable(match))
    return [name for name in dict.fromkeys(names) if name not in _STATEMENTS]


def _definitions(path: str, text: str) -> Iterator[re.Match[str]]:
    """A key in a configuration file belongs to the tool that reads it, so only a schema defines its keys."""
    name = posixpath.basename(path).lower().removesuffix(".tmpl")
    return re.finditer(_IN_CODE if not name.endswith(_DATA) else _SCHEMA_KEY if "schema" in name else _SECRET, text)


def _is_inner_variable(match: re.Match[str]) -> bool:
    """Whether this is a field or a local variable. Many files have one of the same name."""
    start, end = match.span(match.lastindex or 0)
    before, after = match.string[match.start() : start], match.string[end : match.end()]
    if not before[:1].isspace():
        return False
    return before.rstrip().endswith(_VARIABLE_KEYWORDS) or after.lstrip().startswith(("=", ":", ";", "?"))
