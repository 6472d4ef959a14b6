"""A lesson's current remedy, in a few lines. It is all that an agent sees unasked, and may be acted on as it stands."""

import re
from collections.abc import Iterator, Sequence

from hardwon.analysis.hidden import visible_text
from hardwon.documents import excerpt
from hardwon.documents.corrections import latest_correction
from hardwon.documents.document import Document
from hardwon.documents.excerpt import Block, blocks_of, excerpt_of, sentences_of
from hardwon.documents.headings import role_of
from hardwon.documents.labels import role_of_heading
from hardwon.documents.lesson import Lesson
from hardwon.workspace.text import conflict_line

DESTRUCTIVE = "Its fix has a command that discards work. Read the lesson before you run it."
CONFLICTED = "Its fix is in an unresolved merge conflict."

_CONFLICT = r"(?ms)^<{7}(?: [^\n]*)?$.*?^>{7}(?: [^\n]*)?$"
_DISCARDS_WORK = re.compile(
    r"\bgit (?:-C \S+ )?(?:show \S+:\S+ *>(?! */(?:tmp|dev)/)|reset [^\n`]*--hard"
    r"|checkout (?:\S+ )?(?:-- \S|\.(?![\w/])|-f\b)"
    r"|restore (?!--staged(?! --worktree))\S|clean -\w*f|stash (?:drop|clear)|branch -D"
    r"|push [^\n`]*(?:--force(?!-)|-f\b))"
    r"|\brm -(?:\w*r\w*|f -r) +(?!\S*(?i:node_modules|cache|dist|build|target|te?mp|venv|\.next|coverage|derived))\S"
    r"|\brm (?:-f )?\S+\.(?:db|sqlite3?)(?![\w-])"
    r"|(?i:\bdrop (?:table|database|schema)\b)|\bdb:(?:drop|reset)\b|migrate reset"
    r"|\bdocker\b[^\n`]*(?:volume (?:rm|prune)|down [^\n`]*(?:-v\b|--volumes)|prune [^\n`]*--volumes)"
)
_WARNS = re.compile(r"(?i)\b(?:never|not|don't|avoid|instead of|rather than|without)\b")
_WRONG_CODE = "before|bad|wrong|broken|incorrect|rejected|anti-?pattern|old(?: code)?|antes"
_RIGHT_CODE = "after|good|right|fixed|correct|accepted|idiomatic|better|preferred|new(?: code)?|después"
_BEFORE = re.compile(rf"(?i)\W*?(?:❌|✗|(?:{_WRONG_CODE})\b *(?:$|[:：(（—–-]))")
_AFTER = re.compile(rf"(?i)\W*?(?:✅|✓|(?:{_RIGHT_CODE})\b *(?:$|[:：(（—–-]))")
_DIAGNOSES = re.compile(
    r"(?i)(?:it(?:'s| is) (?:most )?likely|you(?:'ve| have)? (?:probably|likely)"
    r"|this (?:\w+ )?(?:usually |typically )?(?:happens|occurs|means|is (?:caused|because)))\b"
)
_FILLER = re.compile(
    r"(?i)(?:\W*(?:files?|archivo|location|path)s?: *`[^`]*`.{0,30}"
    r"|.{0,40}\b(?:two|three|four|five|several|multiple|\d|the following)\b[^.`]{0,20}"
    r"\b(?:parts?|changes|fixes|steps|patterns|things|layers|rules|pieces|options|approaches)\b[^.`]{0,40}"
    r"|(?:here(?:'s| is| are)|see (?:below|above)|as follows|this (?:section|document) )[^`]{0,120}"
    r"|(?:fixed|resolved|done|implemented)(?: (?:in|by) (?:PR|commit)? ?\S+)?|tbd|todo|n/a)[.:]?"
)
_SAYS_WHAT_TO_DO = re.compile(
    r"(?i)^ *(?:[-*+] |\d+[.)] )?(?:so |just |instead,? )?(?:use|run|set|add|always|never|prefer|avoid|do not"
    r"|don't(?! worry)|make sure|ensure|check|try|pass|call|keep|either|fix\w*|change|replace|remove|delete|restart"
    r"|(?:re)?install|upgrade|switch)\b|\b(?:the fix|to (?:fix|resolve|avoid)"
    r"|(?:fix|resolve|solve) (?:this|it)|fixed by|works? ?around|please run|you (?:need to|must|should))\b"
    r"|^if (?![^,]*\b(?:like|such as)\b)[^,]*, (?!you (?:may|might|will) see)[^:]*:$"
)
_LEFT_OPEN = r"(?i)\b(?:add|use|run|with|to|as|is|are|was|were|now|like|this|following|follows):$|^in [^,]*:$"
_LIST_GOES_ON = r" |(?!1[.)])\d+[.)] "  # code, a nested item, or a step after the first
_NOT_THE_REMEDY = ("problem", "symptoms", "cause", "tried", "verification", "files", "related", "metadata")
_NUMBERED = re.compile(r"\W*(?:[^\W\d]+[ .#]*)?\d{1,2}(?:\.\d)?[a-z]?(?:[.:：)、]| [—–(-])")
_MAX_STEPS, _MIN_STEP_WORDS = 5, 6
_MAX_INTRODUCTION = 200  # characters


