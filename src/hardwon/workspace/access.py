"""Which files of a work tree may be read or written.

A clone chooses its links and a tool call chooses its paths, so being inside the work tree is not enough. Every reader
and writer comes through `Workspace.locate`, which asks here. git is started only for a link or a file of credentials.
"""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hardwon.workspace.git import Git
    from hardwon.workspace.workspace import Workspace

_MARKDOWN = (".md", ".mdx", ".mdc", ".markdown", ".cursorrules", ".windsurfrules", ".clinerules")
_SAME_FORMAT = {".yml": ".yaml", ".jsonc": ".json"}
_KNOWN_BY_NAME = ("", ".json", ".jsonl", ".toml", ".yaml")  # in these formats, only the name says what a file is for
_CREDENTIAL_NAMES = (
    ".env", ".npmrc", ".pypirc", ".netrc", ".pgpass", ".htpasswd", ".git-credentials", ".dev.vars", "id_rsa",
    "id_ed25519", "id_ecdsa", "credentials", "secrets", "kubeconfig",
)  # fmt: skip
_CREDENTIAL_SUFFIXES = (".env", ".pem", ".key", ".p12", ".pfx", ".jks", ".tfvars", ".tfstate")
_FRESH_SECONDS = 2  # for how long git's answer on what it ignores is reused


def is_inside(root: Path, real: str) -> bool:
    """Whether a resolved path is in the work tree and out of `.git`, which Windows also opens as `.git.`."""
    top, whole = os.path.normcase(os.path.join(root, "")), os.path.normcase(real + os.sep)
    return whole.startswith(top) and all(
        part.rstrip(". ") != ".git" for part in whole[len(top) :].lower().split(os.sep)
    )


def holds_credentials(path: str) -> bool:
    """Whether files of this name usually do."""
    name = os.path.basename(path).lower()
    return name.startswith(_CREDENTIAL_NAMES) or name.endswith(_CREDENTIAL_SUFFIXES)


class Access:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._answers: dict[tuple[str, str], bool] = {}
        self._asked_at = 0.0

    def refusal(self, path: str) -> str:
        """Why `path` may not be used, or "" if it may."""
        root = self._workspace.root
        named = os.path.join(root, path)
        try:
            real = os.path.realpath(named)
        except ValueError:
            real = ""
        if not is_inside(root, real):
            return "leads outside the repository"
        if real != os.path.normpath(named) and (refusal := self._link_refusal(named, real)):
            return refusal
        if holds_credentials(real) and _format(real) != ".md" and os.path.isfile(real) and self._is_ignored(real):
            return "is ignored by git and may hold credentials, so it is not read"
        return ""

    def _link_refusal(self, named: str, real: str) -> str:
        target = Path(real).relative_to(self._workspace.root).as_posix()
        if not os.path.isdir(real) and not _is_same_kind(named, real):
            return f"is a link to {target}, which is another kind of file"
        # A link that git does not track is the user's own, and may lead to lessons that they keep out of git.
        if self._is_ignored(real) and any(map(self._is_tracked, _links_on(named, set()))):
            return f"leads by a committed link to {target}, which git ignores"
        return ""

    def _is_ignored(self, real: str) -> bool:
        """Its neighbours are asked about with it, since a linked folder may hold thousands of lessons."""
        if time.monotonic() - self._asked_at > _FRESH_SECONDS:
            self._answers, self._asked_at = {}, time.monotonic()
        if ("ignored", real) not in self._answers:
            folder = os.path.dirname(real)
            git = self._git_at(folder)
            files = {real, *(entry.path for entry in _entries(folder))}
            names = {os.path.relpath(file, git.root): file for file in files} if git else {}
            ignored = git.ignored(names) if git else set()
            self._answers |= {("ignored", file): name in ignored for name, file in names.items()}
        return self._answers.get(("ignored", real), False)

    def _is_tracked(self, link: str) -> bool:
        if ("tracked", link) not in self._answers:
            git = self._git_at(os.path.dirname(link))
            self._answers["tracked", link] = bool(git and git.run("ls-files", "--", os.path.relpath(link, git.root)))
        return self._answers["tracked", link]

    def _git_at(self, folder: str) -> "Git | None":
        """git in the work tree or submodule that holds `folder`. Where it refuses to answer, this raises."""
        from hardwon.workspace.git import Git

        root = self._workspace.root
        above = (each for each in (Path(folder), *Path(folder).parents) if each.is_relative_to(root))
        top = next((each for each in above if os.path.exists(each / ".git")), root)
        git = self._workspace.git if top == root else Git(top)
        if git.refusal:
            raise git.refusal
        return git if git.available else None


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []


def _format(path: str) -> str:
    name = os.path.basename(path).lower()
    suffix = os.path.splitext(name)[1]
    return ".md" if name.endswith(_MARKDOWN) else _SAME_FORMAT.get(suffix, suffix)


def _is_same_kind(link: str, target: str) -> bool:
    """`CLAUDE.md` may lead to `AGENTS.md`, and `.mcp.json` to `.cursor/mcp.json`, but not to `package.json`."""
    stem = Path(link).stem.lstrip(".").lower()
    is_named_alike = _format(link) not in _KNOWN_BY_NAME or stem in os.path.basename(target).lower()
    return _format(link) == _format(target) and is_named_alike


def _links_on(path: str, seen: set[str]) -> Iterator[str]:
    """Every link that is followed on the way to `path`."""
    for place in (Path(path), *Path(path).parents):
        link = os.path.join(os.path.realpath(place.parent), place.name)
        if link not in seen and os.path.islink(link):
            seen.add(link)
            yield link
            yield from _links_on(os.path.join(os.path.dirname(link), os.readlink(link)), seen)
