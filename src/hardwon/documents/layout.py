"""Which dialect a repository writes, and where."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from hardwon.documents import discovery, yaml_text
from hardwon.documents.dialects import AUTOLEARN, C31, COMPOUND, DIALECTS, HARNESS, Dialect, Track
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

_SAMPLE_SIZE = 100
_MAX_DEPARTING_SHARE = 0.2


def dialect_of(workspace: Workspace, name: str = "") -> Dialect:
    """The dialect named here, else in the settings, else by the lessons; with this repository's own
    folder and categories filled in.
    """
    dialect = DIALECTS[name or workspace.settings.dialect or _detect(workspace)]
    dialect = replace(dialect, folder=discovery.chosen_folder(workspace) or dialect.folder)
    schema = f"{dialect.folder}/references/schema.yaml"
    if dialect.name == HARNESS.name and workspace.exists(schema):
        try:
            listed = dict(_categories_in(yaml_text.load(workspace.read(schema).text)))
        except HardwonError as error:
            raise error.at(schema) from None
        dialect = replace(dialect, categories={**dialect.categories, **listed})
    return dialect


def layout_of(path: str) -> str:
    """The dialect that a lesson's path shows. Autolearn and compound share one, and it is called `autolearn`."""
    if "/bug-track/" in path or "/knowledge-track/" in path:
        return HARNESS.name
    return C31.name if path.startswith(f"{C31.folder}/") else AUTOLEARN.name


def _detect(workspace: Workspace) -> str:
    lessons = Lessons(workspace)
    paths = [path for path in lessons.paths() if not _is_top_page(path, lessons.folders)]
    if not paths:
        markers = {".compound-engineering": COMPOUND, ".harness": HARNESS, C31.folder: C31}
        return next((dialect for marker, dialect in markers.items() if workspace.exists(marker)), AUTOLEARN).name
    most_common = Counter(map(layout_of, paths)).most_common(1)[0][0]
    if most_common != AUTOLEARN.name:
        return most_common
    if workspace.exists(".compound-engineering"):
        return COMPOUND.name
    sample = [lesson for lesson in lessons.each(paths[:: len(paths) // _SAMPLE_SIZE + 1]) if lesson.problem_type]
    departures = sum(map(_departs, sample))
    return COMPOUND.name if departures > max(1, _MAX_DEPARTING_SHARE * len(sample)) else AUTOLEARN.name


def _is_top_page(path: str, folders: list[str]) -> bool:
    folder, _, name = path.rpartition("/")
    return folder in folders and name.lower() in ("readme.md", "index.md")


def _departs(lesson: Lesson) -> bool:
    front = lesson.document.front
    known_folder = not lesson.subfolders or lesson.subfolders[-1] in AUTOLEARN.category_of.values()
    return not known_folder or any(
        front.text(field).lower() not in ("", *AUTOLEARN.closed[field]) for field in ("problem_type", "root_cause")
    )


def _categories_in(schema: Any, key_path: str = "") -> Iterator[tuple[Track, tuple[str, ...]]]:
    """Harness's schema lists categories under a key for each track."""
    if isinstance(schema, dict):
        for key, value in schema.items():
            yield from _categories_in(value, f"{key_path}/{key}")
    elif isinstance(schema, list) and (track := re.search(r"(bug|knowledge)[-_]track", key_path)):
        names = tuple(name for name in yaml_text.as_list(schema) if re.fullmatch(r"\w[\w-]*", name))
        if names and ("categor" in key_path or key_path.endswith(track[0])):
            yield ("bug" if track[1] == "bug" else "knowledge"), names
