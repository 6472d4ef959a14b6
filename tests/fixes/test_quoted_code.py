import pytest

from hardwon.documents.document import Document
from hardwon.documents.lesson import Lesson
from hardwon.fixes import quoted_code

WRONG, RIGHT = "run(cmd, shell=True)", "run(argv)"
LABELS = [
    ("Before", "After"), ("**Bad** — it splits words:", "**Good**:"), ("❌ Through a shell", "✅ Directly"),
    ("The wrong way", "The correct way"), ("Old code (v2):", "New code:"), ("Anti-pattern", "Fixed"),
    ("Código incorrecto:", "Código correcto:"), ("Antes", "Después"), ("Vorher:", "Nachher:"), ("Было:", "Стало:"),
    ("修复前：", "修复后："), ("错误写法", "正确写法"), ("悪い例", "良い例"), ("NG:", "OK:"), ("수정 전", "수정 후"),
    ("Don't", "Do"), ("DON'T do this:", "Do this instead:"), ("Avoid:", "Prefer:"),
]  # fmt: skip


def fence(code, language="python"):
    return f"```{language}\n{code}\n```\n\n"


def sides(text, *, marked=True):
    found = quoted_code(Lesson(Document("lesson.md", f"# A lesson\n\n{text}")))
    mistakes = [each.code.strip() for each in found.mistakes if each.marked == marked]
    return mistakes, [each.code.strip() for each in found.remedies]


@pytest.mark.parametrize(("wrong", "right"), LABELS)
@pytest.mark.parametrize(
    "form",
    [
        f"{{}}\n\n{fence(WRONG)}{{}}\n\n{fence(RIGHT)}",
        f"## Solution\n\n### {{}}\n\n{fence(WRONG)}### {{}}\n\n{fence(RIGHT)}",
        fence(f"# {{}}\n{WRONG}\n\n// {{}}\n{RIGHT}"),
        fence(f"{WRONG}  # {{}}\n{RIGHT}  # {{}}"),
        f"| {{}} | {{}} |\n|---|---|\n| `{WRONG}` | `{RIGHT}` |\n",
    ],
    ids=["lead-in", "heading", "comment", "trailing comment", "table"],
)
def test_a_label_is_understood_wherever_it_stands(form, wrong, right):
    assert sides(form.format(wrong, right)) == ([WRONG], [RIGHT])


@pytest.mark.parametrize(
    "text",
    [
        fence(f"--- a/x.py\n+++ b/x.py\n@@ -1 +1 @@\n-{WRONG}\n+{RIGHT}", "diff"),
        fence(f"- {WRONG}\n+ {RIGHT}"),
        f"## What Didn't Work\n\n{fence(WRONG)}## Solution\n\n{fence(RIGHT)}",
        f"It broke on spaces. The original code looked like this:\n\n{fence(WRONG)}It should be:\n\n{fence(RIGHT)}",
        f"Replace this:\n\n{fence(WRONG)}with:\n\n{fence(RIGHT)}",
        f"Names have spaces. Never write it like this:\n\n{fence(WRONG)}It should be:\n\n{fence(RIGHT)}",
        f"Use `{RIGHT}` instead of `{WRONG}`.",
        f"- ❌ `{WRONG}`\n- ✅ `{RIGHT}`",
        f"1. Before:\n\n   ```python\n   {WRONG}\n   ```\n\n2. After:\n\n   ```python\n   {RIGHT}\n   ```\n",
    ],
)
def test_diffs_sections_and_sentences_mark_code_too(text):
    assert sides(text) == ([WRONG], [RIGHT])


@pytest.mark.parametrize(
    "text",
    [
        f"Before you deploy, run this:\n\n{fence(RIGHT)}",
        f"Never call `{WRONG}` in a loop.",
        f"Wrong:\n\n{fence('error: no such file', 'text')}",
        fence(f"# old entries are dropped here\n{RIGHT}"),
        f"## Solution\n\n{fence('# Avoid a shell, since names have spaces' + chr(10) + RIGHT)}",
        f"## Solution\n\n{fence('# Reject bad input' + chr(10) + RIGHT)}",
        f"## Solution\n\n### Handle broken pipes\n\n{fence(RIGHT)}",
        f"## Solution\n\nAvoid the shell by passing a list:\n\n{fence(RIGHT)}",
        f"The library quotes each argument. Do not write your own quoting:\n\n{fence(RIGHT)}",
        f"## Problem\n\n{fence(WRONG)}",
    ],
)
def test_ordinary_words_mark_nothing_as_a_mistake(text):
    assert sides(text)[0] == []


def test_code_in_the_account_of_the_problem_is_an_unmarked_mistake():
    assert sides(f"## Root Cause\n\n{fence(WRONG)}", marked=False) == ([WRONG], [])


@pytest.mark.parametrize(
    "code", ["#[unsafe(no_mangle)]\nfn size() {}", "curl \\\n  --insecure \\\n  x", "npm i --unsafe"]
)
def test_an_attribute_or_a_flag_is_no_label(code):
    assert sides(f"## Solution\n\n{fence(code)}") == ([], [code])
