"""Adding, syncing, listing and removing libraries. `add` and `sync` are the only callers that contact a remote."""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import tomlkit
from tomlkit.items import InlineTable

from hardwon.analysis.secrets import find_secrets
from hardwon.documents.discovery import lesson_folders
from hardwon.libraries import ledger, store
from hardwon.libraries.address import address_of, is_path, require_name, require_safe_address, without_credentials
from hardwon.libraries.checkout import needs_prompt
from hardwon.libraries.ledger import LibraryCopy
from hardwon.libraries.personal import set_personal
from hardwon.libraries.reading import LibraryWorkspace, folder_to_read
from hardwon.workspace.changes import Change, change_to
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.settings import user_libraries
from hardwon.workspace.settings_edit import editable_settings
from hardwon.workspace.text import did_you_mean, one_line, shorten
from hardwon.workspace.transaction import Transaction, WriteMode
from hardwon.workspace.workspace import Workspace

_PARALLEL_SYNCS = 8

# `unreachable` is the outcome of a sync; the library is still searched if it has a copy.
Status = Literal["ready", "not_accepted", "not_synced", "invalid", "unreachable"]


@dataclass(frozen=True)
class Library:
    """A library that the settings name. `lessons`, `revision` and `synced` are those of the copy in use."""

    name: str
    url: str
    status: Status
    lessons: int = 0
    revision: str | None = None
    synced: str | None = None
    changed: bool = False  # by this call
    error: str | None = None
    is_global: bool = False  # the user's own, in every repository


def list_libraries(workspace: Workspace, names: Sequence[str] = ()) -> list[Library]:
    named = ledger.named_libraries(workspace) | (own := _own_addresses())
    for name in names:
        if name not in named:
            hint = did_you_mean(name, named) or "`hardwon library list` shows them all."
            raise HardwonError(f"no library is called {name!r}", fix=hint)
    accepted, copies = ledger.trusted(), ledger.copies()

    def look_up(name: str) -> Library:
        try:
            require_name(name)
            require_safe_address(named[name])
        except HardwonError as error:
            return Library(name, without_credentials(named[name]), "invalid", error=str(error))
        address = address_of(workspace.root, named[name])
        if address not in accepted:
            return Library(name, named[name], "not_accepted")
        if address not in copies or not copies[address].root.is_dir():
            return Library(name, named[name], "not_synced")
        return _ready(name, named[name], copies[address])

    return [replace(look_up(name), is_global=name in own) for name in dict.fromkeys(names or named)]


def add_library(
    workspace: Workspace,
    name: str,
    typed: str,
    *,
    is_global: bool = False,
    dry_run: bool = False,
    prompts: bool = False,
) -> tuple[Library, Change]:
    """Fetch a library, accept it for this user and name it in the settings. If the fetch fails, nothing changes."""
    require_name(name)
    require_safe_address(typed)
    given = _as_setting(workspace, typed, is_global=is_global)
    address = address_of(workspace.root, given)
    if not is_global and address in (str(workspace.root / folder) for folder in (".", *lesson_folders(workspace))):
        raise HardwonError(f"{typed} is this repository, whose lessons are searched anyway")
    change = _name_library(workspace, name, given, is_global=is_global, dry_run=True)
    if dry_run:
        return Library(name, given, "not_synced", is_global=is_global), change
    try:
        copy, changed = store.update(address, prompts=prompts)
    except HardwonError as error:
        raise HardwonError(f"the library {name} was not added: {_reason(error)}") from error
    if not is_global:
        _accept(workspace, [address])
    change = _name_library(workspace, name, given, is_global=is_global, dry_run=False)
    if not copy.lessons:
        usual = "docs/solutions or memory/solutions; `folder` in its own hardwon.toml names another place"
        workspace.reporter.note(f"{typed} has no lessons in {copy.folder or usual}")
    return replace(_ready(name, given, copy), changed=changed, is_global=is_global), change


def sync_libraries(
    workspace: Workspace,
    names: Sequence[str] = (),
    *,
    accept: Callable[[Library], bool] = lambda library: False,
    prompts: bool = False,
) -> list[Library]:
    """Update the copies. `accept` is asked about each library that this user has not accepted yet."""
    listed = list_libraries(workspace, names)
    wanted = [each for each in listed if each.status != "invalid" and (each.status != "not_accepted" or accept(each))]
    addresses = {each.name: address_of(workspace.root, each.url) for each in wanted}
    _accept(workspace, [addresses[each.name] for each in wanted if not each.is_global])

    def update(library: Library, prompts: bool = False) -> Library:
        try:
            copy, changed = store.update(addresses[library.name], prompts=prompts)
        except HardwonError as error:
            return replace(library, status="unreachable", error=_reason(error))
        return replace(_ready(library.name, library.url, copy), changed=changed, is_global=library.is_global)

    pool = ThreadPoolExecutor(_PARALLEL_SYNCS)
    try:
        running = [pool.submit(update, library) for library in wanted]
        done = {each.name: each for each in (job.result() for job in workspace.reporter.progress(running, "Syncing"))}
    finally:
        pool.shutdown(cancel_futures=True)
    for library in wanted:  # one at a time, so that their prompts do not run into each other
        if prompts and needs_prompt(done[library.name].error or ""):
            done[library.name] = update(library, prompts=True)
    return [done.get(library.name, library) for library in listed]


