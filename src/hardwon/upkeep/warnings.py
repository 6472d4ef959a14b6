"""Hits, with a warning for each thing that their lessons cite and that is gone."""

from collections.abc import Sequence
from dataclasses import replace

from hardwon.search import Hit
from hardwon.upkeep.drift import gone_from
from hardwon.workspace.workspace import Workspace


def warned(workspace: Workspace, hits: Sequence[Hit]) -> list[Hit]:
    own = [hit.path for hit in hits if hit.kind == "lesson" and not hit.origin]
    gone = gone_from(workspace, own) if own else {}
    return [replace(hit, warnings=tuple(gone[hit.path])) if hit.path in gone else hit for hit in hits]
