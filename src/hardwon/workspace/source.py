"""Text files as people save them: read as clean text, written back in their own encoding."""

import codecs
import functools
import re

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Source:
    """A file's bytes, and its `text`: no byte-order mark, `\\n` line ends, stray bytes read as Latin-1."""

    def __init__(self, data: bytes = b"") -> None:
        self.data = data
        self._bom, self._encoding = _encoding_of(data)
        body = data[len(self._bom) :]
        try:
            self._raw = text = body.decode(self._encoding)
        except UnicodeDecodeError:
            self._raw = body.decode(self._encoding, self._on_error)
            text = self._raw.translate(_stray_bytes())
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")

    @property
    def _on_error(self) -> str:
        return "surrogateescape" if self._encoding == "utf-8" else "replace"

    def encode(self, text: str) -> bytes:
        """The bytes of an edited `text`. Lines that did not change keep their exact bytes."""
        if text == self.text:
            return self.data
        if self._raw != self.text:
            text = self._in_original_form(text)
        return self._bom + text.encode(self._encoding, self._on_error)

    def _in_original_form(self, text: str) -> str:
        from difflib import SequenceMatcher

        raw = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", self._raw)
        old, new = split_lines(self.text), split_lines(text)
        crlf = self._raw.count("\r\n")
        counts = {"\n": self._raw.count("\n") - crlf, "\r\n": crlf, "\r": self._raw.count("\r") - crlf}
        newline = max(counts, key=counts.__getitem__)
        legacy = not self.text.isascii() and not re.search("[^\0-\x7f\udc80-\udcff]", self._raw)
        lines = [(_as_legacy(line) if legacy else line).replace("\n", newline) for line in new]
        for start, target, size in SequenceMatcher(None, old, new).get_matching_blocks():
            lines[target : target + size] = raw[start : start + size]
        return "".join(lines)


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, only `\\n` ends one, as in git and editors."""
    *whole, last = text.split("\n")
    return [line + "\n" for line in whole] + ([last] if last else [])


def _encoding_of(data: bytes) -> tuple[bytes, str]:
    for bom, encoding in _BOMS:
        if data.startswith(bom):
            return bom, encoding
    head = data[:200]
    if head.count(0) > len(head) // 4:  # UTF-16 with no mark: every other byte of ASCII text is zero
        return b"", "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    return b"", "utf-8"


@functools.cache
def _stray_bytes() -> dict[int, str]:
    """The character for each byte that UTF-8 has left undecoded."""
    return {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0x100)}


def _as_legacy(line: str) -> str:
    try:
        return line.encode("cp1252").decode("ascii", "surrogateescape")
    except UnicodeEncodeError:
        return line
