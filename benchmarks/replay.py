"""Replay real agent conversations through `hardwon hook`, oldest first, in a repository that starts with no lessons.

    python -m benchmarks.replay --clones DIR [--show]

DIR holds a clone of each source in cases/conversations.tsv, with all its branches. No command from a conversation is
run. cases/stumbles.jsonl names failures that recur there, and the remedy of each. A failure counts from the third
conversation that meets it, and each weighs the same. The last line printed is the figures as JSON.

answered            The agent had been told the remedy by the time it read the failure.
forewarned          It had been told before it gave the command.
spoke_at_new_error  hardwon spoke at an error that no conversation had met.
other_messages      Messages in a conversation, after its start, that name no labelled remedy. Some are useful.
characters          All that a conversation was told.
"""

import argparse
import contextlib
import json
import os
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.dataset import HARDWON, Case, Dataset, git, hook_context, means

Json = dict[str, Any]
# Transcripts and errors are read here by rules of the scorer's own, so that a fault in the product's cannot hide.
_ERROR = re.compile(r"(?i)error|fatal|not found|failed|denied|no such|no module|cannot|could not|unknown|invalid")
_TRANSCRIPT = re.compile(r"(/full|Past Experience/\w+)\.jsonl$")
_FIRST_COUNTED = 3


class Step(NamedTuple):
    kind: str  # prompt, passed, failed or edit
    tool_input: Json
    text: str = ""
    tool: str = ""


class Conversation(NamedTuple):
    id: str
    folder: str  # where it took place
    steps: list[Step]


def conversations(clone: Path, commit: str) -> Iterator[Conversation]:
    """Oldest first. What a resumed conversation repeats of another is left out."""
    saved = [records for data in _transcripts(clone, commit) if (records := list(_records(data)))]
    seen: set[str] = set()
    for number, records in enumerate(sorted(saved, key=lambda each: (each[0].get("timestamp", ""), len(each)))):
        if steps := list(_steps(records, seen)):
            yield Conversation(f"{clone.name}-{number}", records[0].get("cwd", ""), steps)


def _transcripts(clone: Path, commit: str) -> list[bytes]:
    """Each conversation's longest saved copy."""
    listing = git(clone, "ls-tree", "-r", "-z", commit).decode().split("\0")
    longest: dict[bytes, bytes] = {}
    for blob in sorted({entry.split()[2] for entry in listing if _TRANSCRIPT.search(entry)}):
        data = git(clone, "cat-file", "--batch", stdin=f"{blob}\n".encode()).partition(b"\n")[2]  # empty if missing
        if (name := re.search(rb'"sessionId":"([^"]+)"', data)) and len(data) > len(longest.get(name[1], b"")):
            longest[name[1]] = data
    return list(longest.values())


def _records(data: bytes) -> Iterator[Json]:
    for line in data.splitlines():
        with contextlib.suppress(ValueError):
            match record := json.loads(line):
                case {"type": "user" | "assistant", "message": dict()}:
                    yield record


def _steps(records: list[Json], seen: set[str]) -> Iterator[Step]:
    calls = {}
    for record in records:
        content, is_new = record["message"].get("content"), record.get("uuid") not in seen
        seen.add(record.get("uuid"))
        if isinstance(content, str):
            is_from_host = record.get("isMeta") or record.get("isCompactSummary") or content.startswith("<")
            if is_new and record["type"] == "user" and not is_from_host:
                yield Step("prompt", {}, content)
            continue
        for block in content or ():
            if block.get("type") == "tool_use":
                calls[block["id"]] = block
            elif is_new and (call := calls.get(block.get("tool_use_id"))):
                yield from _tool_step(call, block)


def _tool_step(call: Json, result: Json) -> Iterator[Step]:
    text, failed = result.get("content") or "", result.get("is_error")
    text = text if isinstance(text, str) else "\n".join(part.get("text", "") for part in text)
    if call["name"] == "Bash" and "command" in call["input"] and (not failed or text.startswith("Exit code")):
        yield Step("failed" if failed else "passed", call["input"], text, "Bash")
    elif call["name"] in ("Edit", "Write") and not failed:
        yield Step("edit", call["input"], tool=call["name"])


def _error_of(step: Step) -> str:
    lines = [line.strip() for line in step.text.splitlines()[1:] if _ERROR.search(line)]
    return re.sub(r"\d+", "0", lines[-1 if "Traceback" in step.text else 0])[:160] if lines else ""


