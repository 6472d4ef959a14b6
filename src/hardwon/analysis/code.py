"""Code as tokens, so that it compares equal whatever its layout, quotes and comments. No parser: a fragment will do.

The edit hook imports this.
"""

import re
import zlib
from collections.abc import Iterator, Sequence
from typing import Literal

Syntax = Literal["python", "slash", "commands", "other"]
Trigram = tuple[str, str, str]

# "commands" are languages in which a bare word is a command or a value, and not a variable.
_SYNTAXES: dict[Syntax, str] = {
    "python": "py pyi python python3 rb ruby rake ex exs elixir r pl perl jl",
    "slash": "js jsx mjs cjs javascript ts tsx mts cts typescript vue svelte go golang rs rust java kt kts kotlin "
    "scala swift c h cc cpp cxx hpp c++ cs csharp php dart zig sol groovy gradle",
    "commands": "sh bash zsh bats fish shell ps1 powershell yml yaml toml ini cfg conf env dockerfile makefile make mk "
    "justfile sql tf hcl nix css scss html xml json jsonc",
}
_SYNTAX_OF = {name: syntax for syntax, names in _SYNTAXES.items() for name in names.split()}
_STRING = r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
_DOCSTRING = r"(?:\A|(?<=:\n))\s*r?(?:\"{3}[\s\S]*?\"{3}|'{3}[\s\S]*?'{3})"
_WHOLE_LINE = r"^[ \t]*(?://|#(?![\w\[!])|(?:\{\{-? ?)?/\*|\*(?: |/|$)|-- |<!--).*"
_COMMENTS: dict[Syntax, str] = {
    "python": rf"{_DOCSTRING}|{_STRING}|#(?!\{{).*|^[ \t]*//.*",
    "slash": rf"{_STRING}|(?<!\S)/\*[\s\S]*?\*/|(?<![:\\])//.*|{_WHOLE_LINE}",
    "commands": rf"{_STRING}|(?<!\S)(?:#|//)(?: .*|$)|(?<!\S)/\* [\s\S]*?\*/|{_WHOLE_LINE}",
    "other": rf"{_STRING}|(?<!\S)(?:#|//) .*|{_WHOLE_LINE}",
}
_TEMPLATE_COMMENT = (  # of Go, Jinja, ERB and Handlebars, which write files of any syntax
    r"(?s)\{\{-? ?/\*.{0,5000}?\*/ ?-?\}\}|(?<!\$)\{#-?\s.{0,5000}?#\}|<%#.{0,5000}?%>|\{\{!(?:--| ).{0,5000}?\}\}"
)
_CLASS_LIST = r"""\b(class(?:Name)?=["'])((?:[^\s"'{}]+ +){2,}[^\s"'{}]+)(?=["'])"""
_TOKEN = r"\w+|[=!<>]=+|&&|\|\||[=-]>|::|\?\?|[^\s\w,;\\]"
_SAME_QUOTES = str.maketrans("'`", '""')

KEYWORDS = frozenset(
    "and as assert async await break case catch class const continue def default defer del do done elif else end enum "  # noqa: SIM905
    "esac except export extends false False fi final finally fn for from func function go if impl import in instanceof "
    "interface is lambda let local loop match mut new nil None not null of or pass private pub public raise range "
    "return self static struct switch then this throw true True try type typeof undefined unless use val var void "
    "while with yield".split()
)


def syntax_named(language: str) -> Syntax:
    """For a language's name or extension, as on a Markdown fence."""
    return _SYNTAX_OF.get(language.lower(), "other")


def syntax_of(path: str) -> Syntax:
    return syntax_named(extension_of(path))


def extension_of(path: str) -> str:
    """A template's is that of the file that it makes, and a name such as `Dockerfile` is its own."""
    return path.rpartition("/")[2].lower().removesuffix(".tmpl").removesuffix(".j2").rpartition(".")[2]


def tokens_by_line(text: str, syntax: Syntax) -> list[list[str]]:
    """Words and operators. Commas and semicolons are left out, since formatters add and remove them."""
    if "{{" in text or "{#" in text or "<%#" in text:
        text = re.sub(_TEMPLATE_COMMENT, lambda found: "\n" * found[0].count("\n"), text)
    code = re.sub(_COMMENTS[syntax], lambda found: found[1] or "\n" * found[0].count("\n"), text, flags=re.MULTILINE)
    if "class=" in code or "className=" in code:
        code = re.sub(_CLASS_LIST, _as_one_token, code)
    if "=>" in code:  # formatters also disagree on `(row) =>` and `row =>`
        code = re.sub(r"\((\w+)\) ?=>", r" \1 =>", code)
    return list(map(re.compile(_TOKEN).findall, code.translate(_SAME_QUOTES).split("\n")))


def _as_one_token(found: re.Match[str]) -> str:
    """Any two elements share many utility classes, so only the very same list is a match, in any order."""
    return found[1] + str(zlib.crc32(" ".join(sorted(found[2].split())).encode(errors="replace")))


def code_tokens(text: str, syntax: Syntax) -> list[str]:
    return [token for line in tokens_by_line(text, syntax) for token in line]


def trigrams(tokens: Sequence[str]) -> Iterator[Trigram]:
    return zip(tokens, tokens[1:], tokens[2:], strict=False)


def is_name(token: str) -> bool:
    return token.isidentifier() and token not in KEYWORDS


def is_compound(name: str) -> bool:
    """Whether a name has several words, as `flush_queue` and `flushQueue` do. Such a name seldom occurs by chance."""
    inner = name.strip("_")[1:]
    return len(name) > 4 and name.isidentifier() and ("_" in inner or not (inner.islower() or inner.isupper()))
