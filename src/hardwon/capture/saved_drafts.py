"""Keeping a draft that somebody typed, when its capture came to nothing."""

import os
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hardwon.analysis.secrets import redact
from hardwon.capture.draft.redaction import redacted_values
from hardwon.documents import yaml_text
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace


def save_draft(workspace: Workspace, typed: Mapping[str, Any] | str) -> Path | str:
    """Save it, redacted, outside the repository. Return the file, or the text itself if no file can be written."""
    try:
        allow = workspace.settings.allow
    except HardwonError:  # broken settings may be why the capture failed
        allow = ()
    if isinstance(typed, str):
        text, suffix = redact(typed, allow)[0], ".txt"
    else:
        text, suffix = yaml_text.dump_yaml(redacted_values(typed, allow)), ".yaml"
    for folder in (workspace.state_dir / "drafts", Path(tempfile.gettempdir())):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            descriptor, name = tempfile.mkstemp(suffix, time.strftime("draft-%Y%m%d-"), folder)
            with os.fdopen(descriptor, "w", encoding="utf-8", errors="replace") as file:
                file.write(text)
        except OSError:
            continue
        return Path(name)
    return text
