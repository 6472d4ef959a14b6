"""A sparse, shallow checkout of a repository that is not trusted to run anything."""

import os
import re
from pathlib import Path

from hardwon.documents.usual_places import C31_FOLDER, MARKDOWN, SHARED_FOLDER
from hardwon.libraries.reading import folder_named_in
from hardwon.workspace.git import Git, GitError
from hardwon.workspace.settings import FILES

_TIMEOUT_SECONDS = 300
_SETTINGS = (*FILES, ".compound-engineering/config.yaml")
_SUFFIXES = [re.sub(r"\w", lambda letter: f"[{letter[0]}{letter[0].upper()}]", suffix) for suffix in MARKDOWN]
_SYMLINK_MODE = "120000 "
# No link is made and no hook runs. The attributes outrank the library's own, so that no filter runs either.
_CONFIG = ("core.symlinks=false", f"core.hooksPath={os.devnull}", "core.sparseCheckout=true", "gc.auto=0")
_ATTRIBUTES = "* -filter -text -ident !working-tree-encoding\n"
_STALL_TIMEOUT = {"GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": "30"}
_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS": "false",
    "SSH_ASKPASS_REQUIRE": "force",
}


class Remote:
    """A repository at a URL that `require_safe_address` has passed. With `prompts`, git may ask for a password."""

    def __init__(self, url: str, *, prompts: bool) -> None:
        self._url = url
        defaults = _STALL_TIMEOUT if prompts else _STALL_TIMEOUT | _NO_PROMPTS
        self._env = {name: os.environ.get(name, value) for name, value in defaults.items()}

    def head(self, cwd: Path) -> str:
        """Its default branch's commit; empty if it has none yet."""
        listed = self._run(cwd, "ls-remote", "--", self._url, "HEAD").decode(errors="replace")
        return next((line.partition("\t")[0] for line in listed.split("\n") if line.endswith("\tHEAD")), "")

    def check_out(self, root: Path) -> tuple[str, str]:
        """Put its settings and lessons in the new folder `root`. Returns the commit, and the folder that it names."""
        self._clone(root)
        commit = Git(root).resolve("HEAD")
        if commit is None:
            return "", ""
        (root / ".git" / "info").mkdir(exist_ok=True)
        (root / ".git" / "info" / "attributes").write_text(_ATTRIBUTES)
        self._check_out_folders(root, [SHARED_FOLDER, C31_FOLDER])
        folder = folder_named_in(root)
        if folder not in ("", SHARED_FOLDER, C31_FOLDER):
            self._check_out_folders(root, [SHARED_FOLDER, C31_FOLDER, folder])
        for entry in Git(root).paths("ls-files", "--stage", "-z"):
            if entry.startswith(_SYMLINK_MODE):  # checked out as a file that holds the link's target
                (root / entry.partition("\t")[2]).unlink(missing_ok=True)
        return commit, folder

    def _clone(self, root: Path) -> None:
        flags = ["--quiet", "--no-checkout", "--no-tags", "--single-branch", "--no-recurse-submodules", "--template="]
        flags += [f"--config={setting}" for setting in _CONFIG]
        try:
            self._run(root.parent, "clone", *flags, "--depth=1", "--filter=blob:none", "--", self._url, root.name)
        except GitError as error:
            if "dumb http" not in error.cause:  # a plain file server can only hand over everything
                raise
            self._run(root.parent, "clone", *flags, "--", self._url, root.name)

    def _check_out_folders(self, root: Path, folders: list[str]) -> None:
        escaped = ["" if folder == "." else "/" + re.sub(r"([\\*?\[])", r"\\\1", folder) for folder in folders]
        patterns = [f"/{name}" for name in _SETTINGS]
        patterns += [f"{folder}/**/*{suffix}" for folder in escaped for suffix in _SUFFIXES]
        (root / ".git" / "info" / "sparse-checkout").write_bytes(os.fsencode("\n".join(patterns) + "\n"))
        self._run(root, "read-tree", "--no-recurse-submodules", "--reset", "-u", "HEAD")

    def _run(self, cwd: Path, *args: str) -> bytes:
        # Should the cache lie inside a repository, that one's configuration is not to steer the transport.
        env = self._env | {"GIT_CEILING_DIRECTORIES": str(cwd.parent)}
        return Git(cwd).run_bytes(*args, network=True, timeout=_TIMEOUT_SECONDS, env=env)


def needs_prompt(failure: str) -> bool:
    """Whether git failed for want of an answer to a prompt."""
    return bool(re.search("terminal prompts disabled|Permission denied \\(|Host key verification failed", failure))
