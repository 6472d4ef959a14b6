"""Words and code to generate lessons from: those of Python's standard library, at their natural frequencies."""

import functools
import keyword
import random
import re
import sysconfig
from pathlib import Path
from typing import NamedTuple

_PACKAGES = ("", "asyncio", "email", "http", "logging", "multiprocessing", "unittest", "urllib", "xml/dom")


class Vocabulary(NamedTuple):
    running: list[str]  # with every repeat, so that an even draw follows Zipf's law
    distinct: list[str]
    code: list[str]  # lines


@functools.cache
def vocabulary() -> Vocabulary:
    library = Path(sysconfig.get_path("stdlib"))
    files = sorted(file for package in _PACKAGES for file in (library / package).glob("[a-z]*.py"))
    running, code = [], []
    for file in files:
        for number, part in enumerate(file.read_text(encoding="utf-8", errors="replace").split('"""')):
            if number % 2:
                running += re.findall(r"(?<![\w.])[a-z]{1,14}(?![\w(])", part.lower())
            else:
                code += (line for line in part.split("\n") if line.strip() and "`" not in line and len(line) < 100)
    distinct = sorted(
        {word for word in running if len(word) > 3 and not keyword.iskeyword(word)} - {"true", "false", "null"}
    )
    return Vocabulary(running, distinct, code)


class Topic:
    """One lesson's subject: a few words and identifiers that recur in it and are rare elsewhere."""

    def __init__(self, seed: str) -> None:
        self.random = chance = random.Random(seed)
        self.words = chance.sample(vocabulary().distinct, 24)
        pairs = [chance.sample(self.words, 2) for _ in range(8)]
        self.names = [f"{a}_{b}" if number % 2 else f"{a}{b.title()}" for number, (a, b) in enumerate(pairs)]
        self._own = [*self.words * 2, *(f"`{name}`" for name in self.names * 2)]

    def phrase(self, length: int) -> str:
        own = length // 4
        words = self.random.choices(vocabulary().running, k=length - own) + self.random.choices(self._own, k=own)
        self.random.shuffle(words)
        return " ".join(words)

    def sentence(self) -> str:
        text = self.phrase(self.random.randint(8, 24))
        return f"{text[0].upper()}{text[1:]}."

    def plain(self, length: int) -> str:
        """Words that need no quotes in YAML, half of them the topic's."""
        words = self.random.sample(self.words, length // 2) + self.random.choices(vocabulary().running, k=length // 2)
        self.random.shuffle(words)
        return " ".join(words).capitalize()

    def code(self, lines: int) -> list[str]:
        start = self.random.randrange(len(vocabulary().code) - lines)
        return [f"def {self.random.choice(self.names)}(self):", *vocabulary().code[start : start + lines]]
