"""Finding drift: gather what lessons cite, ask git what has gone, then weigh each lesson's own words."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.upkeep.drift import commits, symbols
from hardwon.upkeep.drift.cited import Reference, Standing, Suspect, references
from hardwon.upkeep.drift.history import Commit, History
from hardwon.upkeep.drift.kept import read_kept
from hardwon.upkeep.drift.mentions import mentions
from hardwon.upkeep.drift.moves import Moves
from hardwon.upkeep.drift.paths import Paths, places_of
from hardwon.upkeep.drift.removals import Removals
from hardwon.upkeep.drift.tree import Tree
from hardwon.upkeep.drift.verdict import Writing, lapses_in
from hardwon.workspace.source import Source
from hardwon.workspace.workspace import Workspace

_FEW_COMMITS = 100


class Survey:
    """One look at a repository. git is asked nothing until something that is cited is not where it should be.

    A `brief` one is for a few lessons, and for someone who is waiting: it skips commit ids and, where many diffs
    are yet to be read, symbols too, and is then `partial`.
    """

    def __init__(self, workspace: Workspace, *, brief: bool = False) -> None:
        self.workspace = workspace
        self.lessons = Lessons(workspace)
        self.tree = Tree(workspace)
        self.partial = False
        self._brief = brief

    @cached_property
    def history(self) -> History:
        return History(self.workspace, self.lessons.folders)

    @cached_property
    def moves(self) -> Moves:
        return Moves(self.history, self.tree)

    def of(self, lessons: Iterable[Lesson]) -> dict[str, Standing]:
        standings: dict[str, Standing] = {}
        doubtful: list[Reference] = []
        for lesson in lessons:
            standings[lesson.path] = standing = Standing()
            doubtful += self._not_at_hand(references(lesson.path, mentions(lesson.document)), standing)
        suspects: defaultdict[str, list[Suspect]] = defaultdict(list)
        for suspect in (
            *self._paths([each for each in doubtful if each.kind in ("path", "link")], standings),
            *self._symbols([each for each in doubtful if each.kind == "symbol"], standings),
            *self._commits([each for each in doubtful if each.kind == "commit"]),
        ):
            suspects[suspect.reference.doc].append(suspect)
        writings = self._writings(list(suspects))
        for lesson in self.lessons.each(list(suspects)):
            standings[lesson.path].lapses = lapses_in(lesson, suspects[lesson.path], writings[lesson.path])
        return standings

    def unanswered(self, lessons: Iterable[Lesson]) -> dict[str, Standing]:
        """As `of`, less the findings that a Keep has answered."""
        standings, kept = self.of(lessons), read_kept(self.workspace)
        for path, standing in standings.items():
            standing.lapses = [lapse for lapse in standing.lapses if lapse.key not in kept.get(path, ())]
        return standings

    def _not_at_hand(self, cited: list[Reference], standing: Standing) -> list[Reference]:
        """Those that a look at the disk does not settle."""
        rest = []
        for reference in cited:
            places = places_of(reference) if reference.kind in ("path", "link") else []
            if found := next(filter(self.tree.on_disk, places), None):
                standing.paths[reference.text] = found
            elif not (self._brief and reference.kind == "commit"):
                rest.append(reference)
        if not self._brief:
            return rest
        named = symbols.names_of(each for each in rest if each.kind == "symbol")
        seen = symbols.in_use(self.tree, named, standing.paths.values()).keys()
        return [each for each in rest if each.kind != "symbol" or symbols.names_of([each]) - seen]

    def _paths(self, cited: list[Reference], standings: dict[str, Standing]) -> list[Suspect]:
        if not cited:
            return []
        paths = Paths(self.tree, self.moves, self.lessons.folders)
        missing: list[tuple[Reference, Commit]] = []
        first: dict[str, Commit] = {}
        for reference in cited:
            holding = paths.holding(reference)
            if len(holding) == 1:
                standings[reference.doc].paths[reference.text] = holding[0]
            elif not holding:
                if reference.doc not in first:
                    versions = self.history.versions(reference.doc)
                    first[reference.doc] = versions[0].commit if versions else self.history.work_tree
                missing.append((reference, first[reference.doc]))
        return paths.suspects(missing)

    def _symbols(self, cited: list[Reference], standings: dict[str, Standing]) -> list[Suspect]:
        if not cited or not self.history.head:
            return []
        removals = Removals(self.history)
        self.partial = self._brief and len(removals.unread) > _FEW_COMMITS
        if self.partial:
            return []
        removals.read()
        found, alive = symbols.suspects(self.tree, removals, cited, every_name=not self._brief)
        for reference in cited:
            standings[reference.doc].symbols |= {
                name: alive[name] for name in symbols.names_in(reference.text) if name in alive
            }
        return found

    def _commits(self, cited: list[Reference]) -> list[Suspect]:
        return commits.suspects(self.history, cited) if cited else []

    def _writings(self, docs: list[str]) -> dict[str, Writing]:
        if not docs:
            return {}
        versions = {doc: self.history.versions(doc) for doc in docs}
        blobs = self.workspace.git.blobs(edit.blob for edits in versions.values() for edit in edits)
        return {
            doc: Writing(
                [(edit.commit, Source(blobs[edit.blob]).text if edit.blob in blobs else None) for edit in edits],
                self.history.work_tree,
            )
            for doc, edits in versions.items()
        }
