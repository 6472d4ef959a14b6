"""The hook: what a coding agent is told without asking. And `run`, which does the same for people."""

import json
import subprocess
import textwrap

from stage import Stage

COMPARE = 'python -c "from datetime import UTC, datetime; datetime.now() < datetime.now(UTC)"'
SORT = "python sort_orders.py"
ATTEMPTS = ("orders.sort()", "orders = sorted(orders)", 'orders.sort(key=lambda order: order["id"])')


class Agent:
    """Plays Claude Code's part: it runs commands, edits files, and sends the hook an event after each."""

    def __init__(self, stage: Stage, conversation: str = "demo") -> None:
        self._stage, self._conversation = stage, conversation

    def starts(self) -> None:
        print("\nA new conversation starts.")
        self._send("SessionStart", {"source": "startup"})

    def runs(self, command: str) -> None:
        done = self._shell(command)
        print(f"\nThe agent runs: {command}\n  {((done.stderr or done.stdout).splitlines() or ['OK'])[-1]}")
        event = {"tool_name": "Bash", "tool_input": {"command": command}}
        if done.returncode:
            self._send("PostToolUseFailure", event | {"error": f"Exit code {done.returncode}\n{done.stderr}"})
        else:
            self._send("PostToolUse", event | {"tool_response": {"stdout": done.stdout}})

    def writes(self, path: str, text: str, new: str) -> None:
        print(f"\nThe agent writes in {path}: {new}")
        self._stage.write(path, text.format(new))
        self._send("PostToolUse", {"tool_name": "Edit", "tool_input": {"file_path": path, "new_string": new}})

    def _send(self, name: str, event: dict[str, object]) -> None:
        event = {"hook_event_name": name, "session_id": self._conversation, "cwd": str(self._stage.root)} | event
        if answer := self._shell("hardwon hook", json.dumps(event)).stdout:
            context = json.loads(answer)["hookSpecificOutput"]["additionalContext"]
            lines = [each for line in context.splitlines() for each in textwrap.wrap(line, 110)]
            print("".join(f"\n  ┃ {line}" for line in lines), flush=True)

    def _shell(self, command: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        stage = self._stage
        return subprocess.run(
            command, shell=True, cwd=stage.root, env=stage.env, input=stdin, capture_output=True, text=True, check=False
        )


def play(stage: Stage) -> None:
    stage.heading("A failing command brings its lesson along")
    stage.run(f"hardwon run -- {COMPARE}", exits=1)

    stage.heading("An agent is told the same, without asking")
    stage.say("Its host sends each event to `hardwon hook`. What the hook answers is marked ┃.")
    agent = Agent(stage)
    agent.runs(COMPARE)
    agent.writes("shop/rates.py", "from urllib.request import urlopen\n\n{}\n", "rates = urlopen(RATES_URL)")
    (stage.root / "shop/rates.py").unlink()

    stage.heading("After a struggle, the hook hands over the dead ends")
    for attempt in ATTEMPTS:
        agent.writes("sort_orders.py", 'orders = [{{"id": 2}}, {{"id": 1}}]\n{}\nprint(orders)\n', attempt)
        agent.runs(SORT)
    (stage.root / "sort_orders.py").unlink()
