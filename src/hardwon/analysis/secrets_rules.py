"""What a secret looks like: by its own form, or by the name, flag or statement that it follows.

The hook imports this and seldom needs a pattern, so each is compiled on first use. No scanner's library is used:
detect-secrets takes longer to import than the hook may run, and knows far fewer vendors' formats than these rules.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

PERSONAL_KINDS = ("e-mail address", "home folder name")

# Most vendors' tokens are caught as random text. These prefixes also catch those that are short or hexadecimal.
_PREFIXES = (
    "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glptt-", "glrt-", "gldt-", "glsa_", "glc_", "sk-",
    "sk_", "rk_live_", "rk_test_", "whsec_", "xoxa-", "xoxb-", "xoxc-", "xoxe", "xoxp-", "xoxr-", "xoxs-", "xapp-",
    "AIza", "ya29.", "GOCSPX-", "npm_", "pypi-Ag", "hf_", "SG.", "dop_v1_", "doo_v1_", "dor_v1_", "shpat_", "shpss_",
    "shpca_", "shppa_", "dapi", "PMAK-", "rubygems_", "pul-", "sbp_", "sb_secret_", "lin_api_", "xkeysib-", "xsmtpsib-",
    "NRAK-", "NRII-", "sntrys_", "sntryu_", "hvs.", "hvb.", "dp.pt.", "dp.st.", "dckr_pat_", "tskey-", "pscale_",
    "sq0atp-", "sq0csp-", "lsv2_", "pplx-", "gsk_", "xai-", "r8_", "nfp_", "figd_", "bkua_", "sqp_", "squ_", "CCIPAT_",
    "pat-na1-", "pat-eu1-", "key-", "tvly-", "ntn_", "AGE-SECRET-KEY-", "ATATT", "LTAI", "sgp_", "HRKU-",
    "fc-", "AVNS_", "glcbt-", "glffct-", "glft-", "glimt-", "glsoat-", "gloas-", "glagent-", "GR1348941", "xoxo-",
    "FLWSECK", "duffel_", "fio-u-", "api_org_", "p8e-", "EZAK", "EZTK", "shippo_", "sm_pat_", "sm_aat_", "sm_sat_",
    "s-s4t2", "CLOJARS_", "dckr_oat_", "akab-", "amzn.mws.", "PMAT-", "cosmo_", "waka_", "access-production-", "mlsn.",
    "xaat-",
)  # fmt: skip
_FIXED_FORMS = (
    r"(?:AKIA|ASIA)[A-Z0-9]{16}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}|SK[\da-fA-F]{32}\b|[\da-f]{32}-us\d\d?\b"
    r"|\d{8,10}:AA[\w-]{30,}|pat\w{14}\.[\da-f]{64}|\w{14}\.atlasv1\.[\w=-]{60,}|API-(?=[A-Z]*\d)[A-Z\d]{26,}"
    r"|A3-[A-Z\d]{6}(?:-[A-Z\d]{5,11}){4,5}|v1\.0-[\da-f]{24}-[\da-f]{100,}|[\w~.]{3}\dQ~[\w~.-]{31,34}"
    r"|access_token\$production\$\w{16}\$[\da-f]{32}"
)
_FIXED_FORM_KEYWORDS = (
    "akia", "asia", "eyj", "-us", ":aa", " pat", "=pat", '"pat', ".atlasv1.", "api-", "a3-", "v1.0-", "q~",
    "$production$", *(f"sk{digit}" for digit in "0123456789abcdef"),
)  # fmt: skip
_PASSWORD_NAME = (
    r"pa?ss?wo?r?d(?:_?confirm(?:ation)?)?|passphrase|pwd|(?<![a-z])pw"
    r"|(?:(?<![a-z])|db|sql|store|key|smtp|mail|admin|user|root|ftp|ssh|proxy|redis)pass"
)
_SECRET_NAME = (
    r"(?:(?:api|app(?:lication)?|access|secret|private|signing|encryption|master|account|auth|license|subscription"
    r"|client)[ _-]?key"
    rf"|secret|token|{_PASSWORD_NAME}|credentials?|secret_key_base|(?<![a-z])(?:salt|pepper)|_auth)"
    r"(?:[_-](?:prod|production|staging|dev|live|old|new|v?\d))?"
)
_NAME_KEYWORDS = (  # a bare `key` or `pass` would have every KeyError and test run compile the patterns
    "secret", "token", "credential", "passw", "passph", "psw", "pasw", "salt", "pepper", "_auth", "pwd", "_key",
    "-key", "ikey", *(name + sign for name in ("key", "pass", "pw") for sign in ("=", ":", " =", '"', "'")),
)  # fmt: skip
_ARGUMENT = r"""(?P<quote>["'])?(?P<it>(?(quote)[^"'\n]{3,200}|[^\s"'`-][^\s"'`]{2,200}(?<!;)))"""
_SAME_COMMAND = r"\b(?:[^|;&\n`]{0,200}?) "
_PLACEHOLDER = (
    r"(?i)^[<{\[…`]|\$[{(]|#\{|\{\{|xxx|\*\*\*|\.\.\.|…|redacted|example|placeholder|change.?me|dummy|^your"
    r"|^my[-_]\D*\d{0,3}$|^(?:fake|test|sample|some)(?:[-_][a-z_-]+)?$|[-_]here$"
    r"|^(?:true|false|null|none|nil|undefined|string|str|required|optional|password|pass|secret|token|pwd|value)$"
)
_VARIABLE = r"[$%*.(](?:[^a-z]*|\D*\d?\W*)"  # `$DB_PASS2` and `%(name)s`, but not `$ecur3Pass`
_CODE = (  # `Maple.Leaf7` is a password, though it could be an attribute
    r"(?![A-Z][a-z]+\.[A-Za-z]+\d+\W?$)[A-Za-z_]\w*(?:[(\[<]|::|\??\.[A-Za-z_$*]).*"
    r"|[A-Z]+(?:_[A-Z\d]+)+|\d{1,6}|[~./]+[\w./-]+"
)
_RANDOM = r"(?:\d[A-Za-z]+){2}\d|[a-z]\d+[A-Z]{2}|\d[A-Z]{3}\w*[a-z][A-Z]"  # mixed as in no name or path
_NOT_A_PASSWORD = r"(?i)pass|secret|^(?:in)?(?:correct|valid)$|^[a-z]{2,8}(?:ed|ing)$|^(?:boolean|unknown|default)$"
_LABELLED_HEX = (  # like a checksum, but after a vendor's short prefix or a secret's name
    r"(?!.*(?:cache|hash|sha|md5|rev|git|run|job|tmp|temp|test|id_))"
    r"(?:[a-z][a-z\d]{1,3}_|[a-z_-]{0,12}(?:key|token|secret|live|[_-]pat|api)[a-z_-]{0,8}[_-])[\da-f]{32,}"
)
# What stands before random text that is a checksum, a public key or an object's id, and grants nothing.
_PUBLIC = (
    r"(?i)(?:sha\d+[-:=]|h1:|base64,|(?:ssh-\w+|nistp\d+) |://[^\s?=]*"
    r"|(?:[\W_]id|(?-i:Id)|hash|digest|nonce|cursor|etag)\W{1,4})$"
)
_PUBLIC_IDS = (
    "toolu_", "srvtoolu_", "msg_", "req_", "resp_", "rs_", "fc_", "call_", "chatcmpl-", "pk_", "price_", "pi_", "evt_",
    "dpl_",
)  # fmt: skip
_HARMLESS_MAIL = (
    r"(?i)(?:^|\.)(?:git|hg|no-?reply)@|[@.](?:example(?:\.\w+)?|test|invalid|localhost|local|noreply\.github\.com)$"
    r"|\.(?:png|jpe?g|svg|gif|webp|js|ts|json|md|service|socket|timer|patch|tgz)$"
)
_COMMON_USERS = frozenset({
    "user", "username", "you", "me", "name", "runner", "runneradmin", "shared", "public", "default", "node", "app",
    "ubuntu", "vscode", "linuxbrew", "ec2-user", "circleci", "jenkins", "vagrant", "dev", "ci",
})  # fmt: skip


def _is_placeholder(match: re.Match[str]) -> object:
    return re.search(_PLACEHOLDER, match["it"]) or re.fullmatch(_VARIABLE, match["it"])


class Rule(NamedTuple):
    kind: str
    keywords: tuple[str, ...]  # one of these is in the lower-cased text wherever the pattern can match
    pattern: str  # its group `it` is hidden
    harmless: Callable[[re.Match[str]], object] = _is_placeholder
    replacement: str = "[REDACTED]"
    spans_lines: bool = False


def _is_not_a_value(match: re.Match[str]) -> object:
    """Whether what follows `token =` is code or prose. A plain word is a secret only where settings are written."""
    value, name = match["it"], match["name"]
    like_env, is_password = match["sign"] == "=" and name.isupper(), re.search("(?i)pass|pw|sw", name)
    is_code = not match["quote"] and re.fullmatch(_CODE, value.removesuffix("."))
    if _is_placeholder(match) or (is_code and not re.search(_RANDOM, value.partition("(")[0])):
        return True
    if name.lower() == "pwd" and re.match(r"[~./]|[A-Za-z]:", value):  # the working folder
        return True
    if like_env:
        return False
    if match["quote"]:
        is_phrase = is_password and value.islower() and not re.search(_NOT_A_PASSWORD, value)
        return len(value) < 6 or (" " in value and not is_phrase) or re.fullmatch(r"[A-Z]+(?:_[A-Z\d]+)+", value)
    if is_password and match["sign"] == "=" and not re.search("(?i)pass", value):
        return False
    return len(value) < 6 or not re.search(r"\d", value)


def _is_not_a_password(match: re.Match[str]) -> object:
    return _is_placeholder(match) or re.search(_NOT_A_PASSWORD, match["it"]) or re.fullmatch(_CODE, match["it"])


def _is_no_pair(name: str, match: re.Match[str]) -> object:
    if len(match["it"]) < 8 or " " in match["it"] or not re.search(rf"""(?i){_SECRET_NAME}["',\s]*$""", name):
        return True
    return _is_not_a_password(match)


