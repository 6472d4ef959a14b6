"""What a file is for, judged by its path."""

import functools
import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal

Kind = Literal["generated", "test", "doc", "dependencies", "migration", "config", "code"]

_TEST_PATH = (
    r"(^|/)(tests?|__tests__|spec|e2e|testdata|fixtures)/|(^|/)(test_[^/]*|tests?\.\w+|conftest\.py)$"
    r"|[._-](tests?|spec)\.\w+$|(?-i:[a-z]Tests?)\.\w+$|\.bats$|(^|/)test-[^/]*\.([cm]?[jt]s|sh|py|c)$"
)
_KINDS: tuple[tuple[Kind, str], ...] = (
    ("generated", r"(^|/)(dist|vendor|node_modules|__snapshots__|\.changeset|\.hardwon)/|[.-]lock(b|\.json|\.yaml)?$"
                  r"|(^|/)go\.sum$|\.(min\.\w+|map|snap|png|jpe?g|gif|ico|pdf)$|release-please"),
    ("test", _TEST_PATH),
    ("doc", r"(^|/)(docs?|plans|todos|sessions|memory)/.*\.(mdx?|rst|txt|adoc)$"
            r"|(^|/)(readme|changelog|changes|history|news|license|contributing|authors|todo)(\.(md|rst|txt))?$"),
    ("dependencies", r"(^|/)(package\.json|cargo\.toml|go\.mod|gemfile|pom\.xml"
                     r"|(requirements|constraints)[^/]*\.txt)$"),
    ("migration", r"(^|/)(migrations?|migrate)/"),
    ("config", r"\.(ya?ml|toml|jsonc?|json5|ini|cfg|conf)$|(^|/)(\.[^/]+|dockerfile|makefile|justfile)$"),
)  # fmt: skip
_GENERIC_FOLDERS = frozenset({"src", "lib", "app", "apps", "packages", "pkg", "internal", "crates", "main", "java"})


@functools.lru_cache(maxsize=65536)
def kind_of(path: str) -> Kind:
    return next((kind for kind, pattern in _KINDS if re.search(pattern, path, re.IGNORECASE)), "code")


def is_test_file(path: str) -> bool:
    """Whether a file holds tests or their data. Unlike `kind_of`, this also counts generated ones."""
    return bool(re.search(_TEST_PATH, path, re.IGNORECASE))


def is_reviewable(path: str) -> bool:
    """Whether a person wrote the file for a machine to follow: it is neither generated nor documentation."""
    return kind_of(path) not in ("generated", "doc")


def substance(files: Iterable[str]) -> list[str]:
    """The files that a change is about: tests and ignore lists only where it has no other, never generated ones."""
    kept = [file for file in files if is_reviewable(file)]
    return [file for file in kept if kind_of(file) != "test" and not re.search(r"(^|/)\.\w*ignore$", file)] or kept


def module_of(files: Iterable[str]) -> str:
    """The area of the code that most of the files are in."""
    areas: Counter[str] = Counter()
    changed = substance(files)
    for file in [file for file in changed if kind_of(file) == "code"] or changed:
        *folders, name = file.split("/")
        specific = [folder for folder in folders if folder not in _GENERIC_FOLDERS]
        areas[specific[-1] if specific else name.lstrip(".").partition(".")[0]] += 1
    return areas.most_common(1)[0][0] if areas else ""


def resolution_of(files: Iterable[str]) -> str:
    """The `resolution_type` that changing these files amounts to."""
    kinds = set(map(kind_of, substance(files)))
    order = {
        "migration": "migration",
        "code": "code_fix",
        "dependencies": "dependency_update",
        "config": "config_change",
        "test": "test_fix",
    }
    return next((name for kind, name in order.items() if kind in kinds), "")
