"""Recall: keeps the index current, and answers for a text, a file or a change."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from hardwon.search import standing
from hardwon.search.answers import answers_to
from hardwon.search.confidence import CONFIDENT
from hardwon.search.defined import with_definitions
from hardwon.search.entries import Card
from hardwon.search.index import Index, is_cache_failure
from hardwon.search.marks import GUARDED, NAME, mark
from hardwon.search.query import Query, parse
from hardwon.search.view import Answer, View, both
from hardwon.workspace import limits
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import plural
from hardwon.workspace.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.search.hit import Hit
    from hardwon.search.meaning import Meaning

T = TypeVar("T")
_AT_ONCE = 2  # entries that a caller who cannot wait will still embed
_WORTH_THE_MODEL = 0.08


class Search:
    """Keep one for many calls, from one thread at a time: it holds the index open, and the model.

    With `wait` off it is for one event: it looks at the files once, never blocks or downloads, answers from what there
    is, and catches up in the background.
    `patience` is the most entries that it embeds before answering; with more to do, it answers by words.
    """

    def __init__(
        self, workspace: Workspace, *, wait: bool = True, patience: int | None = None, download: bool = True
    ) -> None:
        self.workspace = workspace
        self._wait, self._download = wait, download and wait
        self._patience = patience if wait else _AT_ONCE
        self._index = Index(workspace)
        self._looked = False
        self._meaning: Meaning | None = None
        self._covered = b""  # the manifest whose entries `_meaning` holds

    def build(self) -> int:
        """Bring the index and the embeddings up to date, and return the number of lessons."""
        self.ask(self.meaning, None)
        return self.count()

    def count(self) -> int:
        """The repository's own lessons."""
        own = mark("kind", "lesson"), mark("origin", "")
        return self.ask(lambda view: view.count(both(*map(view.marked, own))), 0)

    def guarded(self) -> list[Card]:
        """The repository's own lessons that have guards."""
        return self.ask(
            lambda view: [view.stored(each).card for each in view.best(view.marked(GUARDED), view.size)], []
        )

    def names(self) -> dict[str, Counter[str]]:
        """For `module`, `component`, `tags`, `root_cause` and `folder`: how many lessons have each spelling."""
        uses: dict[str, Counter[str]] = defaultdict(Counter)
        marks: dict[str, int] = self.ask(lambda view: view.marks_from(mark(NAME, "")), {})
        for each, count in marks.items():
            _, field, name = each.split("=", 2)
            uses[field][name] = count
        return uses

    def recall(self, text: str, limit: int = 5) -> list["Hit"]:
        """The best entries, relevant or not."""
        query = _parse(text, None)

        def answers(view: View) -> list[Answer]:
            meaning = self.meaning(view) if query.text.strip() else None
            return with_definitions(view, query, answers_to(view, query, meaning, limit, asked=True))

        return self._hits(answers, limit)

    def applying(self, text: str, limit: int = 2, *, output: bool | None = None) -> list[Answer]:
        """The lessons that are sure enough to be given unasked. The model is loaded only where words hint at one."""
        query = _parse(text[-limits.QUERY_BYTES :], output)

        def sure(view: View) -> list[Answer]:
            answers = answers_to(view, query, None, limit)
            if not query.is_output and any(each.confidence > _WORTH_THE_MODEL for each in answers):
                answers = answers_to(view, query, self.meaning(view), limit)
            return [each for each in answers if each.confidence >= CONFIDENT and each.card.kind == "lesson"]

        return self._best(sure, limit)

    def for_file(self, path: str, limit: int = 5) -> list["Hit"]:
        """What cites this file or folder, a folder above it, or a symbol that it defines."""
        return [hit_of(each) for each in self.tied_to(path, limit)]

    def tied_to(self, path: str, limit: int) -> list[Answer]:
        from hardwon.search import ties

        return self._best(lambda view: ties.for_file(self.workspace, view, path), limit)

    def for_diff(self, revision: str = "", limit: int = 5) -> list["Hit"]:
        """What cites the files and symbols changed since `revision`, or in the range `A..B`."""
        from hardwon.search.change import for_change, read_change

        change = read_change(self.workspace, revision)
        if not change.files:
            self.workspace.reporter.note(f"nothing has changed since {revision or 'the last commit'}")
        return self._hits(lambda view: for_change(self.workspace, view, change), limit)

    def ask(self, question: Callable[[View], T], without_index: T) -> T:
        """Put a question to the current index. If that turns out to be damaged, it is rebuilt."""
        try:
            ready = self._looked or self._index.refresh(wait=self._wait)
            self._looked = ready and not self._wait
            if self._index.outdated:
                self._catch_up()
            for why in self._index.manifest.skipped.values():
                self.workspace.reporter.note(f"skipped {why}")
            return question(self._index.view()) if ready else without_index
        except BaseException as error:
            if not is_cache_failure(error):
                raise
        if self._wait:
            self._index.recover()
            return question(self._index.view())
        self._index.discard()
        self._looked = False
        self._catch_up()
        return without_index

    def meaning(self, view: View) -> "Meaning | None":
        """The embeddings of all that `view` holds, or None where this call has to do by words alone."""
        from hardwon.search.embedding import load_embedder

        embedder = load_embedder(self.workspace.reporter, download=self._download) if view.size else None
        if embedder is None:
            return None
        if self._meaning is None or self._meaning.cache.embedder is not embedder:
            from hardwon.search.meaning import Meaning

            self._meaning, self._covered = Meaning(embedder, self.workspace.reporter), b""
        manifest = self._index.manifest
        if self._covered is not manifest.data:
            missing = self._meaning.cover(view, " ".join(manifest.digests.values()).split(), self._patience)
            if missing:
                later = "are embedded in the background" if self._catch_up() else "are not embedded"
                self.workspace.reporter.note(f"searching by words alone while {plural(missing, 'lesson')} {later}")
                return None
            self._covered = manifest.data
        return self._meaning

    def _hits(self, answer: Callable[[View], Sequence[Answer]], limit: int) -> list["Hit"]:
        return [hit_of(each) for each in self._best(answer, limit)]

    def _best(self, answer: Callable[[View], Sequence[Answer]], limit: int) -> list[Answer]:
        if limit < 1:
            raise HardwonError(f"the limit is {limit}", fix="It must be 1 or more.")
        ordered: list[Answer] = self.ask(lambda view: standing.in_order(view, answer(view)), [])
        return ordered[:limit]

    def _catch_up(self) -> bool:
        from hardwon.search import background

        return background.start(self.workspace)


def _parse(text: str, output: bool | None) -> Query:
    if len(text) > limits.QUERY_BYTES:
        size = f"{limits.QUERY_BYTES // limits.MB} MB"
        raise HardwonError(f"the query is over the limit of {size}", fix="Give the end of the log, as with `tail`.")
    return parse(text, output=output)


def hit_of(answer: Answer) -> "Hit":
    """The hook does without: importing `dataclasses` would be a sixth of its time."""
    from hardwon.search.hit import Hit

    card = answer.card
    return Hit(
        path=card.path,
        title=card.title,
        score=round(answer.score, 4),
        confident=answer.confidence >= CONFIDENT,
        confidence=round(answer.confidence, 3),
        why=answer.why,
        fix=card.fix,
        kind=card.kind,
        status=card.status,
        origin=card.origin,
    )