def fix_of(lesson: Lesson) -> str:
    """What to do now, in a few lines of plain text."""
    is_conflicted = not lesson.anchor and bool(
        conflict_line(lesson.text) or re.search(_CONFLICT, lesson.part("solution"))
    )
    lesson = _as_shown(lesson)
    if is_conflicted and not lesson.part("solution"):
        return CONFLICTED
    discards_work = False
    for blocks in _candidates(lesson):
        fix = _steps(blocks) or excerpt_of(blocks)
        if _discards_work(fix):
            discards_work = True
        elif fix and discards_work:
            return f"{excerpt.within_limits(fix.splitlines()[:3])}\n{DESTRUCTIVE}"
        elif fix:
            return fix
    return DESTRUCTIVE if discards_work else ""


def fixes_by_part(lesson: Lesson, remedy_lines: Sequence[int]) -> list[tuple[str, str]]:
    """For a lesson of several numbered fixes ("Fix 2: …"): each part's text, and what it says to do.

    A part counts if it holds one of `remedy_lines`. A later correction may take any of them back, so then none does.
    """
    outline = lesson.document.outline
    numbered = [each for each in outline.headings[::-1] if each.level > 1 and _NUMBERED.match(each.text)]
    holding = (next((each for each in numbered if each.start < line <= each.end), None) for line in remedy_lines)
    parts = sorted(set(filter(None, holding)), key=lambda each: each.line)
    if len(parts) < 2 or conflict_line(lesson.text) or latest_correction(lesson):
        return []
    texts = ("\n".join(outline.lines[each.line : each.end]) for each in parts)
    return [(text, _fix_in_part(blocks_of(text))) for text in texts]


def _fix_in_part(blocks: Sequence[Block]) -> str:
    advice = excerpt_of(_without_asides(blocks[1:]))
    if _discards_work(advice):
        return DESTRUCTIVE
    return excerpt.within_limits([f"{blocks[0].text}:", *advice.split("\n")]) if advice else ""


def _as_shown(lesson: Lesson) -> Lesson:
    """Without comments and conflicts, either of which may hold whole sections. An entry has lost them already."""
    text = lesson.text if lesson.anchor else re.sub(_CONFLICT, "", visible_text(lesson.text))
    return lesson if text == lesson.text else Lesson(Document(lesson.path, text))


def _candidates(lesson: Lesson) -> Iterator[list[Block]]:
    """Where the remedy may stand, the best place first."""
    front = lesson.document.front
    yield latest_correction(lesson)
    yield blocks_of(front.text("solution_summary") or front.text("fix_summary"))
    for role in ("solution", "prevention"):
        text = re.split(r"\n(?:#+ Verification\n|- Further case, \d)", lesson.part(role), maxsplit=1)[0]
        blocks = _without_asides(blocks_of(text))
        yield _from_advice_on(blocks) if blocks and _DIAGNOSES.match(blocks[0].text) else blocks
    if lesson.sections or not lesson.lead:  # a memory file's `description` only says what its text is about
        yield blocks_of(front.text("summary") or front.text("description"))
    rest = [section.text for section in lesson.sections if section.role in (None, "cause")]
    if rest and not lesson.anchor:
        yield _without_asides(blocks_of("\n\n".join(rest)))
    rest = [lesson.lead, *rest] if lesson.lead or rest else [section.text for section in lesson.sections]
    yield _unlabelled(_without_asides(blocks_of("\n\n".join(rest))), lesson)
    yield blocks_of(lesson.part("problem") or lesson.part("symptoms") or front.text("description"))


def _without_asides(blocks: Sequence[Block]) -> list[Block]:
    """Without what only announces the remedy, restates the problem, or shows the code as it was."""
    kept: list[Block] = []
    skipped_level, skips_code = 0, False
    for block in blocks:
        first = block.lines[0]
        if block.kind == "heading" and not 0 < skipped_level < block.level:
            is_aside = role_of_heading(first) in _NOT_THE_REMEDY or bool(_BEFORE.match(first))
            skipped_level = block.level if is_aside else 0
        is_before = block.kind == "prose" and len(block.lines) == 1 and bool(_BEFORE.match(first))
        if block.kind == "code" and not skipped_level and not skips_code:
            kept += [block._replace(lines=lines)] if (lines := _corrected(block.lines)) else []
        elif block.kind != "code" and not skipped_level and not is_before:
            lines = [line for line in block.lines if not _is_aside(line, block.kind == "heading")]
            kept += [block._replace(lines=lines)] if lines else []
        skips_code = is_before or (block.kind == "prose" and _restates(block.lines[-1]))
    return kept if any(block.kind != "heading" for block in kept) or len(kept) > 1 else []