def _is_a_word(match: re.Match[str]) -> object:
    """In prose and after a flag that prose may name, only what no sentence would go on with counts."""
    is_quoted = match.groupdict().get("quote")
    return _is_placeholder(match) or not (is_quoted or re.search(r"[A-Za-z].*\d|\d.*[A-Za-z]{3}|\w[!@#%]", match["it"]))


def _is_talk_of_a_flag(match: re.Match[str]) -> object:
    """After `--password`, a long word is the password, unless it is one that a sentence about the flag would have."""
    is_long_word = "pass" in match[0].split()[0] and re.fullmatch(r"[a-z][a-z-]{7,}", match["it"])
    if is_long_word and not re.search(r"^(?:argument|param|option|switch|interactive|require)|ly$", match["it"]):
        return _is_not_a_password(match)
    return _is_a_word(match)


def _is_not_random(match: re.Match[str]) -> object:
    """For a name that is only sometimes a secret's, the value decides."""
    return _is_placeholder(match) or not (re.search(_RANDOM, match["it"]) or _looks_generated(match["it"]))


def _looks_generated(text: str) -> bool:
    """Names and paths are made of words. Random text keeps changing between capitals, small letters and digits."""
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", text)
    return len(pieces) > 5 and sum(map(len, pieces)) < 3 * len(pieces)


