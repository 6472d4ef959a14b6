"""What a tool is: a function of a `Call` and its arguments, and an honest account of what it may do."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field

from hardwon.search.engine import Search
from hardwon.workspace.reporter import Reporter
from hardwon.workspace.workspace import Workspace

_PATIENCE = 200  # lessons to embed while an agent waits; more are done in the background

Effect = Literal["reads", "adds", "rewrites"]
Limit = Annotated[int, Field(ge=1, le=200, description="The most to return.")]
Offset = Annotated[int, Field(ge=0, description="How many to skip, to get the next page.")]
DryRun = Annotated[bool, Field(description="Return the diff, and write nothing.")]


class Result(BaseModel):
    """`notes` are what a command would say on stderr."""

    notes: list[str] = []


class Tool(NamedTuple):
    """Its name and description are the function's. `idempotent` matters only where it writes."""

    function: Callable[..., Result]
    title: str
    effect: Effect = "reads"
    idempotent: bool = True


class WarmSearch:
    """The one `Search` that all calls share, one at a time."""

    def __init__(self, root: Path) -> None:
        self._search = Search(Workspace(root), patience=_PATIENCE)
        self._turn = threading.Lock()

    @contextmanager
    def lent(self, reporter: Reporter) -> Iterator[Search]:
        with self._turn:
            self._search.workspace.reporter = reporter
            yield self._search


class Call:
    """One call's view of the repository. It is new each time, so that nothing it remembers can be out of date."""

    def __init__(self, root: Path, search: WarmSearch) -> None:
        self.notes: list[str] = []
        self.workspace = Workspace(root, Reporter(self.notes.append))
        self._search = search

    @contextmanager
    def search(self) -> Iterator[Search]:
        with self._search.lent(self.workspace.reporter) as search:
            yield search
