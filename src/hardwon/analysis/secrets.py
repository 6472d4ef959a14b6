"""Finding secrets and personal details in text, and taking them out."""

import re
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

_TOKENS = (
    r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|(?:AKIA|ASIA)[A-Z0-9]{16}"
    r"|sk-(?=[\w-]{0,200}?[A-Za-z0-9]{16})[\w-]{20,}|[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{20,}"
    r"|xox[abeprs]-[\w-]{10,}|AIza[\w-]{30,}|ya29\.[\w-]{20,}|npm_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}"
    r"|hf_[A-Za-z0-9]{30,}|SG\.[\w-]{16,}\.[\w-]{16,}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}"
)
_TOKEN_PREFIXES = (
    "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "akia", "asia", "sk-", "k_live_", "k_test_",
    "whsec_", "xox", "aiza", "ya29.", "npm_", "pypi-", "hf_", "sg.", "eyj",
)  # fmt: skip
_SECRET_NAME = (
    r"(?:(?:api|access|secret|private|signing|encryption|master|account|auth)[ _-]?key|secret|token|passw(?:or)?d"
    r"|passphrase|credentials?|secret_key_base|_pass|_pwd|(?<=;)pwd)"
)
# The hook imports this module and seldom needs its patterns, so they are compiled on first use.
_PLACEHOLDER = (
    r"(?i)^[$<{%\[(*.…`]|\$[{(]|\{\{|xxx|\*\*\*|\.\.\.|…|redacted|example|placeholder|change.?me|dummy|^your|^my[-_]\D*\d{0,3}$"
    r"|^(?:fake|test|sample|some)(?:[-_][a-z_-]+)?$|[-_]here$"
    r"|^(?:true|false|null|none|nil|undefined|string|str|required|optional|password|pass|secret|token|pwd|value)$"
)
_CODE = r"[A-Za-z_]\w*(?:[.(\[<]|::|\?\.).*|[A-Z]+(?:_[A-Z\d]+)+|\d{1,6}|[~./]+[\w./-]+"
_RANDOM = (
    r"(?:\d[A-Za-z]+){2}\d|[a-z]\d+[A-Z]{2}|\d[A-Z]{3}\w*[a-z][A-Z]"  # letters and digits mixed as in no name or path
)
_HARMLESS_MAIL = (
    r"(?i)(?:^|\.)(?:git|hg|no-?reply)@|[@.](?:example(?:\.\w+)?|test|invalid|localhost|local|noreply\.github\.com)$"
    r"|\.(?:png|jpe?g|svg|gif|webp|js|ts|json|md|service|socket|timer|patch|tgz)$"
)
_COMMON_USERS = frozenset({
    "user", "username", "you", "me", "name", "runner", "runneradmin", "shared", "public", "default", "node", "app",
    "ubuntu", "vscode", "linuxbrew", "ec2-user", "circleci", "jenkins", "vagrant", "dev", "ci",
})  # fmt: skip


class Secret(NamedTuple):
    """What to hide, at `start:end`."""

    kind: str
    start: int
    end: int
    replacement: str

    @property
    def is_credential(self) -> bool:
        return self.kind not in ("e-mail address", "home folder name")


class _Rule(NamedTuple):
    kind: str
    keywords: tuple[str, ...]  # one of these is in the lower-cased text wherever the pattern can match
    pattern: str  # its group `it` is hidden
    harmless: Callable[[re.Match[str]], object]
    replacement: str = "[REDACTED]"
    spans_lines: bool = False


def _is_placeholder(match: re.Match[str]) -> object:
    return re.search(_PLACEHOLDER, match["it"])


def _is_not_a_value(match: re.Match[str]) -> object:
    """Whether what follows `token =` is code or prose. A plain word is a secret only in a `.env`-style line."""
    value, like_env = match["it"], match["sign"] == "=" and match["name"].isupper()
    is_code = not match["quote"] and re.fullmatch(_CODE, value.removesuffix("."))
    if _is_placeholder(match) or (is_code and not (like_env and re.search(_RANDOM, value))):
        return True
    if like_env:
        return False
    if match["quote"]:
        return len(value) < 6 or " " in value or re.fullmatch(r"[A-Z]+(?:_[A-Z\d]+)+", value)
    if "pass" in match["name"].lower() and match["sign"] == "=" and not re.search("(?i)pass", value):
        return False
    return len(value) < 6 or not re.search(r"\d", value)


def _is_not_random(match: re.Match[str]) -> object:
    """For a name that is only sometimes a secret's, the value decides."""
    return _is_placeholder(match) or not re.search(_RANDOM, match["it"])


