"""Keeping secrets, logins and local paths out of a page that may be published."""

import os
import re
from typing import Any
from urllib.parse import quote

from hardwon.analysis import find_secrets, redact
from hardwon.workspace import Workspace, printable

_FORGES = {"github.com": ("blob", "commit"), "gitlab.com": ("-/blob", "-/commit")}
_REMOTE = re.compile(r"(?:\w+://)?(?:[^/]*@)?(?P<host>[\w.-]+)(?::\d+/|[:/])(?P<project>[\w./~-]+?)(?:\.git)?/?")


class Redactor:
    """Takes out secrets, e-mail addresses, and this machine's paths to the repository and the home folder."""

    def __init__(self, workspace: Workspace) -> None:
        self._allow = workspace.settings.allow
        home = os.path.expanduser("~")
        folders = {home: "~", os.path.realpath(home): "~", str(workspace.root): "."}
        # `/app` or `/root` names nobody, and in a lesson is more likely to mean some container's.
        self._folders = {folder: short for folder, short in folders.items() if len(re.findall(r"[/\\]", folder)) > 1}
        longest_first = sorted(self._folders, key=len, reverse=True)
        self._folder_pattern = re.compile(
            rf"(?<![\w.-])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?![\w-])"
        )
        self._seen: dict[str, str] = {}

    def text(self, text: str) -> str:
        unescaped = text.replace("\\_", "_")  # Markdown drops the backslash, which would put a token together again
        if unescaped != text and len(find_secrets(unescaped, self._allow)) > len(find_secrets(text, self._allow)):
            text = unescaped
        if any(folder in text for folder in self._folders):
            text = self._folder_pattern.sub(lambda match: self._folders[match[0]], text)
        return printable(redact(text, self._allow)[0])

    def data(self, value: Any) -> Any:
        """JSON's values, with every text in them redacted."""
        if isinstance(value, dict):
            return {key: self.data(inner) for key, inner in value.items()}
        if isinstance(value, list | tuple):
            return [self.data(inner) for inner in value]
        if isinstance(value, str) and value not in self._seen:
            self._seen[value] = self.text(value)
        return self._seen[value] if isinstance(value, str) else value


class Origin:
    """The repository's name, and links into it. They are built from parts, so no part of a login can get in.

    A self-hosted forge is not linked: its name may be private, and the form of its links is unknown.
    """

    def __init__(self, workspace: Workspace) -> None:
        git = workspace.git
        url = git.run("config", "--get", "remote.origin.url", ok=(0, 1)).strip() if git.available else ""
        remote = _REMOTE.fullmatch(url)
        is_home = str(workspace.root) == os.path.realpath(os.path.expanduser("~"))
        self.name = remote["project"].rpartition("/")[2] if remote else "home" if is_home else workspace.root.name
        self.commit = git.resolve("HEAD") or ""
        self.files = self.commits = ""
        if remote and (host := remote["host"].lower()) in _FORGES:
            blob, commit = _FORGES[host]
            self.files = f"https://{host}/{remote['project']}/{blob}/HEAD/"
            self.commits = f"https://{host}/{remote['project']}/{commit}/"

    def link_to(self, path: str) -> str:
        return self.files and self.files + quote(path, errors="replace")
