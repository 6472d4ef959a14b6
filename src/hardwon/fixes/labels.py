"""Whether a heading, a sentence or a comment calls some code the mistake or the remedy."""

import re
from typing import Literal

from hardwon.workspace.text import without_accents

Side = Literal["mistake", "remedy"]

_SIGNS = re.compile(r"(?P<mistake>[❌✗✘✖⛔🚫👎🔴🐛×]|:x:|:-1:)|(?P<remedy>[✅✓✔☑👍🟢⭕]|:white_check_mark:|:\+1:)")

# Plain words that are a label only where one stands alone: `Before:` is one, and "Before you deploy" is not.
_ALONE = {
    "mistake": r"before|old|original(?:ly)?|previous(?:ly)?|was|from|legacy|bug|problem|fails?|failed|no|not|not this"
    r"|don.?t(?: do this)?|do not(?: do this)?|never(?: do this)?|avoid(?: this)?"
    r"|antes|anterior|mal|avant|vorher|alt|prima|было|до|раньше",
    "remedy": r"after|new|now|to|do|do this(?: instead)?|prefer|yes|ok|right|fix|solution|works?|use|instead|with"
    r"|current|despues|ahora|bien|depois|apres|nachher|neu|dopo|стало|после",
}
# What may follow such a word in a label, as in "Old code" and "Before the fix".
_NOUN = (
    r"(?:(?:the|this|that|our|la|el|del|du|dem) )?(?:code|fix|change|patch|version|way|approach|pattern|implementation"
    r"|behaviou?r|config\w*|query|form|logic|refactor\w*|migration|example|state|api|pr|cambio|codigo|correctif)"
)
# Words that pass judgement on whatever follows them in a short label. "Reject bad input" is no label, so only
# `_FILLER` may stand before them.
_FILLER = (
    rf"(?:{_NOUN}|the|an?|this|that|it|its|is|was|also|still|very|what|common|first|old|original|new"
    r"|el|la|le|ejemplo|forma|uso|exemple)"
)
_VERDICT = {
    "mistake": r"wrong|bad|broken|buggy|incorrect[oa]?|anti.?patterns?|problematic[oa]?|faulty|flawed|naive|unsafe"
    r"|vulnerable|insecure|fragile|brittle|offending|culprit|mistakes?|pitfall|pre.fix|failing|non.?compliant"
    r"|(?:did|does|do|wo|will) ?n.?t work|not working|errone[oa]|errado|incorret[oa]|mauvais|faux|falsch|schlecht"
    r"|fehlerhaft|sbagliato|errato|no funciona|неправильно|неверно|плохо|ошибка",
    "remedy": r"good|correct(?:ed|[oa])?|fixed|better|preferred|recommended|safe|working|proper|improved|compliant"
    r"|post.fix|corregido|solucion|corret[oa]|certo|corrige|bon|richtig|gut|korrekt|corretto|giusto"
    r"|правильно|верно|хорошо|исправлено",
}
# How a sentence that introduces code begins, or ends.
_FORBIDS = r"don.?t|do not|never|avoid|evita\w*|nunca|no (?:uses|hagas)"
_POINTS = r"\b(?:this|these|following|below|such as|like|esto|asi)\b"
_OPENING = {
    "mistake": rf"(?:{_FORBIDS})(?!.*\b(?:by|instead|use|prefer|with|so)\b|.*[,;—])"
    r"|(?:the |our )?(?:old|original|previous|earlier|first|initial) (?:\S+ ){0,2}?(?:code|version|implementation"
    r"|attempt|approach|check|query|logic|config\w*|script|test|pattern)|previously|originally|before the fix",
    "remedy": r"prefer|always|use|instead|the fix|after the fix|(?:the )?new (?:code|version|implementation)|usa",
}
_ENDING = {
    "mistake": r"used to (?:be|read|look like(?: this)?)|(?:changed?|went) from|(?:code|line|it) was"
    r"|replaced?(?: this)?|instead of|rather than|(?:and|but) not",
    "remedy": r"instead|(?:should|must) (?:be|read)|becomes|became|(?:changed?|it) to|(?:replaced?|it) with|now reads",
}
# These scripts put no spaces around a word. The mistake is tried first, since its words may hold the remedy's.
_CHANGE = r"(?:修[复復改正]|変更|変換|改修|改善|対応|优化|重构|改造|更改)之?"
_UNSPACED = {
    "mistake": rf"{_CHANGE}前|错误(?:的|写法|示例|示范|做法|代码|用法|$)|錯誤|反例|反面|不推荐|不要|不正确|有问题"
    r"|问题代码|旧(?:代码|写法|版|实现|コード|実装|$)|原(?:代码|来|写法|实现)|^之前|悪い|誤り|誤った|間違|ダメ|だめ"
    r"|問題の(?:ある)?コード|動かない|非推奨|アンチパターン|^ng(?![a-z])"
    r"|(?:수정|변경|개선) ?전|잘못|나쁜|틀린|기존|^이전|문제 ?코드|안티",
    "remedy": rf"{_CHANGE}[后後]|正确|正確|正例|推荐|改为|新(?:代码|写法|版|实现|コード|実装|$)|^之后"
    r"|良い|正しい|正解|推奨|^ok(?![a-z])|(?:수정|변경|개선) ?후|올바른|좋은|권장|^이후|해결",
}
_SIDES: tuple[Side, ...] = ("mistake", "remedy")
_MAX_LABEL_WORDS = 5


