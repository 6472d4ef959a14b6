"""The findings that someone has looked at and let stand. They are in the repository, so that they hold for all."""

import json
from collections.abc import Iterable, Mapping

from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

KEPT_FILE = ".hardwon/kept.json"


def parse_kept(text: str) -> dict[str, list[str]]:
    """The findings of each lesson, by its path."""
    fix = "Mend it, or delete it to see every finding again."
    try:
        found = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise HardwonError("is not valid JSON", path=KEPT_FILE, line=getattr(error, "lineno", 0), fix=fix) from error
    lists = found.values() if isinstance(found, dict) else [None]
    if not all(isinstance(each, list) and all(isinstance(key, str) for key in each) for each in lists):
        raise HardwonError("is not a list of findings for each lesson", path=KEPT_FILE, fix=fix)
    return dict(found)


def read_kept(workspace: Workspace) -> dict[str, list[str]]:
    try:
        return parse_kept(workspace.read(KEPT_FILE).text) if workspace.exists(KEPT_FILE) else {}
    except HardwonError as error:
        workspace.reporter.note(str(error))
        return {}


def format_kept(kept: Mapping[str, Iterable[str]]) -> str:
    """Sorted, with one finding to a line, so that two branches merge."""
    lists = {name: sorted(set(keys)) for name, keys in kept.items()}
    return json.dumps({name: keys for name, keys in lists.items() if keys}, indent=2, sort_keys=True) + "\n"
