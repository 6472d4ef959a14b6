"""Where a library is. A repository's settings come from strangers, so only plain forms get as far as git."""

import os
import re
from pathlib import Path

from hardwon.workspace.errors import HardwonError

_SCHEMES = ("https", "http", "ssh", "git", "file")
_NAME = re.compile(r"[^\W_][\w.-]{0,63}")
_HOST = r"(?:\w[\w.-]*|\[[\da-fA-F:.]+\])"
_USER = r"(?:\w[\w.+-]*@)?"
_MAX_USER_LENGTH = 30  # a longer user name is taken for an access token


def is_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def require_name(name: str) -> None:
    if not is_name(name):
        fix = "Use up to 64 letters, digits, dots, hyphens and underscores."
        raise HardwonError(f"{without_credentials(name)!r} cannot name a library", fix=fix)


def is_path(given: str) -> bool:
    """As git decides it: a colon before any slash makes a URL, unless it follows a drive letter."""
    head, colon, _ = given.partition(":")
    return not colon or "/" in head or (os.name == "nt" and len(head) == 1)


def address_of(root: Path, given: str) -> str:
    """What acceptance is tied to: a URL as it is written, or the folder that a path really leads to."""
    if is_path(given) and "\0" not in given:
        return os.path.realpath(os.path.join(root, os.path.expanduser(given)))
    return given


def require_safe_address(given: str) -> None:
    """Refuse what git could take for an option or a program, and what holds a credential."""
    shown = without_credentials(given)
    if shown != given:
        fix = "Give it without, and let git's credential helper or an SSH key sign in."
        raise HardwonError(f"{shown} holds a credential, and settings are shared", fix=fix)
    if not given.strip() or given[0] == "-" or not given.isprintable() or not (is_path(given) or _is_url(given)):
        fix = f"Give a folder, user@host:path, or a URL that starts with one of {', '.join(_SCHEMES)}."
        raise HardwonError(f"{given!r} is not a library's address", fix=fix)


def _is_url(given: str) -> bool:
    scheme, marked, rest = given.partition("://")
    if not marked:
        return bool(re.fullmatch(rf"{_USER}{_HOST}:(?![-:])\S+", given))
    if scheme == "file":
        return rest.startswith("/")
    return scheme in _SCHEMES and bool(re.fullmatch(rf"{_USER}{_HOST}(?::\d+)?(?:/(?!-)\S*)?", rest))


def without_credentials(given: str) -> str:
    """`given`, fit to be printed: a password, a token for a user and a query become `***`."""
    from hardwon.analysis.secrets import find_secrets

    if is_path(given):
        return given
    if login := re.match(r"(\w+://)?([^/]*|[^/:]*:(?!\d+/|/).*)@", given):
        user = login[2]
        if ":" in user or len(user) > _MAX_USER_LENGTH or any(each.is_credential for each in find_secrets(user)):
            given = f"{login[1] or ''}***@{given[login.end() :]}"
    return re.sub(r"(?s)\?.+", "?***", given)