_RULES = (
    _Rule(
        "private key",
        ("private key",),
        r"(?s)(?P<it>-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?:(?!-----BEGIN).){0,20000}?-----END [A-Z ]+-----"
        r"|(?:(?:\s|\\n)+[A-Za-z0-9+/=]{20,})+))",
        lambda match: not re.search(r"[A-Za-z0-9+/]{8}", match["it"]),
        "[REDACTED PRIVATE KEY]",
        spans_lines=True,
    ),
    _Rule(
        "access token", _TOKEN_PREFIXES, rf"(?<![\w-])(?P<it>{_TOKENS})", lambda m: re.search("(?i)x{6}|example", m[0])
    ),
    _Rule(
        "webhook",
        ("hooks.slack.com", "/api/webhooks/"),
        r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<it>[\w/-]{20,})",
        _is_placeholder,
    ),
    _Rule("URL password", ("://",), r"://[^\s:/@]{0,100}:(?P<it>[^\s/]{1,200})@(?=[\w\[$<{])", _is_placeholder),
    _Rule("URL password", ("://",), r"https?://(?P<it>[A-Za-z0-9_-]{20,200})@(?=\w)", _is_not_random),
    _Rule(
        "bearer token",
        ("bearer ", "authorization"),
        r"""(?i)(?:\bbearer|authorization["']?:\s*["']?(?:basic|token)) +(?P<it>[\w.~+/=-]{8,}(?<!\.))""",
        lambda m: _is_placeholder(m) or re.fullmatch(r"[A-Z]?[a-z-]{1,19}|[A-Z_]+|[a-z_/.-]+", m["it"]),
        spans_lines=True,
    ),
    _Rule(
        "secret value",
        ("key", "secret", "token", "pass", "credential", "pwd"),
        rf"""(?P<name>(?i:{_SECRET_NAME}))(?:\\?["'])?(?P<sign>=|[ \t]*(?::=|=>|[:=])[ \t]*)(?P<quote>\\?["'])?"""
        r"""(?P<it>(?(quote)(?:(?!\\["'])[^"'\n]){1,500}"""
        r"""|(?![=:>])(?:[^\s"'`,;&)\]}]|[;&)](?=\w++(?![=:.(]))){1,500}))""",
        _is_not_a_value,
    ),
    _Rule(
        "secret value",
        ("key", "secret", "token", "passw", "sig=", "signature=", "id="),
        rf"""(?:(?i:{_SECRET_NAME})[*`]*[ \t]*(?:[:=]| is )[*` \t]*|(?<!CACHE)(?<!PUBLIC)_KEY ?[:=] ?["']?"""
        r"|(?i:[?&](?:key|sig|[\w-]{0,10}signature)|session_?id|sessid|\bsid)=)(?P<it>[\w%+/=-]{12,500})",
        _is_not_random,
    ),
    _Rule(
        "secret value",
        ("password>", "secret>", "token>", "key>"),
        rf"<(?P<tag>\w{{0,30}}(?i:{_SECRET_NAME}))>(?P<it>[^\s<]{{1,500}})</(?P=tag)>",
        _is_placeholder,
    ),
    _Rule(
        "secret value",
        ("curl ", "mysql", "mariadb"),
        r"""(?:\bcurl .{0,500}?(?<= )(?:-u|--user) +["']?[^\s:]{1,100}:"""
        r"""|\b(?:mysql|mariadb)\w* [^|;&\n]{0,200}?(?<= )-p["']?)"""
        r"""(?P<it>[^\s"'`]{3,200})""",
        _is_placeholder,
    ),
    _Rule(
        "secret value",
        ("--password", "--token", "--api-key"),
        r"--(?:password|token|api-key) +(?P<it>(?=[^\s`]*\d)[^\s\"'`]{6,500})",
        _is_placeholder,
    ),
    _Rule(
        "e-mail address",
        ("@",),
        r"(?a)(?<![\w.+%/-])(?P<it>[\w.+%-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24})(?![\w-]|:[\w/~])",
        lambda match: re.search(_HARMLESS_MAIL, match["it"]),
        "[EMAIL]",
    ),
    _Rule(
        "home folder name",
        ("/home/", "users/", "users\\"),
        r"(?:(?<![\w.~}\])>-])(?:/mnt/\w|/\w)?/(?:home|Users)/|\b[A-Za-z]:(?:\\{1,2}|/)Users(?:\\{1,2}|/))"
        r"(?P<it>\w[\w.-]{0,60}(?: \w{1,30}(?=\\))?(?<!\.))",
        lambda match: match["it"].lower() in _COMMON_USERS or _is_placeholder(match),
        "user",
    ),
)


def find_secrets(text: str, allow: Sequence[str] = ()) -> list[Secret]:
    """In order, and not overlapping. `allow` holds values that may stay, with `*` for any run of characters."""
    found: list[Secret] = []
    for secret in sorted(_candidates(text, allow), key=lambda each: (each.start, not each.is_credential, -each.end)):
        if not found or secret.start >= found[-1].end:
            found.append(secret)
    return found


def _candidates(text: str, allow: Sequence[str]) -> Iterator[Secret]:
    lowered = text.lower()
    for rule in _RULES:
        for match in _matches(rule, text, lowered):
            allowed = any(fnmatchcase(match["it"], each) or match[0] == each for each in allow)
            if not allowed and not rule.harmless(match):
                yield Secret(rule.kind, *match.span("it"), rule.replacement)


def _matches(rule: _Rule, text: str, lowered: str) -> Iterator[re.Match[str]]:
    """Patterns are slow, so they are tried only on the lines that have a keyword."""
    if rule.spans_lines or len(lowered) != len(text):  # lower-casing shifted the offsets
        spans = {(0, len(text))} if any(keyword in lowered for keyword in rule.keywords) else set()
    else:
        spans = {line for keyword in rule.keywords for line in _lines_with(keyword, lowered)}
    for start, end in spans:
        yield from re.compile(rule.pattern).finditer(text, start, end)


def _lines_with(keyword: str, text: str) -> Iterator[tuple[int, int]]:
    end = 0
    while (found := text.find(keyword, end)) >= 0:
        end = text.find("\n", found) + 1 or len(text)
        yield text.rfind("\n", 0, found) + 1, end


def redact(text: str, allow: Sequence[str] = (), *, credentials_only: bool = False) -> tuple[str, list[str]]:
    """The text without its secrets, and the kind of each one that was taken out."""
    secrets = [each for each in find_secrets(text, allow) if each.is_credential or not credentials_only]
    pieces, position = [], 0
    for secret in secrets:
        pieces += [text[position : secret.start], secret.replacement]
        position = secret.end
    return "".join([*pieces, text[position:]]), [secret.kind for secret in secrets]
