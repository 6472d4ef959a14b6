"""The glossary, the catalog and the decisions as sources of the index. The hook runs this, so it imports little."""

import os
import re
import zlib

from hardwon.documents.discovery import Stamp, scan_folders, stamp_of
from hardwon.documents.locations import GLOSSARY, catalog_path, decision_folders
from hardwon.workspace import limits
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

# A source's name is one of these and then its path. No lesson's name starts with a slash.
CONCEPTS, CATALOG, DECISION = "/concepts/", "/catalog/", "/decision/"
PREFIXES = (CONCEPTS, CATALOG, DECISION)


def sources(workspace: Workspace) -> dict[str, Stamp]:
    decisions = scan_folders(workspace, decision_folders(workspace))
    found = {DECISION + path: stamp for path, stamp in decisions.items()}
    if stamp := _stamp(workspace, GLOSSARY):
        found[CONCEPTS + GLOSSARY] = stamp
    catalog = catalog_path(workspace)
    if stamp := _stamp(workspace, catalog):
        # What the catalog yields also depends on which docs exist, and on the status of those that are decisions.
        around = zlib.crc32(ascii(sorted(decisions.items())).encode(), _missing_docs(workspace, catalog))
        found[CATALOG + catalog] = stamp[0], stamp[1], stamp[2] + (around << 32)
    return found


def _stamp(workspace: Workspace, path: str) -> Stamp | None:
    try:
        status = os.stat(workspace.root / path)
    except OSError:
        return None
    return stamp_of(status) if workspace.holds(path) else None


def _missing_docs(workspace: Workspace, catalog: str) -> int:
    """A checksum that changes when a catalogued doc goes or comes back. A YAML parser would slow the hook."""
    try:
        text = workspace.read(catalog, limits.QUERY_BYTES).text
    except HardwonError:
        return 0
    values = (value.strip() for value in re.findall(r"file[\"']?:([^\n]*)", text))
    named = (value[1:].partition(value[0])[0] if value[0] in "\"'" else _bare(value) for value in values if value)
    missing = (name for name in named if not os.path.exists(f"{workspace.root}/" + name.replace("\\", "/")))
    return zlib.crc32("\n".join(missing).encode(errors="replace"))


def _bare(value: str) -> str:
    return value.partition(" #")[0].partition(", ")[0].rstrip(" }")
