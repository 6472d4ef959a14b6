"""Reading a prompt: the request in it, whether that is worth a search, and its language."""

import re

_SMALL_TALK = frozenset(
    """a about again agree agreed ahead all alright also an and any anything are as at awesome be both but by can carry
    change changes check commit continue cool correct could did do does doing done don't else everything excellent
    explain fine finish first fix for from get go going good got great hello here hey hi hmm how i i'll i'm if in is it
    it's job just keep last later let let's lets lgtm like look looks lot makes me merge more much my never next nice no
    nope not now of oh ok okay on once one option or other perfect plan please pr proceed push ready redo rest retry
    revert right run same second see sense ship should show so sorry sounds start step still stop sure take test tests
    than thank thanks that that's the them then there these think this those thx to too try undo up us very wait want
    was way we well what what's when why will with work would wrong yeah yep yes yet you your
    adelante bien claro continúa de favor gracias hazlo listo perfecto por sigue sí vale""".split()  # noqa: SIM905
)
_CJK_SMALL_TALK = (
    r"好的|谢谢|继续|可以|没问题|是的|明白|收到|一下|ありがとう|ございます|お願いします|続けて|ください|はい|了解"
)
_MIN_WORDS = 2
_MAX_NOTICES = 20
_SPANISH = frozenset(
    "al ahora con cuando del el es esta este esto está falla gracias la las los para pero por porque que qué se un una "  # noqa: SIM905
    "y ya".split()
)
_ENGLISH = frozenset("and are can for in is it not of on please that the this to was when why with you".split())  # noqa: SIM905


def request_in(prompt: str) -> str:
    """What a person asks of the model. Nothing, in a slash command, a shell escape or the hook's own answer to a stop.

    Hosts put their own notices first, in tags such as `<hook_context>` and `<task-notification>`.
    """
    request = prompt.strip()
    for _ in range(_MAX_NOTICES):
        tag = re.match(r"<([a-z]+[-_][a-z_-]+)[ >]", request)
        if not tag or f"</{tag[1]}>" not in request:
            break
        request = request.partition(f"</{tag[1]}>")[2].lstrip()
    return "" if re.match(r"/[\w:.-]+(?:\s|$)|! ?\w|hardwon: ", request) else request


def has_subject(prompt: str) -> bool:
    """Whether it says more than "thanks, go ahead". Two CJK characters count as a word."""
    text = prompt[:2000].lower().replace("’", "'")
    if not text.isascii():
        text = re.sub(_CJK_SMALL_TALK, " ", text)
    words = set(re.findall(r"[^\W\d_][\w']*", text)) - _SMALL_TALK
    count = sum(len(word) // 2 if max(word) >= "\u3040" else len(word) > 1 for word in words)
    is_identifier = count and re.search(r"\w_\w|[a-z][A-Z]|[A-Z]{5}|[A-Z]\d{3}", prompt[:2000])
    return count >= _MIN_WORDS or bool(is_identifier)


def prose_of(prompt: str) -> str:
    """The user's own words, without the code, logs and quotations that they pasted."""
    ends = prompt if len(prompt) < 6000 else f"{prompt[:3000]}\n{prompt[-3000:]}"
    unfenced = re.sub(r"(?s)```.*?(?:```|\Z)|(?m:^(?:>|\$ |    |\t)[^\n]*)", "\n", ends)
    return re.sub(r'`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|「[^」\n]*」', "_", unfenced).replace("’", "'")


def language_of(prose: str) -> str:
    """A language that the nudge comes in, or nothing where there is too little to tell, as in "ok"."""
    words = re.findall(r"[a-záéíóúñ]+", prose.lower())
    english, spanish = sum(word in _ENGLISH for word in words), sum(word in _SPANISH for word in words)
    kana = sum("\u3040" <= char <= "\u30ff" for char in prose)
    han = sum("\u4e00" <= char <= "\u9fff" for char in prose)
    if kana + han > max(3 * english, 1):
        return "ja" if kana else "zh"
    if spanish > max(english, 1):
        return "es"
    return "en" if english > 1 else ""