def side_of(text: str) -> Side | None:
    """What the label that `text` opens with says: `Before (broken):`, `❌ …`, `The wrong way`, `修正前`."""
    text = text.strip()[:300]
    if sign := _SIGNS.search(text[:12]) or _SIGNS.search(text[-4:]):
        return "mistake" if sign["mistake"] else "remedy"
    label = re.split(r"[:(（：,，.。;!→—–]| -+ |\*\*|__", re.sub(r"^[\W\d_]+", "", text), maxsplit=1)[0]
    shouted = re.match(r"[A-Z]{2,}\b", label)  # `BEFORE we had a cache`
    label = _folded(re.sub(r"`[^`]*`|#?\d+", " ", label))
    is_short = len(label.split()) <= _MAX_LABEL_WORDS
    sides = [
        side
        for side in _SIDES
        if re.fullmatch(rf"(?:the )?(?:{_ALONE[side]})(?: {_NOUN})?", label)
        or (
            shouted
            and re.fullmatch(rf"{_VERDICT[side]}|{'before|old' if side == 'mistake' else 'after'}", shouted[0].lower())
        )
        or (is_short and re.fullmatch(rf"(?:{_FILLER} ){{0,3}}(?:{_VERDICT[side]})(?: .*)?", label))
        or (len(label) <= 24 and re.search(_UNSPACED[side], label))
    ]
    return sides[0] if sides else None


def side_introduced(paragraph: str) -> Side | None:
    """What a paragraph says of the code that follows it: by its label, or by the wording of its last sentence."""
    *earlier, last = re.split(r"(?<=[.。!?])\s+(?=\S)", paragraph.strip())
    sentence = _folded(re.sub(r"`[^`]*`", "x", last))
    for side in _SIDES:
        if re.search(rf"(?:^| )(?:{_ENDING[side]})$", sentence):
            return side
    if labelled := side_of(last) or side_of(paragraph):
        return labelled
    if re.search(r"(?i)\bbefore\W+(?:\w+\W+)?after\b", paragraph):
        return None
    # "The client signs in. Do not keep tokens yourself:" goes on to show the client, and not what it forbids.
    if earlier and re.match(rf"(?:{_FORBIDS})\b", sentence) and not re.search(_POINTS, sentence):
        return None
    return next((side for side in _SIDES if re.match(rf"(?:{_OPENING[side]})\b", sentence)), None)


def _folded(text: str) -> str:
    """Lower case, without the accents of Latin letters, and without the marks around it."""
    text = re.sub(r"[À-ÿ]+", lambda letters: without_accents(letters[0]), text.lower())
    return re.sub(r"^[\W\d_]+|[\W_]+$", "", " ".join(text.replace("*", " ").split()))
