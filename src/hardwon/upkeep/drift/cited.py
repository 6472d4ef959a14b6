"""A reference on its way from a mention to a finding."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from hardwon.upkeep.drift.finding import Drift, Kind
from hardwon.upkeep.drift.history import Commit
from hardwon.upkeep.drift.mentions import Mention
from hardwon.upkeep.drift.wording import Stance


class Reference(NamedTuple):
    """All of a lesson's mentions of one thing."""

    doc: str
    mentions: list[Mention]

    @property
    def kind(self) -> Kind:
        return self.mentions[0].kind

    @property
    def text(self) -> str:
        return self.mentions[0].text


class Suspect(NamedTuple):
    """A reference to something that git shows to have gone. Whether it is drift depends on the lesson's words."""

    reference: Reference
    was: str = ""
    removal: Commit | None = None
    moved_to: str | None = None
    exact: bool = True  # the lesson gave the whole path, and not just its end


class Lapse(NamedTuple):
    """Drift, with each place that it shows and what the lesson says there."""

    drift: Drift
    stances: dict[Mention, Stance]

    @property
    def key(self) -> str:
        """What a Keep remembers. It names no commit, because a rebase would change that."""
        return f"{self.drift.reference} -> {self.drift.moved_to or 'gone'}"


@dataclass
class Standing:
    """How a lesson's references stand. `paths` and `symbols` are those that hold."""

    lapses: list[Lapse] = field(default_factory=list)
    paths: dict[str, str] = field(default_factory=dict)  # as cited, each with its path from the root
    symbols: dict[str, str] = field(default_factory=dict)  # each with a file that has it


def references(doc: str, mentions: list[Mention]) -> list[Reference]:
    grouped: defaultdict[tuple[Kind, str], list[Mention]] = defaultdict(list)
    for mention in mentions:
        grouped[mention.kind, mention.text].append(mention)
    return [Reference(doc, same) for same in grouped.values()]
