"""Text files as people save them: read as clean text, written back in their own encoding."""

import codecs
import json
import re


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Read the bytes that are not valid Unicode, one by one.

    No detector can do this job. charset-normalizer and cchardet misread some valid UTF-8, ftfy knows no UTF-32, and
    chardet takes UTF-8 with one stray byte for Windows-1252 throughout, which garbles its other characters.
    """
    assert isinstance(error, UnicodeDecodeError)
    invalid = error.object[error.start : error.end]
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in invalid), error.end


codecs.register_error("as-windows-1252", _as_windows_1252)


class Source:
    """A file's bytes, and its `text`: no byte-order mark, `\\n` line ends, invalid bytes read as Windows-1252."""

    def __init__(self, data: bytes = b"") -> None:
        self.data = data
        self._encoding = json.detect_encoding(data)  # UTF-8, UTF-16 or UTF-32, with or without a byte-order mark
        self.text = data.decode(self._encoding, "as-windows-1252").replace("\r\n", "\n").replace("\r", "\n")

    def encode(self, text: str) -> bytes:
        """The bytes of an edited `text`. Lines that did not change keep their exact bytes."""
        if text == self.text:
            return self.data
        codec = self._exact_codec()
        errors = "surrogateescape" if codec == "utf-8" else "replace"
        original = self.data.decode(codec, errors)
        bom = "\ufeff" if original.startswith("\ufeff") else ""
        if (original := original.removeprefix(bom)) != self.text:
            text = self._in_original_form(text, original)
        return (bom + text).encode(codec, errors)

    def _exact_codec(self) -> str:
        """The codec that neither drops the file's byte-order mark nor changes its byte order."""
        if self._encoding in ("utf-16", "utf-32"):
            return self._encoding + ("-le" if self.data[0] == 0xFF else "-be")
        return self._encoding.removesuffix("-sig")

    def _in_original_form(self, text: str, original: str) -> str:
        """`text` with its unchanged lines as `original` has them, and its new ones saved in the same way."""
        from difflib import SequenceMatcher

        crlf = original.count("\r\n")
        counts = {"\n": original.count("\n") - crlf, "\r\n": crlf, "\r": original.count("\r") - crlf}
        newline = max(counts, key=counts.__getitem__)
        is_windows_1252 = not original.isascii() and not re.search("[^\0-\x7f\udc80-\udcff]", original)
        kept, new = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", original), split_lines(text)
        lines = [(_in_windows_1252(line) if is_windows_1252 else line).replace("\n", newline) for line in new]
        for start, target, size in SequenceMatcher(None, split_lines(self.text), new).get_matching_blocks():
            lines[target : target + size] = kept[start : start + size]
        return "".join(lines)


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, only `\\n` ends one, as in git and editors."""
    *whole, last = text.split("\n")
    return [line + "\n" for line in whole] + ([last] if last else [])


def _in_windows_1252(line: str) -> str:
    """A line that this encoding cannot hold stays UTF-8, which reads back all the same."""
    try:
        return line.encode("cp1252").decode("ascii", "surrogateescape")
    except UnicodeEncodeError:
        return line
