"""Cited paths and links that lead nowhere."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from hardwon.upkeep.drift.moves import Moves
from hardwon.upkeep.drift.references import MissingReference, Reference
from hardwon.upkeep.drift.tree import WorkTree, folders_of, is_sample, is_vendored, possible_paths
from hardwon.workspace.git_log import Commit

_ON_A_MACHINE = re.compile(r"/(?:Users|home|root|workspaces?|mnt|private|tmp)/|~/|[A-Za-z]:/")
_HOME_FOLDER = re.compile(r"(?:~|(?:[A-Za-z]:)?/(?:Users|home)/[^/]+)/")


def possible_paths_of(reference: Reference) -> list[str]:
    """A site's link to `page.html` means the `page.md` that it is built from."""
    target, link, base = reference.mentions[0].target, reference.kind == "link", reference.base
    targets = [target, f"{target.removesuffix('.html')}.md"] if link and target.endswith(".html") else [target]
    docs = dict.fromkeys([reference.tracked_doc, reference.doc])
    return [path for each in targets for doc in docs for path in possible_paths(each, doc, link=link, base=base)]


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
        if reference.mentions[0].is_wiki:
            return self.tree.pages_called(reference.text)
        # What has left the lesson's own package is gone, though another package has a file of that name.
        has_left_package = bool(reference.base) and f"{reference.base}/{tail}" in self.moves.removed
        if reference.kind == "link" or ("/" in tail and (has_left_package or self._was_moved_deeper(tail))):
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
        targets: defaultdict[str, set[str]] = defaultdict(set)
        for each, _ in unresolved:
            targets[each.key].add(each.mentions[0].target)
        local = {key: self._in_checkouts(paths) for key, paths in targets.items()}
        pending = [(each, *self._removed_candidates(each, written, local[each.key])) for each, written in unresolved]
        arrived = self.moves.follow({path for _, paths, _ in pending for path in paths})
        found: list[MissingReference] = []
        for reference, paths, exact in pending:
            if not paths:
                found += self._broken_link(reference, local[reference.key])
            else:
                destinations = {arrived.get(path) for path in paths}
                moved_to = destinations.pop() if len(destinations) == 1 else None
                found.append(MissingReference(reference, paths[0], self.moves.removed[paths[0]], moved_to, exact))
        places = [each.was or possible_paths_of(each.reference)[0] for each in found]
        ignored = self.tree.ignored(set(places))
        return [each for each, place in zip(found, places, strict=True) if each.moved_to or place not in ignored]

    def _in_checkouts(self, targets: set[str]) -> dict[str, str]:
        """The path from the root for each of a lesson's absolute paths into its author's checkout of this repository.

        Other projects on that machine share some paths with this one, so a folder counts as a checkout only if most of
        the paths into it lead to files of this repository.
        """
        local = sorted(filter(_ON_A_MACHINE.match, targets))
        by_checkout: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for link in local:
            parts = link.split("/")
            tails = ("/".join(parts[start:]) for start in range(2, len(parts) - 1))
            if path := next((tail for tail in tails if tail in self.tree.files or tail in self.moves.removed), None):
                by_checkout[link.removesuffix(path)][link] = path
        totals = Counter(f"{folder}/" for link in local for folder in folders_of(link))
        checkouts = (folder for folder, paths in by_checkout.items() if 2 * len(paths) > totals[folder])
        checkouts = (folder for folder in checkouts if not _HOME_FOLDER.fullmatch(folder))
        return {link: path for folder in checkouts for link, path in by_checkout[folder].items()}

    def _removed_candidates(
        self, reference: Reference, written: Commit, checkout_links: dict[str, str]
    ) -> tuple[list[str], bool]:
        """The removed paths that a reference may have meant, and whether it named one in full."""
        removed, tail = self.moves.removed, _tail(reference)
        for place in (*possible_paths_of(reference), checkout_links.get(reference.mentions[0].target, "")):
            if place in removed and not is_vendored(place):
                return [place], "/" in tail or reference.kind == "link"
        if "/" not in tail and "." not in tail and not tail.endswith("file"):
            return [], False  # a bare folder name such as `build/` is too ambiguous
        ages = {path: self._age(removed[path]) for path in self.moves.index.ending_in(tail) if not is_vendored(path)}
        since = (path for path, age in ages.items() if age < self._age(written))
        matches = [path for path in since if not is_sample(path.removesuffix(tail))]
        return sorted(matches, key=lambda path: -ages[path]), False

    def _broken_link(self, reference: Reference, checkout_links: dict[str, str]) -> list[MissingReference]:
        """A link or a lesson's path is meant to be followed, so it is broken even if git never had its target."""
        text, tail = reference.text, _tail(reference)
        if not possible_paths_of(reference) or not re.search(r"\.[a-z]\w*$", tail):
            return []
        if reference.mentions[0].is_absolute:  # a page of a site, or a path on its writer's machine
            path = checkout_links.get(reference.mentions[0].target)
            return [MissingReference(reference, moved_to=path)] if path in self.tree.files else []
        if reference.kind != "link" and not (text.startswith(self.folders) and text.endswith(".md")):
            return []
        same_name = self.tree.index.ending_in(posixpath.basename(tail))
        candidates = self.tree.index.ending_in(tail) or [path for path in same_name if path.startswith(self.folders)]
        is_clear = len(candidates) == 1 and candidates[0] != reference.tracked_doc
        return [MissingReference(reference, moved_to=candidates[0] if is_clear else None)]
