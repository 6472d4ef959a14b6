"""A JSON object in a file that may be missing, damaged or unwritable. Whatever it holds can be worked out again."""

import json
from pathlib import Path
from typing import Any, NamedTuple


class JsonCache(NamedTuple):
    file: Path

    def load(self) -> dict[str, Any]:
        try:
            found = json.loads(self.file.read_bytes())
        except (OSError, ValueError):
            return {}
        return found if isinstance(found, dict) else {}

    def save(self, value: dict[str, Any]) -> bool:
        """Return whether it could be written."""
        from hardwon.workspace.atomic import write_atomic

        try:
            write_atomic(self.file, json.dumps(value, separators=(",", ":")).encode(), durable=False)
        except OSError:
            return False
        return True
