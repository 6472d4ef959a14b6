"""A draft as it was meant: no placeholders, files from the root, and names as the repository spells them."""

import re
from collections import Counter
from collections.abc import Mapping

from hardwon.documents import placeholders
from hardwon.documents.dialects import FOLDERS, ROOT_CAUSES, Dialect
from hardwon.documents.draft import Draft, as_draft
from hardwon.documents.fields import DRAFT_FIELDS, field_of, severity_of
from hardwon.documents.markdown import code_span
from hardwon.documents.slug import kebab
from hardwon.search import Search
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

_SEVERITY_BY_SCORE = ("low", "low", "medium", "high", "critical")
_NOTHING = re.compile(r"(?i)(?:- )?(?:n/a|none|not applicable)\.?")


class Vocabulary:
    """How a repository already spells its modules, components, tags, causes and folders."""

    def __init__(self, uses: Mapping[str, Counter[str]]) -> None:
        self._uses = uses

    @classmethod
    def of(cls, search: Search) -> "Vocabulary":
        return cls(search.field_values())

    def commonest(self, field: str) -> list[str]:
        return [name for name, _ in self._uses.get(field, Counter()).most_common()]

    def spelling(self, field: str, name: str) -> str:
        """The commonest way in which the repository writes `name`, whatever its case, separators and plural."""
        key = _spelling_key(name)
        return next((known for known in self.commonest(field) if key and _spelling_key(known) == key), name)


def _spelling_key(name: str) -> str:
    letters = kebab(name.replace("+", "p").replace("#", "sharp")).replace("-", "")
    return letters.removesuffix("s") if len(letters) > 5 else letters


def normalized(workspace: Workspace, draft: Draft) -> Draft:
    """Drop placeholders, and make files relative to the root. This precedes redaction, which spoils absolute paths."""
    changes: dict[str, object] = {}
    for name, field in DRAFT_FIELDS.items():
        value = getattr(draft, name)
        if field.is_list and name not in ("symptoms", "files"):
            changes[name] = [each for each in value if not _is_placeholder(each)]
        elif field.shape == "markdown":
            changes[name] = "" if _says_nothing(value) else value
        elif field.shape in ("line", "date"):
            changes[name] = "" if _is_placeholder(value) else value
    changes["sections"] = {heading: text for heading, text in draft.sections.items() if not _says_nothing(text)}
    if emptied := [key for key, value in changes.items() if value != getattr(draft, key)]:
        workspace.reporter.note(f"left out the placeholder in {', '.join(emptied)}")
    files = list(dict.fromkeys(_from_root(workspace, file) for file in draft.files))
    # A program may well print `[object Object]`, so a symptom stays, in a form that check does not report.
    symptoms = [code_span(each) if _is_placeholder(each) else each for each in draft.symptoms]
    return draft.model_copy(update=changes | {"files": files, "symptoms": symptoms})


def _is_placeholder(value: str) -> bool:
    return bool(placeholders.VALUE.fullmatch(value))


def _says_nothing(text: str) -> bool:
    lines = filter(str.strip, text.split("\n"))
    return bool(_NOTHING.fullmatch(text)) or all(map(placeholders.LINE.fullmatch, lines))


def _from_root(workspace: Workspace, file: str) -> str:
    try:
        return file if workspace.exists(file) and file[0] not in "/." else workspace.relative(file)
    except (HardwonError, OSError, ValueError):
        return file


def respelled(draft: Draft, dialect: Dialect, vocabulary: Vocabulary) -> Draft:
    """The draft with closed values in their one form, and names as the repository has them."""
    draft = _with_fields_promoted(draft, dialect)
    kind, cause = _snake(draft.problem_type), _snake(draft.root_cause)
    category = kebab(draft.category.rstrip("/").rpartition("/")[2])
    kind = next((name for name, folder in FOLDERS.items() if _snake(folder) == (kind or _snake(category))), kind)
    module = vocabulary.spelling("module", draft.module)
    tags = [*draft.tags, *([] if "module" in dialect.order else [module])]
    is_open = "root_cause" not in dialect.closed
    scored = _SEVERITY_BY_SCORE[draft.score.severity - 1] if draft.score else ""
    changes = {
        "problem_type": kind if kind in FOLDERS else draft.problem_type,
        "category": vocabulary.spelling("folder", category) if dialect.open_categories else category,
        "track": draft.track.lower().replace("_", "-").removesuffix("-track"),
        "module": module,
        "component": vocabulary.spelling("component", draft.component or module),
        "severity": severity_of(draft.severity) or scored,
        "root_cause": vocabulary.spelling("root_cause", draft.root_cause) if is_open else cause,
        "resolution_type": _snake(draft.resolution_type),
        "tags": list(dict.fromkeys(filter(None, (_tag(tag, vocabulary) for tag in tags)))),
    }
    if "root_cause" not in dialect.order and cause not in ROOT_CAUSES:  # free text, which this dialect has no field for
        changes["cause"] = draft.cause or draft.root_cause
    return draft.model_copy(update=changes)


def _with_fields_promoted(draft: Draft, dialect: Dialect) -> Draft:
    """Move the dialect's own keys out of `fields`, so that they are validated like any other."""
    own = {field_of(key): value for key, value in draft.fields.items() if field_of(key) in dialect.order}
    promoted = {key: value for key, value in own.items() if key in Draft.model_fields and not getattr(draft, key)}
    return as_draft(draft.model_dump(exclude_defaults=True) | promoted) if promoted else draft


def _snake(text: str) -> str:
    return kebab(text).replace("-", "_")


def _tag(tag: str, vocabulary: Vocabulary) -> str:
    """Lower case with hyphens, in which the dots of a version stay."""
    spelled = vocabulary.spelling("tags", tag).replace("++", "pp").lstrip("#").replace("#", "sharp")
    return ".".join(filter(None, map(kebab, spelled.split("."))))
