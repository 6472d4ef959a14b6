"""The languages that ast-grep can parse. It panics on any other name, so only these may reach it."""

import posixpath

METAVARIABLE = r"\${1,3}[A-Z_][A-Z\d_]*|\$\$\$"  # `$X` and `$$$` in a pattern, in any language
EXTENSIONS = {
    "bash": ("sh", "bash", "zsh", "bats"),
    "c": ("c", "h"),
    "cpp": ("cpp", "cc", "cxx", "hpp", "hh", "h"),
    "csharp": ("cs",),
    "css": ("css", "scss"),
    "dart": ("dart",),
    "elixir": ("ex", "exs"),
    "go": ("go",),
    "haskell": ("hs",),
    "hcl": ("tf", "hcl", "tfvars"),
    "html": ("html", "htm"),
    "java": ("java",),
    "javascript": ("js", "jsx", "mjs", "cjs"),
    "json": ("json",),
    "kotlin": ("kt", "kts"),
    "lua": ("lua",),
    "nix": ("nix",),
    "php": ("php",),
    "python": ("py", "pyi"),
    "ruby": ("rb", "rake", "gemspec"),
    "rust": ("rs",),
    "scala": ("scala", "sc"),
    "solidity": ("sol",),
    "swift": ("swift",),
    "typescript": ("ts", "tsx", "mts", "cts"),
    "tsx": ("tsx", "ts"),
    "yaml": ("yaml", "yml"),
    "zig": ("zig",),
}
_BY_EXTENSION = {extension: name for name, extensions in reversed(EXTENSIONS.items()) for extension in extensions}
_OTHER_NAMES = {"c++": "cpp", "c#": "csharp", "golang": "go", "shell": "bash", "terraform": "hcl"}


def language_named(name: str) -> str:
    """The language that `Python`, `ts` or `C++` means; empty if there is none."""
    name = name.lower()
    return name if name in EXTENSIONS else _OTHER_NAMES.get(name) or _BY_EXTENSION.get(name, "")


def extension_of(path: str) -> str:
    return posixpath.splitext(path)[1][1:].lower()


def language_of(path: str) -> str:
    return _BY_EXTENSION.get(extension_of(path), "")


def grammar_for(language: str, path: str) -> str:
    """TypeScript has two grammars, and each garbles some files of the other."""
    if language in ("typescript", "tsx"):
        return "tsx" if extension_of(path) in ("tsx", "jsx", "js") else "typescript"
    return language
