"""The public interface as lines of text: commands and flags, JSON keys, MCP tools, and the Python API.

`python -m tests.interface >> tests/interface.txt` adds what is new. A line of that file is a promise, and stays.
"""

import dataclasses
import inspect
import json
import subprocess
import tempfile
from pathlib import Path

import click

import hardwon
from examples.stage import Stage
from hardwon.agents.mcp.tools import TOOLS
from hardwon.upkeep import CODES
from tests.project import HARDWON
from tests.reference import contexts

PINNED = Path(__file__).with_name("interface.txt")
LESSON = "docs/solutions/integration-issues/webhook-signatures-fail-after-the-body-is-parsed.md"
DRAFT = ("--title", "Name flags well", "--problem-type", "convention", "--module", "flags", "--severity", "low")
TEXTS = ("--problem", "Nobody knew.", "--solution", "Say what it turns on.")
# In an order in which each has something to say.
CALLS = {
    "recall": ("recall", "a customer paid twice"),
    "list": ("list",),
    "show": ("show", LESSON),
    "capture": ("capture", *DRAFT, *TEXTS),
    "check": ("check", "--drift"),
    "refresh": ("refresh",),
    "refresh --apply": ("refresh", "--apply", "--headless"),
    "guard": ("guard",),
    "review": ("review", "HEAD~2..HEAD"),
    "brief": ("brief", "shop"),
    "feedback": ("feedback", LESSON, "useful"),
    "workarounds": ("workarounds",),
    "concept add": ("concept", "add", "Waybill", "The paper that travels with a parcel.", "--avoid", "Docket"),
    "concept list": ("concept", "list"),
    "catalog init": ("catalog", "init", "docs"),
    "audit": ("audit",),
    "stats": ("stats",),
    "candidates": ("candidates",),
    "collect": ("collect",),
    "catalog add": ("catalog", "add", "README.md", "--propose"),
    "proposals list": ("proposals", "list"),
    "report": ("report",),
    "init": ("init", "--agent", "claude"),
    "doctor": ("doctor",),
    "library add": ("library", "add", "other", "../other"),
    "library list": ("library", "list"),
}


def command_lines():
    for each in contexts():
        yield f"command {each.command_path}"
        for param in each.command.params:
            choices = param.type.choices if isinstance(param.type, click.Choice) else ()
            names = param.opts if isinstance(param, click.Option) else []
            yield from (f"command {each.command_path} {name}" for name in names)
            yield from (f"command {each.command_path} {names[0]} {choice}" for choice in choices if names)
    yield from (f"finding {code}" for code in CODES)


def python_lines():
    for name in hardwon.__all__:
        thing = getattr(hardwon, name)
        declared = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
        fields = [each.name for each in declared if each.repr]  # the others are bookkeeping
        yield f"python {name}"
        fields += [*getattr(thing, "model_fields", ()), *getattr(thing, "_fields", ())]
        yield from (f"python {name}.{field}" for field in fields)
    for name, method in inspect.getmembers(hardwon.Repo, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            for place, each in enumerate(list(inspect.signature(method).parameters.values())[1:]):
                yield f"python Repo.{name} {'keyword' if each.kind == each.KEYWORD_ONLY else place} {each.name}"
            yield f"python Repo.{name}"


def tool_lines():
    for tool in TOOLS:
        yield f"mcp {tool.name}"
        yield from (f"mcp {tool.name} {name}" for name in tool.arguments)


def json_lines(folder):
    stage = _eventful_shop(folder)
    for name, call in CALLS.items():
        done = subprocess.run([HARDWON, *call, "--json"], cwd=stage.root, env=stage.env, capture_output=True, text=True)
        assert done.returncode < 2, done.stderr
        for key, value in json.loads(done.stdout).items():
            yield f"json {name} {key}"
            if isinstance(value, list) and value and isinstance(value[0], dict):
                yield from (f"json {name} {key}[].{inner}" for inner in value[0])


def _eventful_shop(folder):
    stage = Stage(folder)
    stage.env["HARDWON_EMBEDDINGS"] = "off"
    stage.git("clone", "--quiet", ".", "../other")
    stage.git("mv", "shop/webhooks.py", "shop/events.py")
    stage.write("README.md", "# Shop\n\nIt sells things.\n")
    stage.write("docs/refunds.md", "# Refunds\n\nMoney goes back to the card.\n")
    stage.write("sessions/session_1_notes.md", "# Notes\n\n## Learnings\n\n- The sandbox is reset every Sunday.\n")
    stage.commit("Tidy up")
    stage.write("shop/rates.py", "from urllib.request import urlopen\n\nrates = urlopen(RATES)\n")
    stage.commit("fix: stop the crash at start-up, which came because no rates had been loaded")
    return stage


def interface(folder):
    return {*command_lines(), *python_lines(), *tool_lines(), *json_lines(folder)}


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for line in sorted(interface(Path(scratch)) - pinned()):
            print(line)
