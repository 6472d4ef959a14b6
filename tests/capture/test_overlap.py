import shutil

import pytest

from hardwon import Repo
from tests.project import ROOT

CHARGED = "docs/solutions/integration-issues/customers-charged-twice-when-the-gateway-times-out.md"
REWORDED = {
    "title": "A retried payment bills the card again",
    "problem": "After a slow answer from the payment gateway, some buyers saw two charges for a single order.",
    "cause": "The first request had gone through, and the gateway could not tell that the retry was the same charge.",
    "solution": "Every attempt for an order now carries one idempotency key.",
}
UNRELATED = [
    {
        "title": "Label printer rejects zip codes with a space",
        "problem": "Labels failed.",
        "solution": "Strip the space.",
    },
    {"title": "Stop dropping refund events", "problem": "Refunds were lost.", "files": ["shop/webhooks.py"]},
    {
        "title": "Payments in yen are a hundred times too large",
        "problem": "Japanese customers were charged far too much by the gateway.",
        "cause": "We multiply every amount by 100, but the yen has no minor unit.",
        "solution": "Look up the currency's exponent before converting.",
    },
]


@pytest.fixture
def shop(project):
    shutil.copytree(ROOT / "examples/shop", project.root, dirs_exist_ok=True)
    return project


@pytest.fixture(params=["words", "meaning"])
def either_way(request):
    if request.param == "meaning":
        request.getfixturevalue("embeddings")


def levels(project, draft):
    return {match.path: match.level for match in Repo(project.root).overlap(draft)}


@pytest.mark.usefixtures("either_way")
def test_a_reworded_duplicate_is_high_and_first_with_each_part_compared(shop):
    best, *others = Repo(shop.root).overlap(REWORDED | {"files": ["shop/payments.py", "shop/new.py"]})
    assert (best.path, best.level) == (CHARGED, "high")
    assert set(best.aspects) == {"problem", "cause", "solution", "files"}
    assert best.aspects["files"] == 0.5
    assert all(match.level == "low" for match in others)


@pytest.mark.usefixtures("either_way")
def test_it_is_found_in_a_repository_of_one_lesson(project):
    project.write(CHARGED, (ROOT / "examples/shop" / CHARGED).read_bytes())
    assert levels(project, REWORDED) == {CHARGED: "high"}
    assert "high" not in levels(project, UNRELATED[2]).values()


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("draft", UNRELATED, ids=lambda draft: draft["title"])
def test_another_problem_is_not_high_however_short_or_near(shop, draft):
    assert "high" not in levels(shop, draft).values()


def test_the_same_module_and_type_in_the_same_words_is_high_whatever_the_fix(project):
    path = project.lesson("nightly", "The nightly job hangs", problem="It never ends on Mondays.")
    draft = {"title": "The nightly job hangs", "problem": "It never ends on Fridays.", "problem_type": "runtime_error"}
    draft |= {"cause": "Penguins occupy the printer queue.", "solution": "Evict waterfowl before dawn, politely."}
    assert levels(project, draft | {"module": "Core"})[path] == "high"
    assert levels(project, draft | {"module": "elsewhere"})[path] != "high"


def test_a_lesson_that_holds_the_draft_scores_one(project):
    project.lesson("tiny", "Tiny", problem="It broke.", solution="Mend it.")
    assert Repo(project.root).overlap({"title": "Tiny", "problem": "It broke.", "solution": "Mend it."})[0].score == 1


def test_what_a_draft_supersedes_is_no_duplicate(shop):
    assert CHARGED not in levels(shop, REWORDED | {"supersedes": [CHARGED]})


def test_a_concept_is_no_duplicate(project):
    project.write("CONCEPTS.md", f"# Concepts\n\n### Retried payment\n{REWORDED['solution']}\n")
    assert levels(project, REWORDED) == {}


def test_an_empty_draft_repeats_nothing(shop):
    assert levels(shop, {}) == {}


@pytest.mark.usefixtures("either_way")
def test_two_problems_in_chinese_are_told_apart(project):
    problem, solution = "夜间导出任务运行时，数据库被锁定，下单请求全部失败。", "启用预写日志模式，让读取不再阻塞写入。"
    path = project.lesson("locked", "导出时数据库被锁定", problem=problem, solution=solution)
    same = {
        "title": "数据库在导出期间被锁定",
        "problem": "导出任务运行时下单失败。",
        "solution": "改用预写日志模式，读取不阻塞写入。",
    }
    other = {
        "title": "登录页面不断跳转",
        "problem": "用户输入密码后又回到登录页面。",
        "solution": "信任代理转发的协议头。",
    }
    assert levels(project, same) == {path: "high"}
    assert "high" not in levels(project, other).values()