class Host:
    """Sends what Claude Code would, for the events that `hardwon init` registered."""

    def __init__(self, root: Path) -> None:
        self._root = root
        folders = {name: f"{root}-{name}" for name in ("HOME", "HARDWON_STATE_DIR", "HARDWON_CACHE_DIR")}
        self._env = os.environ | folders | {"CLAUDE_PROJECT_DIR": str(root), "HARDWON_EMBEDDINGS": "off"}
        root.mkdir()
        git(root, "init", "-q")
        subprocess.run([HARDWON, "init", "--agent", "claude"], cwd=root, env=self._env, check=True, capture_output=True)
        self._hooks = json.loads((root / ".claude/settings.json").read_text())["hooks"]

    def send(self, event: str, conversation: Conversation, **fields: Any) -> str:
        tool = fields.get("tool_name")
        matchers = (each.get("matcher", "").strip("*") or ".*" for each in self._hooks.get(event, ()))
        if not any(not tool or re.fullmatch(matcher, tool) for matcher in matchers):
            return ""
        if conversation.folder.startswith("/"):
            fields = json.loads(json.dumps(fields).replace(conversation.folder, str(self._root)))
        return hook_context(self._root, fields | {"hook_event_name": event, "session_id": conversation.id}, self._env)

    def play(self, step: Step, conversation: Conversation) -> tuple[str, str]:
        """What the agent is told before the step, and after it."""
        if step.kind == "prompt":
            return "", self.send("UserPromptSubmit", conversation, prompt=step.text)
        call = {"tool_name": step.tool, "tool_input": step.tool_input}
        before = self.send("PreToolUse", conversation, **call)
        if step.kind == "failed":
            return before, self.send("PostToolUseFailure", conversation, **call, error=step.text)
        response = {"stdout": step.text, "stderr": "", "interrupted": False}
        return before, self.send("PostToolUse", conversation, **call, tool_response=response)


class Tally:
    def __init__(self, *, show: bool) -> None:
        self._show = show
        self._errors: set[tuple[Host, str]] = set()
        self._met: Counter[str] = Counter()
        self._values: dict[str, list[int]] = defaultdict(list)
        self._repeats: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))

    def replay(self, host: Host, conversation: Conversation, failures: list[Case]) -> None:
        told, unmet = [host.send("SessionStart", conversation, source="startup")], list(failures)
        for step in conversation.steps:
            before, after = host.play(step, conversation)
            if step.kind == "failed":
                self._count_failure(host, step, unmet, told, before + after)
            told += [before, after]
        host.send("SessionEnd", conversation, reason="other")
        other = [text for text in told[1:] if text and not any(re.search(each["remedy"], text) for each in failures)]
        self._values["other_messages"].append(len(other))
        self._values["characters"].append(sum(map(len, told)))
        if self._show and any(told):
            print(f"--- {conversation.id}", *filter(None, told), sep="\n")

    def _count_failure(self, host: Host, step: Step, unmet: list[Case], told: list[str], reply: str) -> None:
        if (error := _error_of(step)) and (host, error) not in self._errors:
            self._errors.add((host, error))
            self._values["spoke_at_new_error"].append(bool(reply))
        for failure in list(unmet):
            if re.search(failure["command"], step.tool_input["command"]) and re.search(failure["error"], step.text):
                unmet.remove(failure)
                name, remedy = failure["name"], re.compile(failure["remedy"])
                self._met[name] += 1
                if self._met[name] >= _FIRST_COUNTED:
                    forewarned = any(map(remedy.search, told))
                    self._repeats[name]["forewarned"].append(forewarned)
                    self._repeats[name]["answered"].append(forewarned or bool(remedy.search(reply)))

    def figures(self) -> Json:
        shares = [means(each) for each in self._repeats.values()]
        return {
            "conversations": len(self._values["characters"]),
            "repeats": {name: len(each["answered"]) for name, each in self._repeats.items()},
            **means({name: [each[name] for each in shares] for name in ("answered", "forewarned")}),
            **means(self._values),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="print each message")
    dataset, args = Dataset.from_command_line(parser)
    failures, tally = dataset.cases("stumbles"), Tally(show=args.show)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for source in dataset.table("conversations"):
            name = source["folder"]
            clone, host = dataset.clone(name), Host(Path(scratch, name))
            for conversation in islice(conversations(clone, source["commit"]), int(source["first"])):
                tally.replay(host, conversation, failures.get(name, []))
    print(json.dumps(tally.figures()))


if __name__ == "__main__":
    main()
