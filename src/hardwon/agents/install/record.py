"""What `init` did that the files themselves cannot show. It is committed, so that any clone can undo it."""

import json
from dataclasses import dataclass, field
from typing import Any

from hardwon.agents.install.hosts import HOSTS
from hardwon.workspace import HardwonError, Workspace

RECORD = ".hardwon/init.json"


@dataclass
class Record:
    """It comes with the repository, so it is only ever asked about paths that hardwon itself names.

    `skills` has the fingerprint of each skill as it was installed. `found_empty` has, by path, what was there before
    and said nothing: under the key "" a whole file's text or, for a folder, nothing.
    """

    agents: list[str] = field(default_factory=list)
    skills: dict[str, str] = field(default_factory=dict)
    found_empty: dict[str, dict[str, str]] = field(default_factory=dict)

    def render(self) -> str:
        found_empty = {path: empties for path, empties in self.found_empty.items() if empties}
        values = {"agents": self.agents, "skills": self.skills, "found_empty": found_empty}
        return json.dumps({key: value for key, value in values.items() if value}, indent=2, sort_keys=True) + "\n"


def read_record(workspace: Workspace) -> Record:
    if not workspace.exists(RECORD):
        return Record()
    try:
        values = json.loads(workspace.read(RECORD).text)
        return Record(
            [name for name in HOSTS if name in values.get("agents", ())],
            _texts(values.get("skills", {})),
            {path: _texts(empties) for path, empties in values.get("found_empty", {}).items()},
        )
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise HardwonError("is damaged", path=RECORD, fix="Restore it from git, or delete it.") from None


def _texts(values: Any) -> dict[str, str]:
    return {key: value for key, value in values.items() if isinstance(value, str)}
