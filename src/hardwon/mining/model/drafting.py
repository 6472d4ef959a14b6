"""What the model is asked about lessons: to complete a draft, to write a successor, and to judge a duplicate."""

import contextlib
import json
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, WithJsonSchema, create_model

from hardwon.analysis.file_kinds import kind_of
from hardwon.documents.dialects import AUTOLEARN
from hardwon.documents.draft import Draft, Items, Line, Markdown, Names, as_draft
from hardwon.documents.fields import FIELDS, SECTION_KEYS
from hardwon.documents.lessons import Lessons
from hardwon.mining.model.interface import Model
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.git import DIFF_FLAGS
from hardwon.workspace.workspace import Workspace

_CHOICES = AUTOLEARN.closed
_SECTION = (Markdown, {"max_length": 8000})
# Whether a fix was verified, its score, its route, what it cites and what it enforces are not a model's to say.
# The prose comes first, so that a model has thought about the problem by the time it classifies it.
_FREE_TEXT: dict[str, tuple[Any, dict[str, int]]] = {
    "problem": _SECTION,
    "symptoms": (Items, {}),
    **dict.fromkeys(SECTION_KEYS, _SECTION),
    "title": (Line, {"max_length": 200}),
    "module": (Line, {"max_length": 80}),
    "tags": (Names, {}),
}
_MAX_ITEMS = 5
WRITABLE = tuple(name for name in (*_FREE_TEXT, *_CHOICES) if name != "examples")  # those come with an expansion

_COMPLETE_TASK = (
    "The draft describes a solved problem, for a colleague who will meet it again. Give the parts that it lacks. "
    "Quote error messages exactly. If neither the draft nor the evidence shows the cause, leave it empty: never guess."
)

_SUCCESSOR_TASK = (
    "The lesson is out of date: the evidence shows how the code that it relies on has changed. Write its successor. "
    "Keep what is still true of the problem and its cause, and describe the solution as the current code has it. "
    "Name only files and symbols that exist now."
)

_DUPLICATE_TASK = (
    "Do the draft and the lesson describe the same problem: the same cause, mended in the same way? "
    "A shared module, symptom or topic is not enough. If in doubt, they are not the same."
)

_MAX_SOURCES = 12
_MAX_EVIDENCE_CHARACTERS = 400_000  # of one commit or file: more than a model reads, yet quick to redact


def complete_draft(model: Model, draft: Draft, evidence: str = "") -> Draft:
    """The draft with its gaps filled. Nothing that it already says is changed."""
    gaps = [name for name in WRITABLE if not getattr(draft, name)]
    if not gaps:
        return draft
    given = draft.model_dump(exclude_defaults=True)
    return as_draft(
        given | write_parts(model, _COMPLETE_TASK, {"draft": as_material(draft), "evidence": evidence}, gaps)
    )


def write_parts(
    model: Model, task: str, material: dict[str, str], names: Iterable[str], needed: Iterable[str] = ()
) -> dict[str, Any]:
    """The named keys of a draft, without those that the model left empty. Those in `needed` must be given."""

    def validate(reply: BaseModel) -> str:
        return next((f"{name} is empty" for name in needed if not getattr(reply, name)), "")

    fields: dict[str, Any] = {name: _field(name) for name in names}
    reply = model.ask(task, material, create_model("Parts", **fields), validate)
    return {name: value[:_MAX_ITEMS] if isinstance(value, list) else value for name, value in reply if value}


def as_material(draft: Draft) -> str:
    """The draft for a prompt. It is plain text, because JSON's escapes would hide a secret from the redaction."""
    given = draft.model_dump(
        exclude_defaults=True, include={*WRITABLE, "applies_when", "examples", "files", "verified"}
    )
    return "\n\n".join(f"{name}:\n{_as_text(value)}" for name, value in given.items())


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(f"- {item}" for item in value)
    return value if isinstance(value, str) else json.dumps(value)


def _field(name: str) -> tuple[Any, Any]:
    if name in _CHOICES:
        # The cause is the one thing that may be unknown; the rest are judgements that can always be made.
        choices = (*_CHOICES[name], "") if name == "root_cause" else _CHOICES[name]
        return Annotated[Literal[choices], BeforeValidator(_as_choice)], ...
    kind, limits = _FREE_TEXT[name]
    # A server turns the schema into a grammar, and some cannot hold a length of thousands.
    shown: dict[str, Any] = {"type": "array", "items": {"type": "string"}, "maxItems": _MAX_ITEMS}
    if limits:
        shown = {"type": "string"} | ({"maxLength": limits["max_length"]} if kind is Line else {})
    shown["description"] = FIELDS[name].description
    return Annotated[kind, Field(max_length=limits.get("max_length")), WithJsonSchema(shown)], ...


def _as_choice(value: object) -> str:
    return str(value or "").strip().lower().replace("-", "_").replace(" ", "_")


def draft_successor(model: Model, lesson_path: str, evidence: str) -> Draft:
    """A draft that supersedes an outdated lesson. It has been neither validated nor written."""
    lesson = Lessons(model.workspace).find(lesson_path)
    material = {"lesson": lesson.text, "evidence": evidence}
    written = write_parts(model, _SUCCESSOR_TASK, material, WRITABLE, needed=("title", "problem", "solution"))
    inherited = {"symptoms": lesson.symptoms[:5], "tags": lesson.tags[:8]}
    place = {"module": lesson.module} if lesson.module else {}
    return as_draft(inherited | written | place | {"supersedes": [lesson.path]})


class DuplicateVerdict(BaseModel):
    reason: str = Field(description="One sentence.")
    same: bool


def judge_duplicate(model: Model, draft: Draft, lesson_path: str) -> DuplicateVerdict:
    material = {"draft": as_material(draft), "lesson": model.workspace.read(lesson_path).text}
    return model.ask(_DUPLICATE_TASK, material, DuplicateVerdict)


def commit_evidence(workspace: Workspace, revisions: Sequence[str]) -> str:
    """Every message, and then every patch without its lock files and the like. Authors are left out."""
    git, messages, patches = workspace.git, [], []
    for commit in filter(None, map(git.resolve, revisions[-_MAX_SOURCES:])):
        with contextlib.suppress(HardwonError):  # a clone may lack its objects
            messages.append(git.run("show", "--no-patch", "--format=commit %h%n%B", commit, "--").strip())
            show = ("show", "--format=", "--first-parent", *DIFF_FLAGS)
            changed = git.paths(*show, "--name-only", "-z", commit, "--")
            if files := [file for file in changed if _may_be_shown(file)][: 4 * _MAX_SOURCES]:
                patches.append(_truncated(git.run(*show, commit, "--", *files)))
    return "\n\n".join(messages + patches)


def file_evidence(workspace: Workspace, paths: Sequence[str]) -> str:
    """The files' text for a prompt. Files that git ignores are left out, since they are often private."""
    known = set(workspace.git.files()) if paths and workspace.git.available else set()
    shown = []
    for path in [path for path in paths if path in known and _may_be_shown(path)][:_MAX_SOURCES]:
        with contextlib.suppress(HardwonError):
            if not workspace.locate(path).is_symlink() and "\0" not in (text := workspace.read(path).text):
                shown.append(f"==> {path} <==\n{_truncated(text)}")
    return "\n\n".join(shown)


def _may_be_shown(path: str) -> bool:
    return kind_of(path) != "generated" and not path.rpartition("/")[2].startswith(".env")


def _truncated(text: str) -> str:
    return text if len(text) <= _MAX_EVIDENCE_CHARACTERS else text[:_MAX_EVIDENCE_CHARACTERS].rpartition("\n")[0]
