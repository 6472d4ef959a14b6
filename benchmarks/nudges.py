"""Print each capture nudge that the real conversations in cases/conversations.tsv bring, and count them.

    python -m benchmarks.nudges --clones DIR

Whether a lesson was likely is for the reader to judge. No command is run, so a fix in several commits is not seen.
"""

import argparse
import json
import os
import tempfile
from collections.abc import Iterator
from itertools import islice

from benchmarks.dataset import Dataset
from benchmarks.replay import Conversation, conversations
from hardwon.agents.hook import prompts, triggers
from hardwon.agents.hook.memory import Memory
from hardwon.agents.hook.message import Notice
from hardwon.agents.hook.progress import Progress
from hardwon.hosts import HOSTS
from hardwon.workspace import Workspace


def nudges_in(conversation: Conversation, name: str, workspace: Workspace) -> Iterator[Notice]:
    progress, inside = Progress(workspace, Memory(workspace, name), ""), f"{conversation.folder}/"
    for step in conversation.steps:
        if step.kind == "prompt":
            if trigger := triggers.find(prompts.prose_of(prompts.request_in(step.text))):
                yield from progress.triggered(trigger)
            continue
        name = "PostToolUseFailure" if step.kind == "failed" else "PostToolUse"
        call = {"tool_name": step.tool, "tool_input": step.tool_input, "tool_response": {"stdout": step.text}}
        event = HOSTS["claude"].read_event(call | {"hook_event_name": name, "error": step.text})
        if event.kind == "command":
            yield from progress.ran(event.run, failed=event.run.result == "failed")
        elif edits := [edit for edit in event.edits if edit.path.startswith(inside)]:
            progress.edited([edit._replace(path=edit.path.removeprefix(inside)) for edit in edits])


def main() -> None:
    dataset, _ = Dataset.from_command_line(argparse.ArgumentParser(description=__doc__))
    count, lengths = 0, []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HARDWON_STATE_DIR"] = scratch
        workspace = Workspace(scratch)
        for source in dataset.table("conversations"):
            saved = conversations(dataset.clone(source["folder"]), source["commit"])
            for number, conversation in enumerate(islice(saved, int(source["first"]))):
                count, name = count + 1, f"{source['folder']} {number}"
                for nudge in nudges_in(conversation, name, workspace):
                    lengths.append(len(nudge.text))
                    print(f"--- {name}\n{nudge.text}")
    print(json.dumps({"conversations": count, "nudges": len(lengths), "characters": sum(lengths)}))


if __name__ == "__main__":
    main()
