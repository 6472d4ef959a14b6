"""hardwon at work in a scratch copy of the shop. The argument `tour` plays every step, and names play those."""

import importlib
import sys
import tempfile
from pathlib import Path

from stage import Stage

TOUR = (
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
        for name in TOUR if names == ["tour"] else names or ["story"]:
            importlib.import_module(f"steps.{name}").play(stage)
            stage.commit(f"Finish the step {name}")
        if not names:
            stage.say("That is the short story. `make demo ARGS=tour` plays all the rest.")


if __name__ == "__main__":
    main(sys.argv[1:])
