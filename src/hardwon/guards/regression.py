"""The tests that a file defines, in any language, recognised by their shape."""

import re

# These stay strings, because the edit hook imports this and seldom needs them compiled.
_COMMENT = r"(?m)^[ \t]*(?://|#(?!\[)|--\s).*$"
_TITLE = r"""(?P<q>['"`])(?P<title>(?:\\.|(?!(?P=q))[^\\\n]){1,300})(?P=q)"""
_DEFINITION = (
    r"(?m)^[ \t]*(?:"
    r"(?:async def|def|function|func)[ \t]+(?:\([^)\n]*\) *)?(?P<named>[tT]est\w+)"
    r"|(?:public )?function[ \t]+(?P<php>test\w+)"
    r"|(?:#\[(?:\w+::)*(?:test|rstest)\b|@(?:Parameterized)?Test\b|\[(?:Fact|Theory|Test|TestMethod)\b)"
    r"(?:[^\n]*\n[ \t]*[#@\[]){0,8}?[^\n]{0,200}?\s{1,80}(?:\w+ ){0,3}(?:fn|fun|func|void|Task) `?(?P<marked>\w[\w ]*)"
    r"|TEST(?:_[FP])?\(\w+, *(?P<gtest>\w+)"
    rf"|(?:it|test|specify|scenario|@test|t\.Run|Deno\.test|TEST_CASE)(?:\.(?:only|concurrent|serial))?"
    rf"[ (]\s{{0,80}}{_TITLE}"
    r")"
)
_DECLARES = r"\b(?:def|fn|fun|func|function|sub|void|Task|class|mod|TEST\w*\(\w+,)[ \t]*(?:\([^)\n]*\) *)?"


def tests_in(text: str) -> list[str]:
    """The names of test functions, and the titles of tests that have one, in order."""
    matches = re.finditer(_DEFINITION, text)
    found = (m["named"] or m["php"] or m["marked"] or m["gtest"] or m["title"] for m in matches)
    return list(dict.fromkeys(name.strip() for name in found))


def new_tests(before: str, after: str) -> list[str]:
    """Those that a file has after a change and did not have before it, in order."""
    old = set(tests_in(before))
    return [name for name in tests_in(after) if name not in old]


def defines(text: str, name: str) -> bool:
    """Whether the file has this test, outside comments. `Class::method[case]` and `group > title` are understood."""
    bare = re.sub(r"(?<=\w)\[.*\]$", "", name)
    if not any(part in text for part in re.split(r"::| > ", bare)):
        return False
    code = re.sub(_COMMENT, "", text)
    return _has(code, name) or all(_has(code, part) for part in re.split(r"::| > ", bare))


def _has(code: str, name: str) -> bool:
    it = re.escape(name)
    switched_off = r"(?<!\.skip\()(?<!\.todo\()(?<!\bxit\()(?<!\bxit )(?<!\bxtest\()"
    as_title = rf"""(?<=[\s(]){switched_off}(['"`]){it}\1"""
    return bool(re.search(rf"{_DECLARES}\b{it}\b|^{it} *\(\) *\{{|{as_title}", code, re.MULTILINE))
