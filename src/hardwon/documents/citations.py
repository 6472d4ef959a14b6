"""The files and code symbols that a document names, judged by their shape alone."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from hardwon.documents.document import Document

_SPAN = re.compile(r"(?<!`)(`{1,2})(?!`)([^\n]{1,300}?)\1(?!`)")
_PATH = re.compile(
    r"(?<![\w/.:@~$}>*\\-])((?:\.{1,2}/)*(?:[\w.@\[\]+-]{1,100}/){0,20}[\w.@\[\]+-]{0,100}\w/?)(?![\w/*<{$-])"
)
_EXTENSION = re.compile(
    r"\.(?:pyi?|[cm]?[jt]sx?|vue|svelte|astro|go|rs|rb|erb|rake|java|kts?|scala|swift|[ch]|cc|[ch]pp|cs|php|exs?"
    r"|dart|lua|sh|bash|zsh|ps1|sql|proto|graphql|tf|nix|ya?ml|toml|jsonc?|json5|ini|cfg|conf|xml|html|s?css|mdx?"
    r"|rst|txt|lock|tmpl|gradle)$"
)
_SYMBOL = re.compile(r"[A-Za-z_$][\w$]*(?:(?:\.|::|#)[A-Za-z_$][\w$]*)*[!?]?(?=\(.*\)$|$)")
_CODE_SHAPED = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]|[^\W_]_|_[^\W_]|\w(?:\.|::|#)\w")


class Citation(NamedTuple):
    """A path without its line suffix, or a symbol without its arguments, on a `line` counted from 1."""

    kind: Literal["path", "symbol"]
    text: str
    line: int


def citations(document: Document) -> list[Citation]:
    """Paths anywhere in a document, and symbols in its code spans."""
    found: list[Citation] = []
    for number, line in enumerate(document.front.lines, 1):
        if "/" in line or "." in line[:-1]:
            found += [Citation("path", path, number) for path in paths_in(line)]
        if "`" in line and number - 1 not in document.outline.code_lines:
            found += [Citation("symbol", symbol, number) for symbol in symbols_in(line)]
    return found


def paths_in(text: str) -> Iterator[str]:
    """What has a known extension, or has folders and stands in a code span."""
    for word in [each for each in text.split() if "/" in each or ("." in each and "." in each[:-1])]:
        if "://" not in word and len(word) < 400:
            for match in _PATH.finditer(word.replace("](", " ").lstrip("[")):
                path = match[1]
                if (_EXTENSION.search(path) and path[0].isascii()) or ("/" in path and f"`{path}" in word):
                    yield path


def symbols_in(text: str) -> Iterator[str]:
    for span in _SPAN.finditer(text):
        code = span[2].strip()
        symbol = _SYMBOL.match(code)
        if symbol and not _EXTENSION.search(code) and (code.endswith(")") or _CODE_SHAPED.search(symbol[0])):
            yield symbol[0]