def _is_random_in_one_case(text: str) -> bool:
    """Longer than the usual ids, such as a ULID, and not hexadecimal like a commit or a checksum."""
    if len(text) < 28 or not (text.islower() or text.isupper()):
        return False
    longest = max(re.findall(r"[A-Za-z\d]+", text), key=len, default="")
    is_mixed = len(re.findall(r"\d+", longest)) > 3 and len(re.findall("[g-zG-Z]+", longest)) > 3
    return len(longest) >= 28 and is_mixed


def _is_no_token(match: re.Match[str]) -> object:
    """Whether a long run of letters and digits is a name, a hash or an id."""
    value = match["it"]
    parts = [part for part in value.replace("-", "_").replace("/", "_").split("_") if len(part) >= 10]
    mixed = "".join(part for part in parts if not (part.islower() or part.isupper()) and _looks_generated(part))
    is_random = len(mixed) >= 20 or ("/" not in value and any(map(_is_random_in_one_case, parts)))
    is_random = is_random or bool(re.fullmatch(_LABELLED_HEX, value))
    if not is_random or value.startswith(_PUBLIC_IDS):
        return True
    before = match.string[max(match.start() - 200, 0) : match.start()]
    return re.search(_PUBLIC, before) or re.match(r"sha\d+-|//|--", value) or re.search("(?i)x{6}|example", value)


