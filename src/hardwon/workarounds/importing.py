"""Learning from the transcripts that the hosts have kept of this repository's past conversations."""

import os
from pathlib import Path
from typing import NamedTuple

from hardwon.analysis.conversation import CommandRun, FileEdit, WorkingFolder
from hardwon.hosts.transcripts import Transcript, find_transcripts, read_transcript
from hardwon.workarounds.calls import Place
from hardwon.workarounds.learner import Learner
from hardwon.workarounds.store import Store, Workaround, distinct
from hardwon.workspace.cache import JsonCache
from hardwon.workspace.errors import os_reason
from hardwon.workspace.workspace import Workspace


class Imported(NamedTuple):
    found: int  # this repository's transcripts
    read: int  # those that were new, or had grown
    workarounds: list[Workaround]  # all that hold now


def import_workarounds(workspace: Workspace, *, dry_run: bool = False) -> Imported:
    """The transcripts are only read. A conversation counts once, even if the hook saw it too."""
    store, roots = Store(workspace, dry_run=dry_run), _work_trees(workspace)
    done = JsonCache(store.folder / "imported.json")
    transcripts, read_before = find_transcripts(roots), done.load()
    new = [each for each in transcripts if read_before.get(str(each.file)) != each.modified]
    seen: set[str] = set()
    for transcript in workspace.reporter.progress(new, "Reading transcripts"):
        root = max(
            (root for root in roots if Path(transcript.folder).is_relative_to(root)), key=lambda each: each.parts
        )
        try:
            _learn_from(transcript, Place(str(root), transcript.folder), store, seen)
        except OSError as error:
            workspace.reporter.note(f"{transcript.file} cannot be read: {os_reason(error)}")
    if new and not dry_run:
        store.tidy()
        done.save({str(each.file): each.modified for each in transcripts})
    return Imported(len(transcripts), len(new), distinct(store.current()))


def _learn_from(transcript: Transcript, place: Place, store: Store, seen: set[str]) -> None:
    learner = Learner(store, transcript.conversation, clock=lambda: transcript.modified)
    for event in read_transcript(transcript.file, seen):
        if isinstance(event, WorkingFolder):
            place = place._replace(folder=event.path)
        elif isinstance(event, CommandRun):
            learner.ran(event, place)
        elif isinstance(event, FileEdit) and Path(place.folder, event.path).is_relative_to(place.root):
            learner.edited()


def _work_trees(workspace: Workspace) -> list[Path]:
    listed = workspace.git.paths("worktree", "list", "--porcelain", "-z") if workspace.git.available else []
    others = [Path(os.path.realpath(line.removeprefix("worktree "))) for line in listed if line.startswith("worktree ")]
    return list(dict.fromkeys([workspace.root, *others]))
