"""Reading what is about to be written as any reader will, so that a fault of hardwon's own costs nothing."""

from collections.abc import Iterable, Mapping

from hardwon.capture.parts import gist
from hardwon.documents import yaml_text
from hardwon.documents.document import Document
from hardwon.workspace import limits
from hardwon.workspace.errors import HardwonError


def require_whole(path: str, text: str, front: Mapping[str, object], texts: Iterable[str], faults: int = 0) -> None:
    """Raise unless `text` holds these values and texts, with no more `faults` in its frontmatter than it had."""
    if len(text.encode()) > limits.DOCUMENT_BYTES:
        raise HardwonError(f"would be over the limit of {limits.DOCUMENT_BYTES // limits.MB} MB", path=path)
    read = Document(path, text).front
    lost = [key for key, value in front.items() if _words(read.values.get(key)) != _words(value)]
    words, whole = set(text.split()), "".join(text.split())
    lost += [each[:40] for each in texts if not all(word in whole for word in set(gist(each).split()) - words)]
    if lost or len(read.faults) > faults:
        what = repr(lost[0]) if lost else f"its frontmatter ({read.faults[0].message})"
        raise HardwonError(f"would not read back as written, in {what}", path=path, fix="Nothing was changed.")


def _words(value: object) -> str:
    return "".join(filter(str.isalnum, yaml_text.as_text(list(value) if isinstance(value, tuple) else value))).lower()