def remove_library(workspace: Workspace, name: str, *, is_global: bool = False, dry_run: bool = False) -> Change:
    """Take a library out of the settings. Its acceptance and its copy go too, unless they serve another repository."""
    named = _own_addresses() if is_global else workspace.settings.libraries
    if name not in named:
        list_libraries(workspace, [name])
        whose, flag = ("this repository's", "without") if is_global else ("your own", "with")
        raise HardwonError(f"the library {name} is {whose}", fix=f"Remove it {flag} --global.")
    address = address_of(workspace.root, named[name])
    if is_global:
        change = set_personal(name, None, dry_run=dry_run)
    else:
        with Transaction(workspace, WriteMode(dry_run)) as transaction:
            change = _without_library(workspace, name)
            transaction.write([change])
    if not dry_run and address in ledger.accepted():
        with ledger.editing_accepted() as accepted:
            if users := [root for root in accepted.pop(address, []) if _uses_address(root, address)]:
                accepted[address] = users
    if not dry_run and address in ledger.copies() and address not in ledger.trusted():
        store.discard(address)
    return change


@contextlib.contextmanager
def writing_to(workspace: Workspace, name: str) -> Iterator[Workspace]:
    """The folder of one of the user's own libraries, whose copy is brought up to date afterwards.

    A library that only a repository's settings name is never written to, since those may come from a stranger.
    """
    own = _own_addresses()
    if name not in own:
        fix = did_you_mean(name, own) or f"`hardwon library add --global {name} FOLDER` makes one."
        raise HardwonError(f"you have no global library called {name!r}", fix=fix)
    if not store.is_work_tree(own[name]):
        fix = "Clone it, add the clone with `hardwon library add --global`, and push what you capture."
        raise HardwonError(f"the library {name} is not a folder of files on this machine", fix=fix)
    root = Path(own[name])
    library = LibraryWorkspace(root, "." if folder_to_read(root) == "." else None)
    library.reporter = workspace.reporter
    yield library
    store.update(own[name])


def _own_addresses() -> dict[str, str]:
    return {name: ledger.own_address(given) for name, given in user_libraries().items()}


def _ready(name: str, url: str, copy: LibraryCopy) -> Library:
    return Library(name, url, "ready", copy.lessons, copy.revision or None, copy.synced)


def _as_setting(workspace: Workspace, typed: str, *, is_global: bool) -> str:
    """A path is written from the root, or from `~`, so that it names no user and may hold for a colleague."""
    if not is_path(typed) or typed.startswith("~"):
        return typed
    full = Path(os.path.realpath(workspace.start / typed))
    if not (os.path.isabs(typed) or is_global):
        relative = Path(os.path.relpath(full, workspace.root)).as_posix()
        return relative if relative.startswith(".") else f"./{relative}"
    home = Path(os.path.realpath(os.path.expanduser("~")))
    return f"~/{full.relative_to(home).as_posix()}" if full.is_relative_to(home) else full.as_posix()


def _name_library(workspace: Workspace, name: str, given: str, *, is_global: bool, dry_run: bool) -> Change:
    if is_global:
        _require_free(workspace, _own_addresses(), name, given)
        return set_personal(name, given, dry_run=dry_run)
    with Transaction(workspace, WriteMode(dry_run)) as transaction:
        same_name = {other: address for other, address in _own_addresses().items() if other == name}
        _require_free(workspace, {**workspace.settings.libraries, **same_name}, name, given)
        change = _with_library(workspace, name, given)
        transaction.write([change])
    return change


def _require_free(workspace: Workspace, named: Mapping[str, str], name: str, given: str) -> None:
    address = address_of(workspace.root, given)
    if name in named and address_of(workspace.root, named[name]) != address:
        fix = f"Choose another name, or run `hardwon library remove {name}` first."
        raise HardwonError(f"the library {name} is already {without_credentials(named[name])}", fix=fix)
    existing = next((other for other in named if address_of(workspace.root, named[other]) == address), name)
    if name not in named and existing != name:
        raise HardwonError(f"{given} is already the library {existing}")


def _accept(workspace: Workspace, addresses: Sequence[str]) -> None:
    root, known = str(workspace.root), ledger.accepted()
    if new := {address for address in addresses if root not in known.get(address, ())}:
        with ledger.editing_accepted() as accepted:
            for address in new:
                accepted.setdefault(address, []).append(root)


def _uses_address(root: str, address: str) -> bool:
    try:
        return any(address_of(Path(root), given) == address for given in Workspace(root).settings.libraries.values())
    except HardwonError:
        return False


def _reason(error: HardwonError) -> str:
    """git's complaint without its advice. It may quote a URL that the user's own configuration gave a password."""
    message = one_line(str(error).partition("\n\n")[0])
    for secret in reversed(find_secrets(message)):
        if secret.is_credential:
            message = message[: secret.start] + secret.replacement + message[secret.end :]
    return shorten(message, 400)


def _with_library(workspace: Workspace, name: str, given: str) -> Change:
    path, document, table = editable_settings(workspace)
    if "libraries" not in table:
        table["libraries"] = tomlkit.inline_table() if isinstance(table, InlineTable) else {}
    table["libraries"].setdefault(name, given)
    return change_to(workspace, path, tomlkit.dumps(document))


def _without_library(workspace: Workspace, name: str) -> Change:
    path, document, table = editable_settings(workspace)
    del table["libraries"][name]
    text = tomlkit.dumps(document)
    if not table["libraries"]:
        del table["libraries"]
        tidied = tomlkit.dumps(document)
        if tidied.count("#") == text.count("#"):  # a comment goes with the table that it stands in
            text = tidied.rstrip("\n") + "\n"
    return change_to(workspace, path, text if text.strip() else None)
