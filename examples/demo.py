"""hardwon at work in a scratch copy of the shop. Name steps as arguments to play only those."""

import importlib
import sys
import tempfile
from pathlib import Path

from stage import Stage

STEPS = (
    "loop",
    "hooks",
    "agents",
    "check",
    "refresh",
    "guards",
    "history",
    "collect",
    "knowledge",
    "libraries",
    "report",
)


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory(prefix="hardwon-demo-", ignore_cleanup_errors=True) as folder:
        stage = Stage(Path(folder))
        for name in names or STEPS:
            importlib.import_module(f"steps.{name}").play(stage)
            stage.commit(f"Finish the step {name}")


if __name__ == "__main__":
    main(sys.argv[1:])
