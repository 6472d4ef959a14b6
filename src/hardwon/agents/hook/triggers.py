"""Whether a user says that a problem is solved, or asks to keep what was learned.

A word is never enough: "fixed" is also in "is it fixed?", "not fixed yet" and "a fixed-width font". So a trigger has
to be what a whole clause says, in a sentence that is no question or condition, and must not be taken back later.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Trigger(NamedTuple):
    is_request: bool
    language: str
    rest: str  # the other sentences


class _Grammar(NamedTuple):
    """`statement` and `request` match from the start of a clause. A match that contains `doubt` does not count."""

    language: str
    hints: tuple[str, ...]  # one of these is in any text that can match, which saves compiling the patterns
    statement: str
    request: str
    doubt: str


_OPENING = (
    r"(?:(?:ok(?:ay)?|yes|yep|yeah|yay|great|nice|cool|perfect|awesome|good|thanks|thank you|ah|oh|and|so|well|now"
    r"|finally|alright|all|looks(?: like)?|seems(?: to be)?|i think|turns out|confirmed) )*"
)
_THING = r"(?:[\w'./-]+ ){1,6}?"
_PROBLEM = (
    r"(?:bug|issue|problem|error|failure|crash|leak|test|build|ci|deploy(?:ment)?|pipeline|flake|race|regression"
    r"|timeout|deadlock|hang|exception|outage)s?"
)
_PRONOUN = r"(?:it|that|this|everything|all)"
_IS = r"(?:'s| is| are| has been| have been| was| got| seems| looks)?(?: all| now| finally| completely| indeed)*"
_END = (
    r"(?: (?:now|again|finally|for me|for good|perfectly|great|fine|well|nicely|beautifully|too|like a charm"
    r"|as expected|this time|thanks|thank you|thx|lol))*$"
)
_HOW = rf"(?:{_END}| (?:by|after|and|so) )"
_ENGLISH = _Grammar(
    "en",
    ("solved", "fixed", "work", "root cause", "did ", "pass", "compound", "document", "capture"),
    statement=rf"{_OPENING}(?:"
    rf"(?!{_THING}{_PROBLEM} fixed by (?!\w+ing))"  # as in "list the bugs fixed by each release"
    rf"(?:(?:{_PRONOUN}|(?:{_THING})?{_PROBLEM}){_IS} )?(?:fixed|solved|resolved)(?={_HOW})"
    rf"|{_THING}(?:is|are) (?:(?:now|finally) (?:fixed|solved|working)|solved|fixed now)(?={_HOW})"
    rf"|(?:{_THING})?(?:fixed|solved|resolved) (?:it|that|this)(?={_HOW}| with )"
    rf"|(?:(?:i|we|you|that|this|it)(?:'ve|'s| have| has)?(?: just| finally)? )?(?:fixed|solved|resolved) "
    rf"(?:the|my|our|that|this) (?:{_THING})?{_PROBLEM}(?={_HOW}| with | in )"
    rf"|(?:i|we|you|that) (?:finally )?(?:solved (?=the )|got it (?:fixed|working)(?={_HOW}))"
    rf"|(?:{_THING})?(?:working|works|pass(?:es|ing)?)(?: fine| again| great)? now(?={_HOW})"
    rf"|(?:that|this|it|(?:that|the|your|this) (?:fix|change|patch))(?: one| finally| actually)? "
    rf"(?:worked|did it|did the trick)(?={_END}| (?:and|so) )|it(?: finally)? works(?={_END})|it's working(?={_END})"
    r"|(?:(?:i|we|you)(?:'ve| have)? )?(?:finally )?(?:found|identified) the root cause"
    r"|that(?:'s| was| is) the root cause|(?:the )?root cause(?: found| identified)?$"
    rf"|(?:the )?root cause(?: of {_THING}| )(?:was|is|turned out to be) "
    r"(?!still|not|un(?:known|clear)|probably|likely|maybe|what|somewhere|hard))",
    request=rf"{_OPENING}(?:(?:please|let'?s|time to|can you|could you|we should|go ahead and) )*"
    r"(?:compound(?: (?:it|this|that))?|document (?:this|that)|(?:compound|document|capture) (?:what we learned"
    r"|(?:this|that|the) (?:fix|solution|lesson|learning)s?))(?=(?: please| now)*$| (?:for (?:next|later|the future"
    r"|future|the team|others|everyone)|so |as a lesson|in (?:a|the) lesson|before we))",
    doubt=r"n't\b|\b(?:not|no|never|nothing|none|neither|hardly|almost|nearly|partly|partially|half|cannot|isnt|doesnt"
    r"|if|when|once|until|unless|whether|should(?! (?:doc|comp|capt))|must|will|would|might|may|maybe|get|sure"
    r"|(?<!seems to )be|needs?|want|hope|hopefully|thought|said|says|claims?|supposed|check|verify|ensure|confirm"
    r"|see|why|how|what(?! we)|who|which|whatever|stop(?:s|ped)?"
    r"|keep|start|i'm|am|we're)\b|^(?:is|are|was|does|did|has|have|make)\b",
)
_CHINESE = _Grammar(
    "zh",
    ("解决", "搞定", "修好", "原来", "一下", "复利", "知识", "总结", "解決了", "原來"),
    statement=r".{0,20}?(?:(?:解[决決]|搞定|修好)[了啦](?!.{0,12}(?:[吗嗎么没沒]|的话|[之以]?[后後]|再|就))|原[来來]是因[为為])",
    request=r"(?:请|帮我|来|我们|那|好的?|现在|可以| )*(?:把.{1,12})?(?:c ?一下|复利|记录(?:一下)?知识|总结)(?:一?下)?"
    r"(?:(?:这次|这个|本次|刚才|今天)?的?(?:经验|教训|知识|修复|坑)+|这次|这个问题)?[吧啊]?$",
    doubt=r"[没沒未别]|不(?!错)|如果|假如|要是|等你?|是否|怎么|如何|以为|确[认保]|希望|差点|谁|哪|请.*解决|帮我.*(?:解决|搞定)",
)
_JAPANESE = _Grammar(
    "ja",
    ("知識", "コンパウンド", "まとめ", "解決し", "直り", "直っ"),
    statement=r".{0,20}?(?:解決し(?:まし)?た|直りました|直った)[よね]?$",
    request=r"(?:では|じゃあ)?(?:今回の|この)?(?:知識を記録|(?:これを)?コンパウンド|(?:(?:学び|知見|教訓|知識|修正|解決策)を)?まとめ)"
    r"(?:する|して|しよう|しましょう|る|て|よう|ましょう)?(?:ください|おいて)?$",
    doubt=r"まだ|もし|未|どう",
)
_SPANISH = _Grammar(
    "es",
    ("aprendizaje", "resuelto", "solucionado", "arreglado", "funcion"),
    statement=r"(?:(?:ya|listo|vale|perfecto|eso|(?:el )?(?:problema|error)|está|quedó) )*"
    r"(?:resuelto|solucionado|arreglado|funcionó|(?:ya|ahora(?: sí)?) funciona)$",
    request=r"(?:\w+ ){0,3}?capturemos (?:los |estos )?aprendizajes?\b",
    doubt=r"\b(?:no|nunca|si|cuando)\b",
)
_SHORT_SENTENCE, _LONG_TEXT = 50, 1_000  # characters
_CONDITION = r"(?:if|when|once|until|unless|suppose|si|cuando)\b|如果|要是|假如|もし"
_RETRACTION = (
    r"\bstill (?:\w+ing|fail|broke|crash|get|see|the same|there|no|does|is)|\bnot (?:yet|really|fixed|solved)"
    r"|\b(?:but|except|however|yet|until)\b.*(?:n't|\b(?:not|fail|broke|break|back|again|crash|error|wrong|only))"
    r"|\b(?:works?|working)(?: now)?,? but\b|(?:但|不过|可是).*(?:还|又|没|不|错)|还是(?:不|报错|失败)"
    r"|(?:でも|しかし).*(?:まだ|また)|\bpero\b.*\b(?:no|sigue|falla)"
)


def find(prose: str) -> Trigger | None:
    text = prose.lower()
    for grammar in (_CHINESE, _JAPANESE, _SPANISH, _ENGLISH):
        if any(hint in text for hint in grammar.hints) and (found := _find(grammar, prose)):
            return found
    return None


def _find(grammar: _Grammar, prose: str) -> Trigger | None:
    sentences = [each.strip() for each in re.split(r"(?<=[.!?])\s+|(?<=[。！？\n])", prose) if each.strip()]
    found = None
    for number, sentence in enumerate(sentences):
        # Further into a text, "fixed" is part of a story or of something pasted, unless it is a closing remark.
        is_closing = number >= len(sentences) - 2 and (len(prose) < _LONG_TEXT or len(sentence) <= _SHORT_SENTENCE)
        if (number > 2 and not is_closing) or re.match(_CONDITION, sentence.lower()):
            continue
        rest = " ".join(sentences[:number] + sentences[number + 1 :])
        for clause, is_question in _clauses(sentence.lower()):
            if _matches(grammar.request, clause, grammar):
                return Trigger(True, grammar.language, rest)
            if not is_question and _matches(grammar.statement, clause, grammar):
                retracted = re.search(_RETRACTION, " ".join(sentences[number:]).lower())
                found = found or (None if retracted else Trigger(False, grammar.language, rest))
    return found


def _clauses(sentence: str) -> Iterator[tuple[str, bool]]:
    """Each without its punctuation and emoji, and whether it asks something."""
    clauses = re.split(r"[,;，；、：—]|: (?!\w+\W*$)| - | but | and (?=it |that |now |then )", sentence)
    for number, clause in enumerate(clauses):
        asks = "?" in clause or "？" in clause or "¿" in clause
        if number and len(sentence) > _SHORT_SENTENCE and len(clause.split()) < 3 and clause.isascii():
            continue  # an item of a list, as in "plan, review, compound, and so on"
        is_tagged = number == len(clauses) - 2 and re.fullmatch(r"\W*(?:\w+ ?){1,2}[?？]", clauses[-1])  # ", right?"
        yield " ".join(re.sub(r"^\W+|\W+$", "", clause[:300]).split()), asks or bool(is_tagged)


def _matches(pattern: str, clause: str, grammar: _Grammar) -> bool:
    match = re.match(pattern, clause)
    return bool(match and not re.search(grammar.doubt, match[0]))