def _is_no_vendors_token(match: re.Match[str]) -> object:
    rest = match["rest"]
    is_opaque = re.search(r"(?=[A-Za-z]*\d)[A-Za-z\d]{16}|[A-Za-z]{20}|[\da-f]{4}-[\da-f]{12}", rest)
    return not (is_opaque or _looks_generated(rest)) or re.search("(?i)x{6}|example", rest)


RULES = (
    Rule(
        "private key",
        ("private key",),
        r"(?s)(?P<it>-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?:(?!-----BEGIN).){0,20000}?-----END [A-Z ]+-----"
        r"|(?:(?:\s|\\n)+[A-Za-z0-9+/=]{20,})+))",
        lambda match: not re.search(r"[A-Za-z0-9+/]{8}", match["it"]),
        "[REDACTED PRIVATE KEY]",
        spans_lines=True,
    ),
    # By their form
    Rule(
        "access token",
        tuple(prefix.lower() for prefix in _PREFIXES),
        rf"(?<![A-Za-z\d-])(?P<it>(?:{'|'.join(_PREFIXES).replace('.', '[.]')})"
        rf"(?P<rest>[\w-]{{16,}}(?:\.[\w-]{{10,}})*=*))",
        _is_no_vendors_token,
    ),
    Rule(
        "access token",
        _FIXED_FORM_KEYWORDS,
        rf"(?<![A-Za-z\d])(?P<it>{_FIXED_FORMS})",
        lambda match: re.search("(?i)x{6}|example", match[0]),
    ),
    Rule(
        "access token",
        (),
        r"(?a)(?<![\w+/~\\%-])(?!(?<=[\[;])\d{1,3}m)(?P<it>[\w+/~-]{24,}+(?:\.[\w+/~-]{6,}+)*=*)",
        _is_no_token,
    ),
    Rule(
        "webhook",
        ("hooks.slack.com", "/api/webhooks/", "webhook.office.com", "hooks.zapier.com", "api.telegram.org"),
        r"(?:hooks\.slack\.com/\w+/|discord(?:app)?\.com/api/webhooks/|webhook\.office\.com/\w+/|"
        r"zapier\.com/hooks/catch/|api\.telegram\.org/bot(?=\d))(?P<it>[\w/@:-]{12,})",
    ),
    # In addresses and headers
    Rule(
        "URL password",
        ("@",),
        r"://[^\s:/]{0,100}:(?!\d+[/?])(?P<it>[^\s/]{1,200}|[^\s@]{1,100})@(?=[\w\[$<{])",
    ),
    Rule("URL password", ("@tcp(", "@unix("), r"\w:(?P<it>[^\s:]{1,200})@(?:tcp|unix)\("),
    Rule(
        "URL password",
        ("jdbc:oracle:", "sqlplus ", "expdp ", "impdp "),
        r"(?:jdbc:oracle:\w+:|\b(?:sqlplus|expdp|impdp) (?:-\w+ )*)\w{1,100}/(?P<it>[^\s@/`]{3,200})",
    ),
    Rule("URL password", ("@",), r"https?://(?P<it>[A-Za-z0-9_-]{20,200})(?::[\w-]*)?@(?=\w)", _is_not_random),
    Rule(
        "bearer token",
        ("bearer ", "authorization"),
        r"""(?i)(?:\bbearer +|authorization["'\]]{0,2} ?[:=,]\s*["']?(?:[a-z-]{3,12} +)?+)"""
        r"(?P<it>[\w.~+/=-]{8,}(?<!\.))",
        lambda m: _is_placeholder(m) or re.fullmatch(r"[A-Z_]+|[A-Za-z_/.=-]{1,19}|[a-z_/.-]+", m["it"]),
        spans_lines=True,
    ),
    Rule(
        "cookie",
        ("cookie", "curl "),
        r"""(?:[:;"'] ?|-b |--cookie )[\w.-]{1,60}=(?P<it>[\w%+/=.:|~-]{12,}+)""",
        lambda match: _is_not_random(match) or not re.search(r"(?i)cookie| -b ", _line_up_to(match)),
    ),
    # After a name
    Rule(
        "secret value",
        _NAME_KEYWORDS,
        rf"""(?P<name>(?i:{_SECRET_NAME}))(?:\\?["']\]?)?(?:: (?:str|string|String)(?= =))?"""
        r"""(?P<sign>=|[ \t]*(?::=|=>|\?=|[:=])[ \t]*)(?P<quote>[brN]?\\?["'])?"""
        r"""(?P<it>(?(quote)(?:(?!\\["'])[^"'\n]){1,500}"""
        r"""|(?![=:>])(?:[^\s"'`,;&)\]}]|[;&)](?=\w++(?![=:.(]))){1,500}))""",
        _is_not_a_value,
    ),
    Rule(  # a line of YAML, INI or a Dockerfile, where a plain word is a value
        "secret value",
        ("passw", "passph", "secret", "requirepass", "masterauth"),
        r"(?m)(?:^[ \t>*-]*[\w.-]{0,60}?(?i:passw(?:or)?d|passphrase|secret(?:_?key)?)(?::| =) +"
        r"|^ *ENV \w{0,60}(?:PASSWORD|SECRET) +|^(?:requirepass|masterauth) +|\blogin \S+ password )"
        r"(?P<it>(?![a-z]+(?:[A-Z][a-z]+)+$)[^\s\"'`,;]{8,200})[ \t]*(?:#.*)?$",
        _is_not_a_password,
    ),
    Rule(  # `setenv("TOKEN", "…")` and `setPassword("…")`
        "secret value",
        ('", "', "', '", '","', "','", 'password("', "password('", 'key("', "key('"),
        r"""(?:\(["'](?P<name>[\w.-]{1,80})["'], *"""
        r"""|(?:\bset(?=[A-Z_])|\.(?=(?:withP|p)assword))(?P<setter>\w{1,40})\((?![^)]*, ))(?=["'])""" + _ARGUMENT,
        lambda match: _is_no_pair(match["name"] or match["setter"], match),
    ),
    Rule(  # `key="token" value="…"`, and Kubernetes' `env`, where the name is on the line above
        "secret value",
        ("value:", "value=", 'value":'),
        r"""[vV]alue["']?[:=] *""" + _ARGUMENT,
        lambda match: _is_no_pair(match.string[max(match.start() - 100, 0) : match.start()], match),
    ),
    Rule(
        "secret value",
        (*_NAME_KEYWORDS, "i key", "s key", "sig=", "signature=", "id=", "session", '"auth"'),
        rf"""(?:(?i:{_SECRET_NAME})[*`]*(?:[ \t]*[:=|]| is | was | )[*`"' \t]*|(?<!CACHE)(?<!PUBLIC)_KEY ?[:=] ?["']?"""
        r"""|["'](?:auth|session)["']: ?["']|(?i:\bx-(?!idem|cache)[a-z-]{1,30}-key): """
        r"""|(?i:[?&](?:key|sig|[\w-]{0,10}signature)|session(?:_?id)?|sessid|\bsid)=)"""
        r"(?P<it>[\w%+/=-]{12,500})",
        _is_not_random,
    ),
    Rule(
        "secret value",
        ("password", "passphrase"),
        r"""(?i)pass(?:word|phrase)[*`]*(?: is| was| to|:[*`]+| \|) [*`"']*(?P<it>[^\s"'`*]{6,200}(?<![.,;)]))""",
        lambda match: _is_a_word(match) or re.fullmatch(_CODE, match["it"]),
    ),
    Rule(  # settings with a space for a sign
        "secret value",
        ("password ", "password\t", "passwd "),
        r"(?im)^[ \t]*(?:#define[ \t]+)?[\w.-]{0,60}passw(?:or)?d[ \t]+(?P<it>[^\s\"'`=:]{6,200})[ \t]*$",
        lambda match: _is_a_word(match) or re.fullmatch(_CODE, match["it"]),
    ),
    Rule(  # in quotes, as in Gradle or in a sentence
        "secret value",
        ("password ", "passphrase "),
        r"""(?i)pass(?:word|phrase)(?: is| was| to)? (?P<mark>["'`])(?P<it>[^\s"'`]{6,200})(?P=mark)""",
        lambda match: _is_not_a_password(match) or (match["mark"] == "`" and _is_a_word(match)),
    ),
    Rule(  # compared with, or the default for
        "secret value",
        ("passw",),
        r"""(?i)passw(?:or)?d["')\]]{0,2}(?: ?[:=] [\w.]{1,60})? *(?:[=!]==?|or|\|\||\?\?) *"""
        r"""["'](?P<it>[^\s"']{6,200})["']""",
        _is_not_a_password,
    ),
    Rule(  # `login: ada / …`
        "secret value",
        ("credentials", "creds", "login"),
        r"(?i)\b(?:credentials|creds|login)\**(?::| are| is)\** `?[\w.@-]{2,60}`? / `?(?P<it>[^\s`]{6,200}(?<![.,;)]))",
        _is_not_a_password,
    ),
    Rule(
        "secret value",
        ("password>", "secret>", "token>", "key>"),
        rf"<(?P<tag>\w{{0,30}}(?i:{_SECRET_NAME}))>(?P<it>[^\s<]{{1,500}})</(?P=tag)>",
    ),
    # In statements and commands
    Rule(
        "secret value",
        ("password", "identified"),
        r"""(?:\bPASSWORD|(?i:(?:with|encrypted|login) password|identified (?:with \w+ )?by))"""
        r"""(?: N?|\(| FOR \S+ = )["'](?P<it>[^"'\n]{1,200})["']""",
    ),
    Rule(
        "secret value",
        ("identified by ", "convertto-securestring"),
        r"(?:\bIDENTIFIED BY (?!PASSWORD|RANDOM|VALUES)|ConvertTo-SecureString (?:-\w+ )*)" + _ARGUMENT,
    ),
    Rule(  # commands that take a password by its position
        "secret value",
        ("rabbitmqctl ", "net user ", "mysqladmin ", "chpasswd"),
        r"(?:\b(?:rabbitmqctl (?:add_user|change_password)|net user) \S+ (?!/)|\bmysqladmin .{0,200}?(?<= )password "
        rf"""|\becho ["']?\w+:(?=.{{0,200}}chpasswd)){_ARGUMENT}""",
    ),
    Rule(
        "secret value",
        (
            "auth(",
            "auth=(",
            "authentication(",
            "authenticate(",
            ".login(",
            "credential(",
            "credentials(",
            "connection(",
        ),
        r"""(?:(?i:auth(?:\w{0,12}|=)|\.login|credentials?)\(|getConnection\([^,\n]{1,200}, *)"""
        r"""["'][^"'\n]{1,100}["'], *["'](?P<it>[^"'\n]{3,200})["']""",
    ),
    Rule(
        "secret value",
        ("curl ", "mysql", "mariadb", "smbclient", "pass:", "7z", "lftp "),
        r"""(?:\bcurl .{0,500}?(?<= )(?:-[a-zA-Z]*u|--user) +["']?[^\s:]{1,100}:|\bsmbclient .{0,200}?-U ?["']?\w+%"""
        r"""|\b(?:mysql|mariadb|7z)\w* [^|;&\n]{0,200}?(?<= )-p["']?|-pass(?:in|out)? pass:|\blftp -u \w+,)"""
        r"""(?P<it>[^\s"'`]{3,200})""",
    ),
    Rule(
        "secret value",
        ("login", "sshpass", "mongo", "redis-cli", "sqlcmd", "zip ", "ldap", "mosquitto", "ipmitool", "htpasswd"),
        rf"(?:\b(?:login|sshpass|mongo\w*){_SAME_COMMAND}-p|\bredis-cli{_SAME_COMMAND}-a|\bldap\w+{_SAME_COMMAND}-w"
        rf"|\b(?:sqlcmd|(?:un)?zip|mosquitto_\w+|ipmitool){_SAME_COMMAND}-P"
        rf"|\bhtpasswd -\w*b\w* \S+ \S+) +(?!\d+\b){_ARGUMENT}",
    ),
    Rule(  # signing
        "secret value",
        ("-keychain ", "ssh-keygen ", "signtool"),
        rf"(?:-keychain{_SAME_COMMAND}-p|\bssh-keygen{_SAME_COMMAND}-N|\bsigntool{_SAME_COMMAND}/p) +{_ARGUMENT}",
    ),
    Rule(  # in any other command, where `-p` may also be a port or, for mysql, stand before the database
        "secret value",
        (" -p ",),
        r" (?:-u|--user(?:name)?) \S+ -p +(?!\d)" + _ARGUMENT,
        lambda match: _is_a_word(match) or re.search("mysql|mariadb", _line_up_to(match)),
    ),
    Rule(
        "secret value",
        ("--password-stdin", "--with-token", "sudo -s"),
        rf"\becho +(?:-n +)?{_ARGUMENT}[\"']? *\|[^|\n]{{0,200}}(?:--password-stdin|--with-token|sudo -S)",
    ),
    Rule(
        "secret value",
        ("password ", "passphrase ", "pass ", "secret ", "token ", "key "),
        r"(?i)(?<![\w-])--?[a-z-]{0,30}?(?:password|passphrase|pass|secret|token|(?:api|access|secret)-?key) +"
        + _ARGUMENT,
        _is_talk_of_a_flag,
    ),
    # Personal details
    Rule(
        "e-mail address",
        ("@",),
        r"(?a)(?<![\w.+%/-])(?P<it>[\w.+%-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24})(?![\w-]|:[\w/~])",
        lambda match: re.search(_HARMLESS_MAIL, match["it"]),
        "[EMAIL]",
    ),
    Rule(
        "home folder name",
        ("/home/", "users/", "users\\"),
        r"(?:(?<![\w.~}\])>-])(?:/mnt/\w|/\w)?/(?:home|Users)/|\b[A-Za-z]:(?:\\{1,2}|/)Users(?:\\{1,2}|/))"
        r"(?P<it>\w[\w.-]{0,60}(?: \w{1,30}(?=\\))?(?<!\.))",
        lambda match: match["it"].lower() in _COMMON_USERS or _is_placeholder(match),
        "user",
    ),
)


def _line_up_to(match: re.Match[str]) -> str:
    return match.string[max(match.pos, match.start() - 4_000) : match.start("it")]
