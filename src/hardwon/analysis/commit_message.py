"""What a commit's message says: that it is a fix, a revert, a retry or something trivial."""

import re
from functools import cached_property

from hardwon.analysis.stopwords import STOPWORDS
from hardwon.analysis.tokens import terms
from hardwon.workspace.text import one_line

_PREFIX = re.compile(
    r"(?i)(?:🐛|🚑\ufe0f?|:bug:|:ambulance:) *(?!\w+(?: ?\([^)]*\))?!?:)(?=\S)"
    r"|[^\w\[]*(?::\w+: *)?(?:\[(?P<tag>fix|bug|bugfix|hotfix)\]|(?P<kind>fix|bug|bugfix|hotfix|security|revert|feat"
    r"|feature|docs?|style|chore|refactor|perf|tests?|build|ci|release|deps)"
    r"(?: ?\((?P<scope>[^)]*)\))?(?P<breaks>!)?(?: ?[:：]| [-–—] )) *"
)
_FIX_KINDS = ("fix", "bug", "bugfix", "hotfix", "security")
_FIX_WORDS = re.compile(
    r"(?i)(?<![\w/-])(?:(?:bug|hot)?fix(?:e[sd]|ing)?|work ?around|arregl\w+|corrig\w+|correç\w+|behebt|behoben"
    r"|исправ\w+)(?![\w/-])|^(?:bug|hot)?fix[/_-](?=\w+[/_-]\w)|修复|修正|解决|解消|버그|수정"
)
# "Use a fixed seed" and "Add a quick fix menu" are not fixes.
_NO_FIX = re.compile(
    r"(?i)\b(?:an?|the|use[sd]?|using|with|to) fixed\b"
    r"|\b(?:auto|quick)?[ -]?fix (?:mode|flag|option|command|button|menu)$"
)
_FIX_VERBS = re.compile(
    r"(?i)(?:[\w./\[\]-]+[:\]] +)?(?:(?:(?:re)?solve|repair|correct|prevent|avoid|mitigate|unbreak)(?:s|e?d)?"
    r"|stop \w+ing|stop .{1,40} from|guard against|don'?t|do not|no longer"
    r"|(?:handle|restore|tolerate) (?:an? |the )?(?:missing|empty|null|nil|none|invalid|malformed|broken|lost))\b"
    r"|.{0,200}\b(?:bug|crash(?:es|ing)?|regression(?! test)|deadlock|race condition|memory leak|segfault|flaky"
    r"|xss|(?:sql|shell|command) injection|vulnerability|cve-\d+|off.by.one|infinite loop)\b(?! report| scan)"
)
_TRIVIAL = re.compile(
    r"(?i)\b(?:typos?|spelling|misspel\w+|grammar|wording|punctuation|lint(?:s|er|ing)?|clippy|eslint|ruff|flake8"
    r"|pep ?8|pylint|rubocop|prettier|(?:go|rust|cargo )fmt|reformat\w*|code style|unused (?:imports?|variables?)"
    r"|import (?:order|sorting)|merge conflicts?|copyright|licen[cs]e headers?"
    r"|bump(?:s|ed)? .{0,60}(?:version|\d+\.\d+)|version bump|(?:update|upgrade) (?:dependenc(?:y|ies)|deps)"
    r"|(?:broken|dead) links?)\b|^(?:release|prepare release|version)? ?v?\d+\.\d+[\w.-]*$|^bump\b|誤字|错别字|오타"
    r"|^(?:(?:fix\w*|correct|apply|run|remove|update|the|some|minor|code|trailing) )*"
    r"(?:format(?:ting)?|fmt|style|white ?space|indentation|comments?|docstrings?|black|isort|mypy|readme|changelog)"
    r"(?:$| (?:in|and|issues?|errors?|warnings?|fix\w*|only)\b)"
)
# A subject that describes wrong behaviour is never trivial, even if it also says "typo" or "format".
_MISBEHAVIOUR = re.compile(
    r"(?i)\b(?:loses|lost|(?:is|are|gets?) (?:dropped|ignored|mangled)|drops|ignores|mangles|times out|time-?outs? to"
    r"|breaks(?! (?:the )?(?:build|ci|lint)))\b"
)
_SEVERE = re.compile(
    r"(?i)\b(?:race[sd]?|deadlock\w*|leak\w*|corrupt\w*|data loss|crash\w*|panic\w*|segfault|hang(?:s|ing)?|flak\w+"
    r"|regression|security|vulnerab\w+|injection|outage|silently|infinite|intermittent\w*|overflow|oom)\b(?!-)"
)
_FEEDBACK = re.compile(
    r"(?i)\b(?:address|resolve|apply|fix)\w* .{0,40}\b(?:feedback|findings|todos|nits|review comments|review)\b"
    r"|\breview (?:feedback|findings|fixes|comments)\b"
)
_RETRY = re.compile(
    r"(?i)\b(?:again|still|finally|really|actually|properly|for real|another (?:try|attempt|go)|second (?:try|attempt)"
    r"|(?:attempt|take|try|part) #?\d|follow.?up|real fix|cont(?:'?d|inued))\b|^(?:fixup|squash)!"
)
_MOVES_BRANCHES = re.compile(r"(?i)merge (?:branch|pull request|remote|tag|\S+ (?:in)?to )|release v?\d|wip\b")
_ADDS_DEBUG_OUTPUT = r"(?i)^(?:\S+: )?add\w* (?:\w+ ){0,2}(?:debug\w*|diagnostic|temporary) (?:log|output|print|trac)"
_TRAILER = re.compile(r"(?im)^(?:[\w-]+-(?:by|id|session|to)|op): .*\n?|^\W*Generated with .*\n?|^-{3,}$")
_TICKET = re.compile(r"(?<![\w/&])#\d+\b|\b(?!UTF|SHA|ISO|RFC|AES|GPT|HTTP|TLS)[A-Z]{2,10}-\d+\b")
_CLOSES = re.compile(r"(?i)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|follow.?up to):? +(\S+)")
_GENERIC_WORDS = STOPWORDS | frozenset(
    terms(
        "fix fixes fixed bug bugs issue issues problem add use make update handle correct resolve try small minor "
        "little various several misc more some another thing things stuff change changes test tests wip oops again"
    )
)
_ID = re.compile(r"\b(?=[a-f]*\d)[0-9a-f]{7,64}\b")


