"""The one place that runs git."""

import os
import re
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NoReturn

from hardwon.workspace.errors import HardwonError
from hardwon.workspace.processes import NO_CONSOLE, find_program

# Settings that would change what is printed, or start another program while reading.
_SAFE_SETTINGS = (
    "color.ui=false",
    "core.quotePath=false",
    "core.fsmonitor=false",
    "diff.noprefix=false",
    "diff.mnemonicPrefix=false",
    "diff.relative=false",
    "i18n.logOutputEncoding=UTF-8",
    "log.showSignature=false",
    "log.follow=false",
)
# Inside a git hook these point at the hook's repository, whichever folder git is run in.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
DIFF_FLAGS = ("--no-ext-diff", "--no-textconv", "--no-color")


class GitError(HardwonError):
    """git is missing, or it refused."""


class OwnershipError(GitError):
    """git's `safe.directory` refusal, which is common in containers and CI."""


def partial_clone_error() -> GitError:
    return GitError(
        "this is a partial clone that lacks the earlier versions of files, and hardwon fetches nothing",
        fix="`git fetch --refetch --no-filter` gets them.",
    )


def _not_installed() -> NoReturn:
    raise GitError("git is not installed", fix="Install it, and put it on PATH.")


class Git:
    """git in one folder. Paths are literal, and no remote is contacted unless a call asks for it."""

    def __init__(self, root: Path, note: Callable[[str], None] = lambda message: None) -> None:
        self.root, self._note = root, note

    def run_bytes(
        self,
        *args: str,
        stdin: bytes = b"",
        ok: Sequence[int] = (0,),
        network: bool = False,
        timeout: float | None = None,
        env: Mapping[str, str] | None = None,
    ) -> bytes:
        """git's output. An exit status outside `ok` raises `GitError`."""
        settings = _SAFE_SETTINGS if network else (*_SAFE_SETTINGS, "protocol.allow=never")
        variables = {name: value for name, value in os.environ.items() if name not in _INHERITED}
        variables |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1", "LC_ALL": "C"}
        if not network:
            variables |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
        try:
            done = subprocess.run(
                [self._program or _not_installed(), *(part for setting in settings for part in ("-c", setting)), *args],
                cwd=self.root,
                env=variables | dict(env or {}),
                input=stdin,
                capture_output=True,
                timeout=timeout,
                check=False,
                creationflags=NO_CONSOLE,
            )
        except FileNotFoundError as error:
            raise GitError(f"git cannot be started in {self.root}") from error
        except subprocess.TimeoutExpired as error:
            raise GitError(f"git {args[0]} gave no answer in {timeout:g} s") from error
        if done.returncode not in ok:
            message = (done.stderr or done.stdout).decode(errors="replace").strip().removeprefix("fatal: ")
            raise self._failure(args[0], message)
        return done.stdout

    def _failure(self, command: str, message: str) -> GitError:
        if re.search(r"dubious ownership|unsafe repository", message):
            import shlex

            remedy = shlex.join(["git", "config", "--global", "--add", "safe.directory", self.root.as_posix()])
            cause = f"git refuses to work in {self.root}, which another user owns"
            return OwnershipError(cause, fix=f"If you trust it, run `{remedy}`.")
        if re.search(r"lazy fetching disabled|promisor remote", message):
            return partial_clone_error()
        return GitError(f"git {command} failed: {message}")

    @cached_property
    def _program(self) -> str | None:
        return find_program("git")

    def run(self, *args: str, stdin: str = "", ok: Sequence[int] = (0,)) -> str:
        return self.run_bytes(*args, stdin=os.fsencode(stdin), ok=ok).decode(errors="replace")

    def paths(self, *args: str) -> list[str]:
        """The output of a command that was given `-z`."""
        return [os.fsdecode(path) for path in self.run_bytes(*args).split(b"\0") if path]

    @cached_property
    def available(self) -> bool:
        """Whether this is a git repository that git will work in. If git refuses to, a note says why."""
        if self.refusal:
            self._note(str(self.refusal))
        return self._trial is None

    @property
    def refusal(self) -> OwnershipError | None:
        return self._trial if isinstance(self._trial, OwnershipError) else None

    @cached_property
    def _trial(self) -> GitError | None:
        """What keeps git from working here, if anything does."""
        if not os.path.exists(self.root / ".git"):
            return GitError("there is no repository")
        try:
            self.run("rev-parse", "--git-dir")
        except GitError as error:
            return error
        return None

    @cached_property
    def folder(self) -> Path:
        """git's own folder for this work tree."""
        if (self.root / ".git").is_dir():
            return self.root / ".git"
        return Path(os.fsdecode(self.run_bytes("rev-parse", "--absolute-git-dir").rstrip(b"\n")))

    def require(self, purpose: str) -> None:
        if self.refusal:
            raise self.refusal
        if not self.available:
            raise GitError(f"{purpose} needs a git repository, and {self.root} is not one")

    def resolve(self, revision: str) -> str | None:
        """The full id of a commit, or None if there is no such commit."""
        if not self.available or "\0" in revision:
            return None
        request = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        return self.run(*request, ok=(0, 1, 128)).strip() or None

    def is_shallow(self) -> bool:
        return self.run("rev-parse", "--is-shallow-repository").strip() == "true"

    def is_partial(self) -> bool:
        """Whether it was cloned with a filter, such as `blob:none`, and still lacks objects."""
        if not self.run("config", "--get-regexp", r"^remote\..*\.partialclonefilter$", ok=(0, 1)):
            return False
        # The filter stays set after a full fetch, so the latest commits are asked what they lack.
        listed = self.run("rev-list", "--objects", "--missing=print", "--max-count=200", "HEAD", "--", ok=(0, 128))
        return "\n?" in listed

    def files(self) -> list[str]:
        """What git tracks, and what it would: every file that is not ignored."""
        return list(dict.fromkeys(self.paths("ls-files", "-z", "-co", "--exclude-standard")))

    def untracked(self) -> list[str]:
        return self.paths("ls-files", "-z", "--others", "--exclude-standard")

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those of `paths` that git ignores and does not track, whether or not they exist."""
        request = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
        literal = {"GIT_LITERAL_PATHSPECS": "0"}  # this command refuses the setting, and `./` does as well
        answer = self.run_bytes("check-ignore", "-z", "--stdin", stdin=request, ok=(0, 1), env=literal)
        return {os.fsdecode(path).removeprefix("./") for path in answer.split(b"\0") if path}

    def blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        """The contents of many objects (ids, or `REV:path`) from one process. Missing ones are left out."""
        wanted = [name for name in dict.fromkeys(names) if "\n" not in name]
        request = os.fsencode("".join(f"{name}\n" for name in wanted))
        found: dict[str, bytes] = {}
        output = self.run_bytes("cat-file", "--batch", stdin=request, ok=(0, 128)) if wanted else b""
        position = 0
        for name in wanted:
            end = output.find(b"\n", position)
            if end < 0:
                break
            size, position = output[position:end].rpartition(b" ")[2], end + 1
            if size.isdigit():
                found[name] = output[position : position + int(size)]
                position += int(size) + 1
        return found

    def holds(self, path: str) -> bool:
        """Whether the file is committed exactly as it is on disk, so that git can bring it back."""
        if self.resolve("HEAD") is None:
            return False
        committed = self.run("rev-parse", "--verify", "--quiet", f"HEAD:{path}", ok=(0, 1, 128))
        return bool(committed) and committed == self.run("hash-object", "--", path, ok=(0, 128))

    def diff(self, revision: str = "", *flags: str) -> str:
        """The patch from `revision` (HEAD by default) to the work tree, or that of a range `A..B`."""
        self.require("a diff")
        if not revision and self.resolve("HEAD") is None:
            revision = self.empty_tree()
        else:
            for end in filter(None, revision.replace("...", "..").split("..")):
                self.commit_named(end)
        return self.run("diff", *DIFF_FLAGS, *flags, "--end-of-options", revision or "HEAD", "--")

    def commit_named(self, revision: str) -> str:
        """As `resolve`, for a revision that has to exist."""
        if commit := self.resolve(revision):
            return commit
        raise GitError(f"{revision} is not a commit in this repository")

    def empty_tree(self) -> str:
        """What a first commit is compared with."""
        return self.run("hash-object", "-t", "tree", "--stdin").strip()
