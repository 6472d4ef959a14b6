"""For `check --diff`: what a change did to the lessons, and which findings it brought."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from hardwon.documents.findings import Finding
from hardwon.documents.slug import slug_of_path
from hardwon.documents.usual_places import is_markdown
from hardwon.upkeep.drift.findings import Drift
from hardwon.upkeep.drift.tree import WorkTree, tracked_path
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.git_log import RAW_FLAGS, parse_changes
from hardwon.workspace.source import Source
from hardwon.workspace.workspace import Workspace


class ChangeSince:
    """All that was done since the work tree's branch left `revision`, committed or not."""

    def __init__(self, workspace: Workspace, revision: str) -> None:
        self._workspace, git = workspace, workspace.git
        git.require("--diff")
        base = _base(workspace, revision)
        self._commits = set(git.run("rev-list", f"{base}..HEAD").split() if git.resolve("HEAD") else ())
        changes = parse_changes(git.run_bytes("diff", *RAW_FLAGS, "-M", base, "--"))
        pages = [change for change in changes if is_markdown(change.old_path)]
        blobs = git.blobs(change.old_blob for change in pages)
        self._edited = {change.path for change in pages}.union(git.untracked())
        self._before = {each.path: (each.old_path, blobs[each.old_blob]) for each in pages if each.old_blob in blobs}
        self._removed = {slug_of_path(change.old_path) for change in pages if change.status in "DR"}

    def affected(self, paths: Sequence[str]) -> list[str]:
        """Those of `paths` that the change edited, or that name a page that it removed."""
        edited = {path for path in paths if self._was_edited(path)}
        texts = WorkTree(self._workspace).texts_of(paths if self._removed else ())
        naming = {path for path, data in texts if self._names_removed_page(data.decode())}
        return sorted(edited | naming)

    def earlier_version(self, path: str) -> tuple[str, Source] | None:
        """An edited file's path and content before the change, unless it is new."""
        tracked = tracked_path(self._workspace, path)
        if tracked not in self._before:
            return None
        old_path, data = self._before[tracked]
        return path if old_path == tracked else old_path, Source(data)

    def new_findings(self, path: str, now: Iterable[Finding], before: Iterable[Finding]) -> Iterator[Finding]:
        """`before` are those of the earlier version. Lines shift, so findings are matched by what they say."""
        old = Counter((each.code, each.message) for each in before)
        for each in sorted(now):
            old[each.code, each.message] -= 1
            is_new = self._was_edited(path) and old[each.code, each.message] < 0
            if is_new or (each.code == "link-broken" and self._names_removed_page(each.message)):
                yield each

    def brought(self, drift: Drift) -> bool:
        """Whether the change removed what a lesson cites, or wrote the citation."""
        if drift.was and drift.kind != "commit" and (not drift.commit or drift.commit in self._commits):
            return True
        if earlier := self.earlier_version(drift.doc):
            with contextlib.suppress(HardwonError):
                return (
                    drift.reference not in earlier[1].text and drift.reference in self._workspace.read(drift.doc).text
                )
        return self._was_edited(drift.doc)

    def _was_edited(self, path: str) -> bool:
        return tracked_path(self._workspace, path) in self._edited

    def _names_removed_page(self, text: str) -> bool:
        return any(f"{slug}{end}" in text for slug in self._removed for end in (".md", "/", "]]", "|", "#"))


def _base(workspace: Workspace, revision: str) -> str:
    git = workspace.git
    start, _, end = revision.replace("...", "..").partition("..")
    if end and git.commit_named(end) != git.resolve("HEAD"):
        raise HardwonError("--diff compares with the files as they are now", fix=f"Check out {end}, and give {start}.")
    if start in ("", "HEAD"):
        return git.resolve("HEAD") or git.empty_tree()
    commit = git.commit_named(start)
    return git.run("merge-base", commit, "HEAD", ok=(0, 1, 128)).strip() or commit
