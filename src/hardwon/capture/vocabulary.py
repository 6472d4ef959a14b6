"""How a repository already spells its modules, components, tags, causes and folders."""

from collections import Counter
from collections.abc import Mapping

from hardwon.documents.slug import kebab
from hardwon.search import Search

Uses = Mapping[str, Counter[str]]


class Vocabulary:
    def __init__(self, uses: Uses) -> None:
        self._uses = uses

    @classmethod
    def of(cls, search: Search) -> "Vocabulary":
        return cls(search.names())

    def commonest(self, field: str) -> list[str]:
        return [name for name, _ in self._uses.get(field, Counter()).most_common()]

    def spelling(self, field: str, name: str) -> str:
        """The commonest way in which the repository writes `name`, whatever its case, joints and plural."""
        key = _key(name)
        return next((known for known in self.commonest(field) if key and _key(known) == key), name)


def _key(name: str) -> str:
    letters = kebab(name.replace("+", "p").replace("#", "sharp")).replace("-", "")
    return letters.removesuffix("s") if len(letters) > 5 else letters
