"""What a tool is: a function of a `Call` and its arguments, and an honest account of what it may do."""

import inspect
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from hardwon.search import Search
from hardwon.workspace import HardwonError, Reporter, Workspace

_PATIENCE = 200  # lessons to embed while an agent waits; more are done in the background

Effect = Literal["reads", "adds", "rewrites"]
Limit = Annotated[int, Field(ge=1, le=200, description="The most to return.")]
Offset = Annotated[int, Field(ge=0, description="The `next_offset` of the page before.")]
DryRun = Annotated[bool, Field(description="Return the diff, and write nothing.")]
Commit = Annotated[bool, Field(description="Commit what was written, and nothing else.")]
Record = dict[str, Any]
Texts = Annotated[Sequence[str], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]


class Result(BaseModel):
    """The keys of the command's `--json`. `notes` are what it would say on stderr."""

    model_config = ConfigDict(extra="allow")

    notes: list[str] = []


class Page(Result):
    """Part of a list of `total` items. `next_offset` is null on the last part."""

    total: int
    next_offset: int | None


class Tool(NamedTuple):
    """Its name and description are the function's. `idempotent` matters only where it writes."""

    function: Callable[..., Result]
    title: str
    effect: Effect = "reads"
    idempotent: bool = True

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def arguments(self) -> list[str]:
        return list(inspect.signature(self.function).parameters)[1:]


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


def require_one(**arguments: str) -> None:
    if sum(bool(value.strip()) for value in arguments.values()) != 1:
        raise HardwonError(f"give exactly one of {', '.join(arguments)}")


def require_none(reason: str, **arguments: object) -> None:
    """An argument that would have no effect is a misunderstanding, and the agent should hear of it."""
    if given := [name for name, value in arguments.items() if value]:
        raise HardwonError(f"{' and '.join(given)} cannot be used {reason}")
