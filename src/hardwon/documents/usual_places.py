"""Where teams keep what they learned, judged by a path alone. The hook runs this, so it uses no regex."""

import functools

MARKDOWN = (".md", ".mdx", ".markdown")
SHARED_FOLDER = "docs/solutions"
C31_FOLDER = "memory/solutions"
# The folders of a package whose own listing is cheap enough to take on every call.
NEAR_FOLDERS = ("", "docs", "doc", "tasks", ".claude", ".harness", ".serena")

_LOGS = frozenset({
    "lessons", "lessonslearned", "lessonslearnt", "learnings", "troubleshooting", "troubleshoot", "gotchas", "pitfalls",
    "knownissues", "knownproblems", "knownbugs", "commonissues", "commonerrors", "commonproblems", "mistakes",
    "postmortems", "troubleshootingguide",
})  # fmt: skip
_AGENT_LOG_FOLDERS = (".learnings", ".jules")
_MEMORY_FOLDERS = ("memory", "memories", "agentmemory")
_POSTMORTEM_FOLDERS = ("postmortem", "postmortems", "incidentreports")
_NOTES_FOLDERS = ("docs", "doc", "tasks")
# What stands in these is sample data, somebody else's, part of a skill, or a copy.
_NOT_THE_TEAMS = frozenset({
    "nodemodules", "vendor", "thirdparty", "external", "deps", "dist", "build", "venv", ".venv", "sitepackages", "test",
    "tests", "testdata", "fixtures", "example", "examples", "samples", "template", "templates", "skills", "references",
    "agents", "commands", "prompts", "worktrees", ".worktrees", "archive", "archived", "i18n", "locales",
    "translations", "versioneddocs",
})  # fmt: skip
_SEPARATORS = str.maketrans("", "", "-_ ")


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def is_log(path: str) -> bool:
    """Whether the file's name says that it holds many entries, as `TROUBLESHOOTING.md` and `.jules/bolt.md` do."""
    *folders, name = _bare(path).split("/")
    return name.partition(".")[0] in _LOGS or ".jules" in folders or (name == "errors.md" and ".learnings" in folders)


def is_postmortem(path: str) -> bool:
    return any(folder in _POSTMORTEM_FOLDERS for folder in _bare(path).split("/")[:-1])


def is_the_teams(folder: str) -> bool:
    return _NOT_THE_TEAMS.isdisjoint(_bare(folder).split("/"))


def is_usual_place(parent: str, name: str) -> bool:
    """Whether a file or folder of this name in `parent` is a usual place for lessons that other tools wrote."""
    bare, above = _bare(name), parent.rpartition("/")[2].lower()
    is_an_agents = above.startswith(".")
    if is_markdown(name):
        return bare.partition(".")[0] in _LOGS or (name == "MEMORY.md" and (is_an_agents or not parent))
    if bare == "lessons":  # anywhere else it is usually a course
        return is_an_agents or above in _NOTES_FOLDERS
    return bare in (*_LOGS, *_AGENT_LOG_FOLDERS, *_POSTMORTEM_FOLDERS) or (is_an_agents and bare in _MEMORY_FOLDERS)


def place_of(path: str) -> str:
    """The package's lessons' folder or the usual place that holds this Markdown file, if any does."""
    folder, _, name = path.rpartition("/")
    if (place := _place_of_folder(folder)) is None:
        return ""
    return place or (path if is_usual_place(folder, name) else "")


@functools.lru_cache(maxsize=4096)  # a survey asks about every file of each folder
def _place_of_folder(folder: str) -> str | None:
    """The outermost place that is or holds a folder. It is "" if none does, and None where nothing is looked for."""
    if not folder:
        return ""
    parent, _, name = folder.rpartition("/")
    if (outer := _place_of_folder(parent)) != "":
        return outer
    if package_of(folder) is not None or is_usual_place(parent, name):
        return folder
    return "" if is_the_teams(name) else None


def package_of(folder: str) -> str | None:
    """The package whose lessons' folder this is: "" for the root's, and None if it is no such folder."""
    if f"/{folder}".endswith(f"/{SHARED_FOLDER}"):
        return folder.removesuffix(SHARED_FOLDER).rstrip("/")
    return None


def base_of(place: str) -> str:
    """The package that a usual place belongs to: the folder above it, or above its `docs`, `tasks` or dot folder."""
    folders = place.split("/")[:-1]
    ends = (depth for depth, name in enumerate(folders) if name.lower() in _NOTES_FOLDERS or name.startswith("."))
    return "/".join(folders[: next(ends, len(folders))])


def _bare(path: str) -> str:
    return path.lower().translate(_SEPARATORS)
