"""Which file of the work tree has a name or a piece of code, outside comments.

A search reads every source file, so its answers are remembered, and corrected from the files that have changed.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from hardwon.analysis.definitions import is_comment, is_source
from hardwon.upkeep.drift.tree import WorkTree, is_vendored

# For `bytes.translate`: turns all that is no part of a name into spaces, far faster than a regex finds words.
_WORDS_APART = bytes(byte if bytes([byte]).isalnum() or byte in b"_$" else 32 for byte in range(256))
_SAME_QUOTES = bytes.maketrans(b"'`", b'""')
_COMMENT_LINE = re.compile(rb"\n[ \t]*(?://|/\*|\* |#(?![\w\[!])|-- )[^\n]*")
_METADATA_FOLDERS = (".hardwon/", ".specture/")  # the catalog and the kept file quote names without using them


def is_searched(path: str) -> bool:
    return is_source(path) and not is_vendored(path) and not path.startswith(_METADATA_FOLDERS)


def is_name(text: str) -> bool:
    return bool(re.fullmatch(r"[\w$]+", text))


def squeezed(code: str | bytes) -> bytes:
    """Code without its comment lines, and without what a formatter may change."""
    data = _encoded(code) if isinstance(code, str) else code
    return _COMMENT_LINE.sub(b"", b"\n" + data).translate(_SAME_QUOTES, b" \t\r\n,;\\")


class CodeSearch:
    """`answers` holds the first file that has each name or piece of code searched for, or nothing if none has."""

    def __init__(self, tree: WorkTree, answers: dict[str, str]) -> None:
        self._tree, self.answers = tree, answers

    def find(self, sought: Collection[str]) -> dict[str, str]:
        """Those of `sought` that the code has, each with a file."""
        if unknown := {each for each in sought if each not in self.answers}:
            self.answers |= dict.fromkeys(unknown, "") | self._search(unknown, self._tree.files)
        return {each: self.answers[each] for each in sought if self.answers[each]}

    def update(self, changed: Collection[str]) -> set[str]:
        """Correct the answers now that these files have changed, and return what has another answer."""
        before = dict(self.answers)
        files = [path for path in changed if path in self._tree.files and is_searched(path)]
        found = self._search(before, files) if files else {}
        for each, old in before.items():
            if each in found and (not old or found[each] <= old):
                self.answers[each] = found[each]
            elif old in changed:
                del self.answers[each]
        self.find(before)
        return {each for each, old in before.items() if self.answers[each] != old}

    def _search(self, sought: Iterable[str], files: Iterable[str]) -> dict[str, str]:
        by_word: defaultdict[bytes, set[str]] = defaultdict(set)  # a file without the longest word needs no closer look
        for each in sought:
            by_word[_longest_word_and_squeezed(each)[0]].add(each)
        words, found = set(by_word), {}
        for path, data in self._tree.texts_of(sorted(filter(is_searched, files))):
            code = SearchedCode(data)
            for word in words.intersection(_words(data)):
                for each in [each for each in by_word[word] if code.has(each)]:
                    found[each] = path
                    by_word[word].remove(each)
                if not by_word[word]:
                    words.remove(word)
            if not words:
                break
        return found


class SearchedCode:
    """One file's code."""

    def __init__(self, data: bytes) -> None:
        self._data, self._squeezed = data, b""

    def has(self, sought: str) -> bool:
        if is_name(sought):
            return any(not is_comment(line) for line in self._lines_with(_encoded(sought)))
        word, code = _longest_word_and_squeezed(sought)
        if word not in self._data:
            return False
        self._squeezed = self._squeezed or squeezed(self._data)
        if code[-1:].isdigit() and code in self._squeezed:  # `size = 20` is not in `size = 200`
            return bool(re.search(re.escape(code) + rb"(?![._]?\d|\*\d)", self._squeezed))
        return code in self._squeezed

    def _lines_with(self, name: bytes) -> Iterator[str]:
        data = self._data
        at = data.find(name)
        while at >= 0:
            end = at + len(name)
            if not re.search(rb"\w", data[max(at - 1, 0) : at] + data[end : end + 1]):
                yield data[data.rfind(b"\n", 0, at) + 1 : end][:200].decode(errors="replace")
            at = data.find(name, end)


@lru_cache(maxsize=1024)  # one lesson's pieces are looked for in many files
def _longest_word_and_squeezed(code: str) -> tuple[bytes, bytes]:
    return max(_encoded(code).translate(_WORDS_APART).split() or [b""], key=len), squeezed(code)


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def _words(data: bytes) -> list[bytes]:
    """`$` is part of a name in JavaScript, and stands before one in a shell."""
    words = data.translate(_WORDS_APART)
    return words.replace(b"$", b" ").split() + words.split() if b"$" in words else words.split()
