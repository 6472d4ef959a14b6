"""Cited paths and links that lead nowhere."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from hardwon.upkeep.drift.moves import Moves
from hardwon.upkeep.drift.references import MissingReference, Reference
from hardwon.upkeep.drift.tree import WorkTree, folders_of, is_vendored, possible_paths
from hardwon.workspace.git_log import Commit

_HOME = re.compile(r"/(?:Users|home|root|workspaces?|mnt|private|tmp)/")
_SAMPLES = re.compile(r"(?:^|/)(?:_*fixtures?_*|testdata|examples?|samples?|templates?)/")


def possible_paths_of(reference: Reference) -> list[str]:
    target, link = reference.mentions[0].target, reference.kind == "link"
    docs = dict.fromkeys([reference.tracked_doc, reference.doc])
    return [path for doc in docs for path in possible_paths(target, doc, link=link)]


def _tail(reference: Reference) -> str:
    return re.sub(r"^(?:\.{1,3}/|/)+", "", reference.mentions[0].target).rstrip("/")


class PathResolver:
    """Resolves cited paths and links against the work tree and its history."""

    def __init__(self, tree: WorkTree, moves: Moves, folders: Sequence[str]) -> None:
        self.tree, self.moves, self.folders = tree, moves, tuple(f"{folder}/" for folder in folders)
        self._age = moves.history.age

    def resolve(self, reference: Reference) -> list[str]:
        """The existing paths that a reference may mean: from the root, from the lesson, or inside a package."""
        if found := next(filter(self.tree.has, possible_paths_of(reference)), None):
            return [found]
        tail = _tail(reference)
        if reference.kind == "link" or ("/" in tail and self._was_moved_deeper(tail)):
            return []
        return self.tree.index.ending_in(tail)

    def _was_moved_deeper(self, path: str) -> bool:
        """Whether `path` was a full path, and matches the end of another only because the file moved there."""
        removal = self.moves.removed.get(path)
        return removal is not None and all(
            (added := self._added(other)) is not None and self._age(added) <= self._age(removal)
            for other in self.tree.index.ending_in(path)
        )

    def _added(self, path: str) -> Commit | None:
        edits = self.moves.history.edits.get(path)
        return edits[-1].commit if edits and edits[-1].status == "A" else None

    def find_missing(self, unresolved: Sequence[tuple[Reference, Commit]]) -> list[MissingReference]:
        """Look up unresolved references in git's history. Each comes with its lesson's first commit."""
        links = {each.mentions[0].target for each, _ in unresolved if each.kind == "link"}
        checkout_links = self._links_into_checkouts(links)
        pending = [(each, *self._removed_candidates(each, written, checkout_links)) for each, written in unresolved]
        arrived = self.moves.follow({path for _, paths, _ in pending for path in paths})
        found: list[MissingReference] = []
        for reference, paths, exact in pending:
            if not paths:
                found += self._broken_link(reference, checkout_links)
            else:
                destinations = {arrived.get(path) for path in paths}
                moved_to = destinations.pop() if len(destinations) == 1 else None
                found.append(MissingReference(reference, paths[0], self.moves.removed[paths[0]], moved_to, exact))
        places = [each.was or possible_paths_of(each.reference)[0] for each in found]
        ignored = self.tree.ignored(set(places))
        return [each for each, place in zip(found, places, strict=True) if each.moved_to or place not in ignored]

    def _links_into_checkouts(self, links: set[str]) -> dict[str, str]:
        """The path from the root for each absolute link into the author's own checkout of this repository.

        Other projects on that machine share some paths with this one, so a folder counts as a checkout only if most of
        the links into it lead to files of this repository.
        """
        local = sorted(link for link in links if _HOME.match(link))
        by_checkout: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for link in local:
            parts = link.split("/")
            tails = ("/".join(parts[start:]) for start in range(2, len(parts) - 1))
            if path := next((tail for tail in tails if tail in self.tree.files or tail in self.moves.removed), None):
                by_checkout[link.removesuffix(path)][link] = path
        totals = Counter(f"{folder}/" for link in local for folder in folders_of(link))
        checkouts = (folder for folder, paths in by_checkout.items() if 2 * len(paths) > totals[folder])
        return {link: path for folder in checkouts for link, path in by_checkout[folder].items()}

    def _removed_candidates(
        self, reference: Reference, written: Commit, checkout_links: dict[str, str]
    ) -> tuple[list[str], bool]:
        """The removed paths that a reference may have meant, and whether it named one in full."""
        removed, tail = self.moves.removed, _tail(reference)
        for place in (*possible_paths_of(reference), checkout_links.get(reference.mentions[0].target, "")):
            if place in removed and not is_vendored(place):
                return [place], "/" in tail or reference.kind == "link"
        if "/" not in tail and "." not in tail:
            return [], False  # a bare folder name such as `build/` is too ambiguous
        ages = {path: self._age(removed[path]) for path in self.moves.index.ending_in(tail) if not is_vendored(path)}
        since = (path for path, age in ages.items() if age < self._age(written))
        matches = [path for path in since if not _SAMPLES.search(path.removesuffix(tail))]
        return sorted(matches, key=lambda path: -ages[path]), False

    def _broken_link(self, reference: Reference, checkout_links: dict[str, str]) -> list[MissingReference]:
        """A link or a lesson's path is meant to be followed, so it is broken even if git never had its target."""
        text, tail = reference.text, _tail(reference)
        if not possible_paths_of(reference) or not re.search(r"\.[a-z]\w*$", tail):
            return []
        if reference.kind == "link" and text.startswith("/"):  # a page of a site, or a path on its writer's machine
            path = checkout_links.get(reference.mentions[0].target)
            return [MissingReference(reference, moved_to=path)] if path in self.tree.files else []
        if reference.kind != "link" and not (text.startswith(self.folders) and text.endswith(".md")):
            return []
        same_name = self.tree.index.ending_in(posixpath.basename(tail))
        candidates = self.tree.index.ending_in(tail) or [path for path in same_name if path.startswith(self.folders)]
        is_clear = len(candidates) == 1 and candidates[0] != reference.tracked_doc
        return [MissingReference(reference, moved_to=candidates[0] if is_clear else None)]
