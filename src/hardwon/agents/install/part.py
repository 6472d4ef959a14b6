"""What `init` puts into one file."""

from abc import ABC, abstractmethod
from typing import ClassVar


class Part(ABC):
    """`remove` undoes `add`. Both raise `HardwonError` for a text that they cannot edit safely.

    `empties` holds the empty lists and tables that `add` found in the file and filled, with their exact text, so that
    `remove` can tell them from those that `add` made.
    """

    label: ClassVar[str]
    path: str

    @abstractmethod
    def add(self, text: str, empties: dict[str, str]) -> str: ...

    @abstractmethod
    def remove(self, text: str, empties: dict[str, str]) -> str: ...

    def is_husk(self, text: str) -> bool:
        """Whether a file with this text says nothing."""
        return not text.strip()
