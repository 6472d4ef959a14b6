"""The sources of the index: lessons, decisions, the glossary, the catalog and libraries.

Every call of the hook stamps them all to see what has changed, so the parsers are imported only once something has.
"""

import os
import re
import zlib

from hardwon import libraries
from hardwon.documents import discovery
from hardwon.documents.discovery import Stamp
from hardwon.documents.locations import catalog_path, decision_folders, glossary_path
from hardwon.search.index.records import Record
from hardwon.search.index.schema import PreparedRecord, prepare
from hardwon.workspace import limits
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.settings import user_libraries
from hardwon.workspace.workspace import Workspace

# A lesson's source is named by its path. Any other has one of these prefixes, with which no relative path starts.
_CONCEPTS, _CATALOG, _DECISION, _LIBRARY = "/concepts/", "/catalog/", "/decision/", "/library/"


def scan(workspace: Workspace) -> dict[str, Stamp]:
    """Each source's name, with a stamp that changes when its records may have."""
    found = discovery.scan(workspace)
    decisions = discovery.scan_folders(workspace, decision_folders(workspace))
    found.update({_DECISION + path: stamp for path, stamp in decisions.items()})
    glossary = glossary_path(workspace)
    if stamp := _stamp(workspace, glossary):
        found[_CONCEPTS + glossary] = stamp
    catalog = catalog_path(workspace)
    if stamp := _stamp(workspace, catalog):
        # What the catalog yields also depends on which docs exist, and on the status of those that are decisions.
        checksum = zlib.crc32(ascii(sorted(decisions.items())).encode(), _missing_docs(workspace, catalog))
        found[_CATALOG + catalog] = stamp[0], stamp[1], stamp[2] + (checksum << 32)
    if workspace.settings.libraries or user_libraries():
        copies = libraries.copies_in_use(workspace)
        found.update({_LIBRARY + name: (copy.made, 0, copy.lessons) for name, copy in copies.items()})
    return found


def is_library(source: str) -> bool:
    return source.startswith(_LIBRARY)


class Reader:
    """Gives a source's records, or the reason why it cannot be read. Each worker process makes one."""

    def __init__(self, workspace: Workspace) -> None:
        from hardwon.documents.lessons import Lessons

        self._workspace = workspace
        self._lessons = Lessons(workspace, look_around=False)

    def __call__(self, source: str) -> list[PreparedRecord] | str:
        try:
            return [prepare(record) for record in self._records(source)]
        except HardwonError as error:
            return str(error)

    def _records(self, source: str) -> list[Record]:
        from hardwon.search.index import extract

        if source.startswith(_LIBRARY):
            return extract.library_records(self._workspace, source.removeprefix(_LIBRARY))
        if source.startswith(_DECISION):
            return extract.decision_records(self._workspace, source.removeprefix(_DECISION))
        if source.startswith(_CONCEPTS):
            return extract.concept_records(self._workspace)
        if source.startswith(_CATALOG):
            return extract.catalog_records(self._workspace)
        return [extract.lesson_record(lesson) for lesson in self._lessons.read(source)]


def _stamp(workspace: Workspace, path: str) -> Stamp | None:
    try:
        status = os.stat(workspace.root / path)
    except OSError:
        return None
    return discovery.stamp_of(status) if workspace.holds(path) else None


def _missing_docs(workspace: Workspace, catalog: str) -> int:
    """A checksum that changes when a catalogued doc goes or comes back. A YAML parser would slow the hook."""
    try:
        text = workspace.read(catalog, limits.QUERY_BYTES).text
    except HardwonError:
        return 0
    values = (value.strip() for value in re.findall(r"file[\"']?:([^\n]*)", text))
    named = (
        value[1:].partition(value[0])[0] if value[0] in "\"'" else _unquoted_value(value) for value in values if value
    )
    missing = (name for name in named if not os.path.exists(f"{workspace.root}/" + name.replace("\\", "/")))
    return zlib.crc32("\n".join(missing).encode(errors="replace"))


def _unquoted_value(value: str) -> str:
    return value.partition(" #")[0].partition(", ")[0].rstrip(" }")