class CommitMessage:
    def __init__(self, subject: str, body: str = "") -> None:
        self.subject = one_line(subject[:1000])
        self._body = body
        prefix = _PREFIX.match(self.subject)
        self.kind = (prefix["tag"] or prefix["kind"] or "fix").lower() if prefix else ""
        self.scope = (prefix["scope"] or "") if prefix else ""
        self.is_breaking = bool(prefix and prefix["breaks"])
        self._summary = re.sub(r"(?: \(#\d+\))+$", "", self.subject[prefix.end() if prefix else 0 :]) or self.subject

    @cached_property
    def body(self) -> str:
        """The body without its trailers."""
        return _TRAILER.sub("", self._body[:20_000].replace("\r\n", "\n")).strip()

    @property
    def title(self) -> str:
        """The subject without its conventional prefix and its pull request's number."""
        text = f"Revert {self._summary}" if self.kind == "revert" else self._summary
        if quoted := re.fullmatch(r'Revert "(.+)"', text):
            text = f'Revert "{CommitMessage(quoted[1]).title}"'
        return text[:1].upper() + text[1:] if re.match(r"[a-z-]+(?: |$)", text) else text

    @cached_property
    def words(self) -> frozenset[str]:
        """The terms of the subject that tell one problem from another."""
        return frozenset(terms(_TICKET.sub(" ", _ID.sub(" ", self._summary)))) - _GENERIC_WORDS

    @cached_property
    def is_fix(self) -> bool:
        if self.kind:
            may_hide_one = self.kind in ("chore", "ci", "build", "test", "tests", "perf")
            return self.kind in _FIX_KINDS or (may_hide_one and bool(_FIX_WORDS.match(self._summary)))
        subject = self.subject if _FIX_WORDS.match(self.subject) else _NO_FIX.sub("", self.subject)
        return bool(_FIX_WORDS.search(subject) or _FIX_VERBS.match(subject) or self._says_it_fixes())

    def _says_it_fixes(self) -> bool:
        return bool(re.search(r"(?im)^(?:fixes:? +(?:#\d|[0-9a-f]{7})|root cause\b)", self._body))

    @property
    def is_revert(self) -> bool:
        return self.kind == "revert" or bool(
            re.match(r"(?i)(?:revert(?:s|ed)?|roll(?:ed)? ?back|back out) ", self.subject)
        )

    @property
    def adds_debug_output(self) -> bool:
        """Such a commit only helps to find a bug, and is meant to be taken out again."""
        return bool(re.search(_ADDS_DEBUG_OUTPUT, self.subject))

    @property
    def reverted_ids(self) -> list[str]:
        """The ids, whole or short, of the commits that it undoes."""
        return re.findall(r"(?i)\breverts? commit ([0-9a-f]{7,64})\b", self._body)

    @property
    def fixed_ids(self) -> list[str]:
        """The ids of the commits that it says it fixes: in its subject, or after `Fixes:`."""
        return _ID.findall(" ".join([self.subject, *_CLOSES.findall(self._body)]))

    @property
    def is_trivial(self) -> bool:
        if self.kind in ("doc", "docs", "style", "release") or self.scope.lower() in ("docs", "lint", "typo", "readme"):
            return True
        subject = (
            self._summary.partition('"')[2].rstrip('"') if self.is_revert and '"' in self._summary else self._summary
        )
        if self.is_revert and _MOVES_BRANCHES.match(re.sub(r'(?i)^(?:revert:? "?)+', "", subject)):
            return True
        return bool(_TRIVIAL.search(subject)) and not (self.severe_word or _MISBEHAVIOUR.search(subject))

    @property
    def addresses_feedback(self) -> bool:
        """Whether it answers a code review. Such a commit holds many small things, not one problem."""
        return bool(_FEEDBACK.search(self._summary))

    @cached_property
    def is_retry(self) -> bool:
        return bool(_RETRY.search(self.subject))

    @property
    def severe_word(self) -> str:
        found = _SEVERE.search(self.subject)
        return found[0].lower() if found else ""

    @property
    def explains_cause(self) -> bool:
        return bool(re.search(r"(?i)\b(?:because|root cause|caused|causing|due to|turn(?:s|ed) out)\b|原因", self.body))

    @cached_property
    def tickets(self) -> frozenset[str]:
        """The issues and pull requests that it is for. One that the body only mentions is not among them."""
        return frozenset(tickets_in(" ".join([self.subject, *_CLOSES.findall(self._body)])))


def tickets_in(text: str) -> list[str]:
    return _TICKET.findall(text)
