"""Paths and links that lead nowhere."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from hardwon.upkeep.drift.cited import Reference, Suspect
from hardwon.upkeep.drift.history import Commit
from hardwon.upkeep.drift.moves import Moves
from hardwon.upkeep.drift.tree import Tree, folders_of, is_foreign, readings

_HOME = re.compile(r"/(?:Users|home|root|workspaces?|mnt|private|tmp)/")
_MOST = 0.5
_SAMPLES = re.compile(r"(?:^|/)(?:_*fixtures?_*|testdata|examples?|samples?|templates?)/")


def places_of(reference: Reference) -> list[str]:
    return readings(reference.mentions[0].target, reference.doc, link=reference.kind == "link")


def _tail(reference: Reference) -> str:
    return re.sub(r"^(?:\.{1,3}/|/)+", "", reference.mentions[0].target).rstrip("/")


class Paths:
    def __init__(self, tree: Tree, moves: Moves, folders: Sequence[str]) -> None:
        self.tree, self.moves, self.folders = tree, moves, tuple(f"{folder}/" for folder in folders)

    def holding(self, reference: Reference) -> list[str]:
        """What a reference may mean today: from the root, from the lesson, or from a package."""
        if found := next(filter(self.tree.has, places_of(reference)), None):
            return [found]
        tail = _tail(reference)
        if reference.kind == "link" or ("/" in tail and self._left_its_place(tail)):
            return []
        return self.tree.index.ending_in(tail)

    def _left_its_place(self, path: str) -> bool:
        """Whether `path` was whole, and matches the end of another only because it was moved there."""
        removal = self.moves.removed.get(path)
        return removal is not None and all(
            (added := self._added(other)) is not None and added.age <= removal.age
            for other in self.tree.index.ending_in(path)
        )

    def _added(self, path: str) -> Commit | None:
        edits = self.moves.history.edits.get(path)
        return edits[-1].commit if edits and edits[-1].status == "A" else None

    def suspects(self, missing: Sequence[tuple[Reference, Commit]]) -> list[Suspect]:
        """Of references that do not hold, each with its lesson's first commit, those that git knows about."""
        inside = self._inside_a_checkout({each.mentions[0].target for each, _ in missing if each.kind == "link"})
        pending = [(each, *self._meant(each, written, inside)) for each, written in missing]
        arrived = self.moves.follow({path for _, paths, _ in pending for path in paths})
        found: list[Suspect] = []
        for reference, paths, exact in pending:
            if not paths:
                found += self._never_there(reference, inside)
            else:
                homes = {arrived.get(path) for path in paths}
                moved_to = homes.pop() if len(homes) == 1 else None
                found.append(Suspect(reference, paths[0], self.moves.removed[paths[0]], moved_to, exact))
        places = [suspect.was or places_of(suspect.reference)[0] for suspect in found]
        ignored = self.tree.ignored(set(places))
        return [each for each, place in zip(found, places, strict=True) if each.moved_to or place not in ignored]

    def _inside_a_checkout(self, links: set[str]) -> dict[str, str]:
        """The path from the root of each link into a copy of this repository on its writer's machine.

        Other projects were checked out there too, and share some paths with this one. So a folder counts as a copy
        only if most of the links into it lead to something of ours.
        """
        local = sorted(link for link in links if _HOME.match(link))
        ours: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for link in local:
            parts = link.split("/")
            tails = ("/".join(parts[start:]) for start in range(2, len(parts) - 1))
            if path := next((tail for tail in tails if tail in self.tree.files or tail in self.moves.removed), None):
                ours[link.removesuffix(path)][link] = path
        totals = Counter(f"{folder}/" for link in local for folder in folders_of(link))
        copies = (paths for folder, paths in ours.items() if len(paths) > _MOST * totals[folder])
        return {link: path for paths in copies for link, path in paths.items()}

    def _meant(self, reference: Reference, written: Commit, inside: dict[str, str]) -> tuple[list[str], bool]:
        """The paths that have gone and that a reference may have meant, and whether it named one in full."""
        removed, tail = self.moves.removed, _tail(reference)
        for place in (*places_of(reference), inside.get(reference.mentions[0].target, "")):
            if place in removed and not is_foreign(place):
                return [place], "/" in tail or reference.kind == "link"
        matches = [
            path
            for path in self.moves.index.ending_in(tail)
            if removed[path].age < written.age and not is_foreign(path) and not _SAMPLES.search(path.removesuffix(tail))
        ]
        if "/" not in tail and "." not in tail:
            return [], False  # one word with a slash is too little to go by
        return sorted(matches, key=lambda path: -removed[path].age), False

    def _never_there(self, reference: Reference, inside: dict[str, str]) -> list[Suspect]:
        """A link is meant to be followed, and so is the path of a lesson: they need no history to be broken."""
        text, tail = reference.text, _tail(reference)
        if not places_of(reference) or not re.search(r"\.[a-z]\w*$", tail):
            return []
        if reference.kind == "link" and text.startswith("/"):  # a page of a site, or a path on its writer's machine
            path = inside.get(reference.mentions[0].target)
            return [Suspect(reference, moved_to=path)] if path in self.tree.files else []
        if reference.kind != "link" and not (text.startswith(self.folders) and text.endswith(".md")):
            return []
        lessons = [
            path for path in self.tree.index.ending_in(posixpath.basename(tail)) if path.startswith(self.folders)
        ]
        meant = self.tree.index.ending_in(tail) or lessons
        return [Suspect(reference, moved_to=meant[0] if len(meant) == 1 and meant[0] != reference.doc else None)]
