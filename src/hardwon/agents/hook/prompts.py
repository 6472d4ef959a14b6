"""Whether a prompt is worth a search."""

import re

_CHAT = frozenset(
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
_CJK_CHAT = (
    r"好的|谢谢|继续|可以|没问题|是的|明白|收到|一下|ありがとう|ございます|お願いします|続けて|ください|はい|了解"
)
_ENOUGH = 2
_MOST_NOTICES = 20


def request_in(prompt: str) -> str:
    """What a person asks of the model. Nothing, in a slash command or a shell escape.

    Hosts put their own notices first, in tags such as `<hook_context>` and `<task-notification>`.
    """
    request = prompt.strip()
    for _ in range(_MOST_NOTICES):
        tag = re.match(r"<([a-z]+[-_][a-z_-]+)[ >]", request)
        if not tag or f"</{tag[1]}>" not in request:
            break
        request = request.partition(f"</{tag[1]}>")[2].lstrip()
    return "" if re.match(r"/[\w:.-]+(?:\s|$)|! ?\w", request) else request


def has_subject(prompt: str) -> bool:
    """Whether it says more than "thanks, go ahead". Two CJK characters count as a word."""
    text = prompt[:2000].lower().replace("’", "'")
    if not text.isascii():
        text = re.sub(_CJK_CHAT, " ", text)
    words = set(re.findall(r"[^\W\d_][\w']*", text)) - _CHAT
    count = sum(len(word) // 2 if max(word) >= "\u3040" else len(word) > 1 for word in words)
    is_identifier = count and re.search(r"\w_\w|[a-z][A-Z]|[A-Z]{5}|[A-Z]\d{3}", prompt[:2000])
    return count >= _ENOUGH or bool(is_identifier)
