"""A lesson as an entry of the index."""

import re

from hardwon.documents import markdown, yaml_text
from hardwon.documents.citations import citations
from hardwon.documents.lesson import Lesson
from hardwon.documents.summary import fix_of, problem_of, remedy_of
from hardwon.search.entries import Card, Entry
from hardwon.search.standing import slug_of
from hardwon.workspace.text import one_line

_PASSAGE = 900
_SIGNS = 20
_QUOTE = re.compile(r'`([^`\n]{12,300})`|"([^"\n]{12,300})"')
_ERROR_WORDS = re.compile(r"error|fail|exception|panic|fatal|denied|cannot|could not|not found|invalid|warning")
_PLAIN_LANGUAGES = ("", "text", "txt", "console", "log", "plain", "plaintext", "output")
_BOOKKEEPING = ("date", "last_updated", "severity", "resolution_type", "status", "title")


def entry_of(lesson: Lesson) -> Entry:
    document = lesson.document
    cited = citations(document)
    about = [*lesson.symptoms, *lesson.applies_when]
    head = [lesson.title, *about, *lesson.tags, lesson.module]
    values = [yaml_text.as_text(entry.value) for entry in document.front.entries if entry.key not in _BOOKKEEPING]
    problem, remedy = problem_of(lesson), remedy_of(lesson)
    guards = document.front.values.get("guards")
    card = Card(lesson.path, lesson.title, fix_of(lesson), status=lesson.retired)
    return Entry(
        card._replace(guards=guards if isinstance(guards, list) else ()),
        head="\n".join(head),
        body="\n".join([lesson.title, lesson.slug, *values, _without_link_targets(document.front.body)]),
        passages=[
            passage(lesson.title, text) for text in (". ".join(about) or ", ".join(lesson.tags), problem, remedy)
        ],
        problem="\n".join([*about, problem, lesson.part("symptoms")]),
        remedy=f"{remedy}\n{lesson.part('prevention')}",
        quoted="\n".join(_quoted_errors(lesson)),
        signs=_signs(lesson, problem),
        paths=[each.text for each in cited if each.kind == "path"] + [name for name in lesson.modules if "/" in name],
        symbols=[each.text for each in cited if each.kind == "symbol"],
        supersedes=[slug_of(name) for name in lesson.supersedes],
        names=_names(lesson),
    )


def _names(lesson: Lesson) -> list[tuple[str, str]]:
    fields = {"module": lesson.modules, "component": lesson.components, "tags": lesson.tags}
    fields |= {"root_cause": [lesson.root_cause], "folder": lesson.place if len(lesson.place) == 1 else []}
    return [(field, name) for field, names in fields.items() for name in names if name]


def passage(title: str, text: str) -> str:
    """What is embedded: prose alone, since code fills the model's short window with little meaning."""
    prose = re.sub(r"(?ms)^\s*(```|~~~).*?^\s*\1", " ", text[: 20 * _PASSAGE]).strip() or text
    return one_line(f"{title}. {re.sub('[`#|]', '', markdown.plain(prose[: 2 * _PASSAGE]))}")[:_PASSAGE]


def _without_link_targets(text: str) -> str:
    """A link's folders say nothing of the lesson, so only its last part is kept."""
    return re.sub(r"\]\([^()\s]{0,400}/", "](", text)


def _signs(lesson: Lesson, problem: str) -> list[str]:
    symptoms = [line for symptom in lesson.symptoms for line in symptom.split("\n")]
    told = "\n".join([*symptoms, problem, lesson.part("symptoms")])
    return list(dict.fromkeys([*symptoms, *_quotes(told)]))[:_SIGNS]


def _quotes(text: str) -> list[str]:
    """Those of several words, as opposed to names and paths."""
    return [quote for code, said in _QUOTE.findall(text) if (quote := code or said).count(" ") > 1]


def _quoted_errors(lesson: Lesson) -> list[str]:
    found = _quotes(lesson.text)
    for fence in lesson.document.outline.fences:
        if fence.language in _PLAIN_LANGUAGES and _ERROR_WORDS.search(fence.code.lower()):
            found.append(fence.code)
    return found
