"""The catalog: an index that says when each of a repository's docs is worth reading."""

import datetime
import posixpath
import re
from dataclasses import dataclass
from typing import Any

from hardwon.documents import dates, markdown, yaml_text
from hardwon.documents.locations import CONVENTIONS, catalog_path
from hardwon.workspace import limits
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source
from hardwon.workspace.text import one_line
from hardwon.workspace.workspace import Workspace

DRAFTED, CONFIRMED = "ai_categorized", "user_confirmed"
CATALOG_BYTES = 8 * limits.MB

_USUAL_FOLDERS = ("docs", "doc", "documentation", "Documentation", "wiki")
_OVERRIDE = re.compile(r"(?im)^[ \t]*(?:[-*+] +)?[*`]*source[ _]of[ _]truth[ _]dir[*`]*:\**(.*)")


@dataclass(frozen=True)
class CatalogEntry:
    """One doc. `last_verified` is as it was typed."""

    concept: str
    file: str
    read_when: str = ""
    tags: tuple[str, ...] = ()
    related_code: tuple[str, ...] = ()
    confidence: str = DRAFTED
    last_verified: str = ""
    superseded_by: str = ""

    @property
    def verified_on(self) -> datetime.date | None:
        return dates.parse_date(self.last_verified)

    @property
    def duplicate_key(self) -> tuple[frozenset[str], tuple[str, ...]]:
        """What duplicates share: the set of tags, and the first eight words of `read_when`."""
        words = [word for each in self.read_when.casefold().split() if (word := each.strip(".,;:!?"))]
        return frozenset(tag.casefold() for tag in self.tags), tuple(words[:8])

    def to_yaml(self) -> dict[str, Any]:
        return vars(self) | {"superseded_by": self.superseded_by or None}


class Catalog:
    """`source` is None where there is no such file yet. A broken one raises, with the line and the cause."""

    def __init__(self, path: str, source: Source | None) -> None:
        self.path, self.source = path, source
        self.text = source.text if source else ""
        try:
            top = self._top()
            self.entries = [self._entry(item, number) for number, item in enumerate(top.get("entries") or [])]
        except HardwonError as error:
            fix = error.fix or _usual_fix(self.text, error.line)
            raise HardwonError(error.cause, path=path, line=error.line, fix=fix) from None
        self.folder = clean_path(yaml_text.as_text(top.get("source_of_truth_dir")))

    def _top(self) -> dict[str, Any]:
        top = yaml_text.load(self.text) or {}
        if not isinstance(top, dict) or (top and not {"entries", "schema_version"} & top.keys()):
            raise HardwonError("is not a catalog", line=1, fix="It needs `schema_version: 1` and a list `entries`.")
        if (version := yaml_text.as_text(top.get("schema_version"))) not in ("", "1", "1.0"):
            raise HardwonError(f"schema_version is {version}, and only 1 is known", line=self._line("schema_version"))
        if not isinstance(top.get("entries") or [], list):
            raise HardwonError("entries is not a list", line=self._line("entries"), fix="Start each one with `- `.")
        if len(starts := list(re.finditer(r"(?m)^entries *:", self.text))) > 1:
            line = self.text.count("\n", 0, starts[1].start()) + 1
            raise HardwonError("entries is given twice", line=line, fix="Join the two lists.")
        return top

    def _entry(self, item: Any, number: int) -> CatalogEntry:
        if not isinstance(item, dict):
            raise HardwonError("an entry is not a mapping of keys to values", line=self._line("entries", number))
        texts = {key: one_line(yaml_text.as_text(value)) for key, value in item.items()}
        if not texts.get("file") or not isinstance(item["file"], str):
            name = f"the entry {texts['concept']}" if texts.get("concept") else "an entry"
            fix = "Give it one `file`, as a path from the root."
            raise HardwonError(f"{name} names no file", line=self._line("entries", number), fix=fix)
        return CatalogEntry(
            concept=texts.get("concept") or texts["file"],
            file=clean_path(item["file"]),
            read_when=texts.get("read_when", ""),
            tags=tuple(filter(None, map(str.strip, texts.get("tags", "").split(",")))),
            related_code=tuple(yaml_text.as_list(item.get("related_code"))),
            confidence=texts.get("confidence", ""),
            last_verified=texts.get("last_verified", ""),
            superseded_by=texts.get("superseded_by", ""),
        )

    def _line(self, key: str, item: int | None = None) -> int:
        node = value_node(nodes_of(self.text), key)
        return int((node if item is None else node.value[item]).start_mark.line) + 1


def _usual_fix(text: str, line: int) -> str:
    """What the parser's own words do not say."""
    if re.search(r"(?m)^<{7} ", text):
        return "Resolve the merge conflict."
    wrong = "".join(text.split("\n")[line - 1 : line])
    if re.match(r" *\t", wrong):
        return "Indent with spaces, not tabs."
    return "Put the value in quotes." if re.search(r"""\w: +(?:[`@*]|[^\s"'\[{].*: )""", wrong) else ""


def nodes_of(text: str) -> Any:
    """The YAML's nodes, which know where they stand. Only for a text that `yaml_text.load` has accepted."""
    import yaml

    return yaml.compose(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))


def value_node(mapping: Any, key: str) -> Any:
    return next((value for name, value in reversed(mapping.value if mapping else []) if name.value == key), None)


def read_catalog(workspace: Workspace) -> Catalog:
    """Empty where the repository has none."""
    path = catalog_path(workspace)
    return Catalog(path, workspace.read(path, CATALOG_BYTES) if workspace.locate(path).exists() else None)


def clean_path(path: str) -> str:
    return posixpath.normpath(path.strip().replace("\\", "/")) if path.strip() else ""


def docs_folder(workspace: Workspace, catalog: Catalog) -> str:
    """The folder that the catalog should cover: as the conventions say, else the catalog, else the usual one."""
    override = _override(workspace)
    folder, origin = (override, CONVENTIONS) if override else (catalog.folder, catalog.path)
    if folder and (posixpath.isabs(folder) or not workspace.holds(folder)):
        raise HardwonError(f"the docs folder {folder} is not a path inside the repository", path=origin)
    return folder or next(filter(workspace.exists, _USUAL_FOLDERS), _USUAL_FOLDERS[0])


def _override(workspace: Workspace) -> str:
    if not workspace.exists(CONVENTIONS):
        return ""
    outline = markdown.Outline(workspace.read(CONVENTIONS).text)
    sections = (outline.under(each) for each in outline.headings if re.match(r"\W*11\b(?!\.\d)", each.text))
    given = _OVERRIDE.search("\n".join(sections))
    value = given[1].strip() if given else ""
    if quoted := re.match(r"([`\"'])(.*?)\1", value):
        value = quoted[2]
    value = re.split(r"\s+[#(—]", value)[0]
    is_placeholder = value.startswith(("[", "<")) or value.lower().rstrip(".") in ("n/a", "none", "no aplica")
    return "" if is_placeholder else clean_path(value)