def _is_aside(line: str, is_heading: bool) -> bool:
    if len(line.split()) <= 3 and (_AFTER.match(line) or (is_heading and role_of(line) == "solution")):
        return not re.search(r"\d|`", line)
    return not is_heading and (bool(_FILLER.fullmatch(line)) or _restates(line))


def _restates(line: str) -> bool:
    return bool(re.match(r"(?i)(?:- )?(?:the )?(?:problem|issue|symptom|root cause|cause|problema):", line))


def _corrected(code: Sequence[str]) -> list[str]:
    """Without the lines from a `# bad` comment to the next `# good` one."""
    kept, is_bad = [], False
    for line in code:
        if line.lstrip().startswith(("#", "//", "--", "/*", "<!--", "{/*")):
            is_bad = bool(_BEFORE.match(line)) or (is_bad and not _AFTER.match(line))
        kept += [] if is_bad else [line]
    return kept


def _steps(blocks: Sequence[Block]) -> str:
    """A remedy in headed steps is given as those steps, after any short introduction, and not as the first's start."""
    has_introduction = bool(blocks) and blocks[0].kind == "prose" and len(blocks[0].text) <= _MAX_INTRODUCTION
    introduction, blocks = (blocks[0].lines, blocks[1:]) if has_introduction else ([], blocks)
    level = blocks[0].level if blocks else 0
    starts = [number for number, block in enumerate(blocks) if level and block.level == level]
    if len(starts) < 2:
        return ""
    lines: list[str] = []
    room = (excerpt.MAX_CHARACTERS - sum(map(len, introduction))) // min(len(starts), _MAX_STEPS)
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=True):
        heading, sentence = blocks[start].text, _first_sentence(blocks[start:end])
        is_told = sentence and (len(heading) + len(sentence) < room or not lines or len(heading.split()) < 4)
        lines.append(f"{heading}: {sentence}" if is_told else heading)
    says_enough = len(" ".join(lines).split()) >= _MIN_STEP_WORDS * len(lines)
    return excerpt.within_limits([*introduction, *lines]) if says_enough else ""


def _first_sentence(blocks: Sequence[Block]) -> str:
    """Of their prose. It is empty if that is only a caption, or needs what follows it to be whole."""
    prose = next((block.lines[0] for block in blocks if block.kind == "prose" and block.text[0] != "|"), "")
    sentence = next(iter(sentences_of(re.sub(r"^(?:- |\d+\. |Solution: )", "", prose))), "")
    is_caption = sentence.endswith(":") and len(sentence.split()) < 3
    return "" if is_caption or re.search(_LEFT_OPEN, sentence) else sentence.rstrip(":")


def _unlabelled(blocks: list[Block], lesson: Lesson) -> list[Block]:
    """Text without labels is given whole if it fits, and else from its first advice.

    The title is shown beside the fix, so it is left out, unless it is a sentence that a short entry goes on from.
    """
    is_long = sum(len(block.text) for block in blocks) > excerpt.MAX_CHARACTERS
    title = lesson.title
    is_a_name = not title.endswith((".", "!")) and not _SAYS_WHAT_TO_DO.search(title)
    if blocks and blocks[0].kind == "prose" and (is_long or is_a_name):
        first, *others = blocks[0].lines
        if start := re.match(rf"{re.escape(title)}(?:\.? +(?:\([^()]*\) *)?(?=[A-Z`])|(?::| [—–-]) +|:?$)", first):
            lines = list(filter(None, [first[start.end() :], *others]))
            blocks = [*([Block("prose", lines)] if lines else []), *blocks[1:]] or blocks
    if is_long:
        return _from_advice_on(blocks)
    return [Block("prose", [line for block in blocks for line in block.lines])] if blocks else []


def _from_advice_on(blocks: list[Block]) -> list[Block]:
    """From the first sentence that says what to do. A step or a nested item comes with the list that it is in."""
    for number, block in enumerate(blocks):
        for place, line in enumerate(block.lines if block.kind == "prose" else ()):
            sentences = sentences_of(line)
            first = next((index for index, each in enumerate(sentences) if _SAYS_WHAT_TO_DO.search(each)), None)
            if first is not None and re.match(r" |\d+[.)] ", line):
                starts = (each for each in range(number, -1, -1) if not re.match(_LIST_GOES_ON, blocks[each].text))
                return blocks[next(starts, 0) :]
            if first is not None:
                return [Block("prose", [" ".join(sentences[first:]), *block.lines[place + 1 :]]), *blocks[number + 1 :]]
    return blocks


def _discards_work(fix: str) -> bool:
    """Whether it tells its reader to run such a command. A warning against one does not."""
    sentences = (sentence for line in fix.split("\n") for sentence in sentences_of(line))
    found = ((sentence, _DISCARDS_WORK.search(sentence)) for sentence in sentences)
    return any(command and not _WARNS.search(sentence[: command.start()]) for sentence, command in found)
