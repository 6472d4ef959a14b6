"""Slugs: file names from titles, and the names of lessons from their paths."""

import posixpath
import re
import unicodedata

from hardwon.documents.usual_places import is_markdown

_MAX_BYTES = 80
_RESERVED = r"con|prn|aux|nul|(?:com|lpt)[\d¹²³]|readme|index"  # by Windows, or for index pages


def kebab(text: str) -> str:
    """Lower case with hyphens. Letters of every script stay, with their marks."""
    text = unicodedata.normalize("NFKC", re.sub("['’\ufe00-\ufe0f]", "", text)).lower()
    kept = "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in text)
    return "-".join(word for word in kept.split() if any(char.isalnum() for char in word))


def slug_of(title: str, fallback: str = "lesson") -> str:
    """A file name, without its extension, that is safe on every system."""
    slug = kebab(title)
    if len(slug.encode()) > _MAX_BYTES:
        cut = slug.encode()[: _MAX_BYTES + 1].decode(errors="ignore")
        slug = cut.rpartition("-")[0] if cut.rfind("-") > len(cut) // 2 else cut[:-1]
    return f"{slug}-{fallback}" if re.fullmatch(_RESERVED, slug) else slug or fallback


def slug_of_path(path: str) -> str:
    """The name that a lesson goes by: its file's less the extension, or its folder's for a README or index."""
    if "#" in path and (entry := re.search(r"(?i)\.(?:mdx?|markdown)#(.+)$", path)):  # an entry's key
        return entry[1]
    folder, name = posixpath.split(path)
    if not is_markdown(name):
        return name
    stem = name.rpartition(".")[0]
    return posixpath.basename(folder) if folder and stem.lower() in ("readme", "index") else stem
