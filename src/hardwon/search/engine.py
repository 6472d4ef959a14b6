"""Recall: keeps the index current, and answers for a text, a file or a change."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from hardwon.search.answers import answer_of, matches_for, with_definitions
from hardwon.search.confidence import CONFIDENT, WORTH_EMBEDDING
from hardwon.search.index.facets import FIELD_VALUE, GUARDED, OWN, facet
from hardwon.search.index.records import Answer, Card
from hardwon.search.index.store import Index, is_cache_failure
from hardwon.search.index.view import IndexView, both
from hardwon.search.query import Query, parse_query
from hardwon.search.rank.status_weight import final_order
from hardwon.workspace import limits
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import plural
from hardwon.workspace.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.search.hit import Hit
    from hardwon.search.rank.semantic import SemanticIndex

T = TypeVar("T")
_MAX_EMBEDDED_WITHOUT_WAIT = 2  # records


class Search:
    """Holds the index and the embedding model open. Keep one for many calls, and use it from one thread at a time.

    With `wait` off, as in the hook, it scans the files once, never blocks or downloads, answers from the index as it
    is, and updates that in the background. With more than `patience` records to embed, it answers by words alone.
    """

    def __init__(
        self, workspace: Workspace, *, wait: bool = True, patience: int | None = None, download: bool = True
    ) -> None:
        self.workspace = workspace
        self._wait, self._download = wait, download and wait
        self._max_new = patience if wait else _MAX_EMBEDDED_WITHOUT_WAIT
        self._index = Index(workspace)
        self._scanned = False
        self._semantic: SemanticIndex | None = None
        self._loaded_manifest = b""  # the manifest whose records `_semantic` holds

    def build(self) -> int:
        """Bring the index and the embeddings up to date, and return the number of lessons."""
        self.with_index(self.semantic, None)
        return self.count()

    def count(self) -> int:
        """The repository's own lessons."""
        return self.with_index(lambda view: view.count(both(view.having(facet("kind", "lesson")), view.having(OWN))), 0)

    def guarded(self) -> list[Card]:
        """The repository's own lessons that have guards."""
        return self._cards_with(GUARDED)

    def tagged(self, tag: str) -> list[Card]:
        """The repository's own lessons that have this tag."""
        return self._cards_with(facet(FIELD_VALUE, f"tags={tag}"))

    def field_values(self) -> dict[str, Counter[str]]:
        """For `module`, `component`, `tags`, `root_cause` and `folder`: how many lessons have each spelling."""
        uses: dict[str, Counter[str]] = defaultdict(Counter)
        facets: dict[str, int] = self.with_index(lambda view: view.facet_counts(facet(FIELD_VALUE, "")), {})
        for each, count in facets.items():
            _, field, name = each.split("=", 2)
            uses[field][name] = count
        return uses

    def recall(self, text: str, limit: int = 5, *, explain: bool = False) -> list["Hit"]:
        """The best records, relevant or not."""
        from hardwon.search.explain import explanation_of

        query = _parse(text, None)
        near = self._near(query)

        def answers(view: IndexView) -> list[Answer]:
            semantic = self.semantic(view) if query.text.strip() else None
            found = [
                answer_of(query, each, asked=True)._replace(
                    explanation=explanation_of(query, each, near) if explain else ()
                )
                for each in matches_for(view, query, semantic, limit, near=near, asked=True)
            ]
            return with_definitions(view, query, found)

        return [hit_of(each) for each in self._best(answers, limit, near)]

    def confident_lessons(self, text: str, limit: int = 2, *, output: bool | None = None) -> list[Answer]:
        """The lessons to give unasked. The embedding model is loaded only if the words already suggest one."""
        query = _parse(text[-limits.QUERY_BYTES :], output)
        near = self._near(query)

        def confident(view: IndexView) -> list[Answer]:
            matches = list(matches_for(view, query, None, limit, near=near))
            if not query.is_output and any(each.confidence > WORTH_EMBEDDING for each in matches):
                matches = list(matches_for(view, query, self.semantic(view), limit, near=near))
            lessons = (each for each in matches if each.card.kind == "lesson")
            return [answer_of(query, each) for each in lessons if each.confidence >= CONFIDENT]

        return [each for each in self._best(confident, limit, near) if each.confidence >= CONFIDENT]

    def for_file(self, path: str, limit: int = 5) -> list["Hit"]:
        """The records that cite this file or folder, a folder above it, or a symbol that it defines."""
        return [hit_of(each) for each in self.citing(path, limit)]

    def citing(self, path: str, limit: int) -> list[Answer]:
        """`for_file` for the hook, which keeps to `Answer`."""
        from hardwon.search.rank.by_code import for_file

        return self._best(lambda view: for_file(self.workspace, view, path), limit)

    def for_diff(self, revision: str = "", limit: int = 5) -> list["Hit"]:
        """The records that cite the files and symbols changed since `revision`, or in the range `A..B`."""
        from hardwon.search.rank.by_code import for_change, read_change

        change = read_change(self.workspace, revision)
        if not change.files:
            self.workspace.reporter.note(f"nothing has changed since {revision or 'the last commit'}")
        return [hit_of(each) for each in self._best(lambda view: for_change(self.workspace, view, change), limit)]

    def with_index(self, read: Callable[[IndexView], T], default: T) -> T:
        """Call `read` on the current index, which is rebuilt if it turns out to be damaged."""
        try:
            ready = self._scanned or self._index.refresh(wait=self._wait)
            self._scanned = ready and not self._wait
            if self._index.outdated:
                self._update_in_background()
            for why in self._index.manifest.skipped.values():
                self.workspace.reporter.note(f"skipped {why}")
            return read(self._index.view()) if ready else default
        except BaseException as error:
            if not is_cache_failure(error):
                raise
        if self._wait:
            self._index.recover()
            return read(self._index.view())
        self._index.discard()
        self._scanned = False
        self._update_in_background()
        return default

    def semantic(self, view: IndexView) -> "SemanticIndex | None":
        """The embeddings of all that `view` holds, or None where this call has to search by words alone."""
        from hardwon.search.index.embedding import load_embedder

        embedder = load_embedder(self.workspace.reporter, download=self._download) if view.size else None
        if embedder is None:
            return None
        if self._semantic is None or self._semantic.cache.embedder is not embedder:
            from hardwon.search.rank.semantic import SemanticIndex

            self._semantic, self._loaded_manifest = SemanticIndex(embedder, self.workspace.reporter), b""
        self._semantic.cache.reporter = self.workspace.reporter  # a server gives each call its own
        manifest = self._index.manifest
        if self._loaded_manifest is not manifest.data:
            missing = self._semantic.load(view, " ".join(manifest.digests.values()).split(), self._max_new)
            if missing:
                later = "are embedded in the background" if self._update_in_background() else "are not embedded"
                self.workspace.reporter.note(f"searching by words alone while {plural(missing, 'lesson')} {later}")
                return None
            self._loaded_manifest = manifest.data
        return self._semantic

    def _cards_with(self, wanted: str) -> list[Card]:
        return self.with_index(
            lambda view: [view.stored(each).card for each in view.best(view.having(wanted), view.size)], []
        )

    def _near(self, query: Query) -> str:
        """Text that names the packages concerned: the working folder, and whatever paths the query holds."""
        return f"{self.workspace.start.relative_to(self.workspace.root).as_posix()}/\n{query.text}".replace("\\", "/")

    def _best(self, answer: Callable[[IndexView], Sequence[Answer]], limit: int, near: str = "") -> list[Answer]:
        if limit < 1:
            raise HardwonError(f"the limit is {limit}", fix="It must be 1 or more.")
        ordered: list[Answer] = self.with_index(lambda view: final_order(view, answer(view), near), [])
        return ordered[:limit]

    def _update_in_background(self) -> bool:
        from hardwon.search.index import background

        return background.start(self.workspace)


def _parse(text: str, output: bool | None) -> Query:
    if len(text) > limits.QUERY_BYTES:
        size = f"{limits.QUERY_BYTES // limits.MB} MB"
        raise HardwonError(f"the query is over the limit of {size}", fix="Give the end of the log, as with `tail`.")
    return parse_query(text, output=output)


def hit_of(answer: Answer) -> "Hit":
    """The hook keeps to `Answer`, because importing `dataclasses` for `Hit` would be a sixth of its time."""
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
        line=card.line,
        anchor=card.anchor,
        explanation=answer.explanation,
    )
