import time

import pytest

from hardwon import Repo
from tests.agents.conversation import Conversation
from tests.review.shop import BUGGY, CHECK, FIXED, PAY, WRONG, fixed, shows

AMOUNT = "    amount = order.total\n"


def edited(chat, old, new):
    chat.project.write(PAY, chat.project.read(PAY).replace(old, new))
    return chat.edit(PAY, new, old)


def prepared(project):
    Repo(project.root).review()
    return Conversation(project)


def test_an_edit_that_undoes_a_fix_is_told_once_and_a_comment_never(project):
    fixed(project)
    chat = prepared(project)
    assert edited(chat, AMOUNT, f"    # in cents\n{AMOUNT}") == ""
    assert f"{PAY}:5: This takes out what" in edited(chat, CHECK, "")
    assert chat.send("PreToolUse", tool_name="Bash", tool_input={"command": "git commit -am x"}) == ""


def test_a_new_file_is_read_whole_with_nothing_prepared(project):
    lesson = shows(project)
    project.write("a.py", WRONG)
    given = {"file_path": str(project.root / "a.py"), "content": WRONG}
    told = Conversation(project, real=True).send("PostToolUse", tool_name="Write", tool_input=given, tool_response={})
    assert f"- a.py:1: A lesson shows code like this as wrong: Unsafe yaml\n  {lesson}\n  > Use the" in told


def test_code_that_an_earlier_edit_copied_elsewhere_has_only_moved(project):
    fixed(project)
    chat = prepared(project)
    project.write("shop/once.py", f"def once(order):\n{CHECK}")
    assert "takes out" not in edited(chat, f"{CHECK}{AMOUNT}", AMOUNT)


def test_an_edit_through_the_shell_is_reviewed_before_the_commit(project):
    fixed(project)
    chat = prepared(project)
    project.write(PAY, BUGGY)
    assert "A retry charges twice" in chat.send("PreToolUse", tool_name="Bash", tool_input={"command": "git commit -a"})


def test_history_is_read_in_the_background_also_without_lessons(project):
    commit = fixed(project, lesson=False)
    Conversation(project).start()
    deadline, told = time.monotonic() + 120, ""
    while not told and time.monotonic() < deadline:
        time.sleep(0.5)
        project.write(PAY, FIXED)
        told = edited(Conversation(project), f"{CHECK}{AMOUNT}", AMOUNT)
    assert f"This reverses the fix {commit[:8]}" in told


def test_a_prompt_or_a_plan_that_names_a_symbol_brings_its_lesson(project):
    fixed(project)
    assert "twice.md" in prepared(project).say("Add tips to charge_customer")
    assert "twice.md" not in Conversation(project).say("Add tips to send_invoice")
    plan = {"plan": "# Tips\n\n1. Extend `charge_customer`.\n"}
    assert "twice.md" in Conversation(project).send("PreToolUse", tool_name="ExitPlanMode", tool_input=plan)


@pytest.mark.parametrize("name", ["GitHub", "OpenCode", "macOS", "SQLite", "RetryQueue"])
@pytest.mark.parametrize(("mark", "is_symbol"), [("", False), ("`", True)], ids=["prose", "code"])
def test_a_name_that_a_lesson_mostly_writes_as_prose_is_no_symbol(project, name, mark, is_symbol):
    written = f"{mark}{name}{mark}"
    solution = f"{written} keeps the lock, so close `{name}` first.\n\n```python\nlog('{name}')  # {name}\n```"
    project.lesson("lock", f"A {written} lock outlives its process", solution=solution)
    project.commit("Start")
    plan = {"plan": f"# Tips\n\n1. Show the tips on {name} too.\n"}
    assert ("lock.md" in prepared(project).send("PreToolUse", tool_name="ExitPlanMode", tool_input=plan)) == is_symbol


def test_a_part_of_a_path_is_no_symbol(project):
    project.lesson("mirror", "The mirror lags", solution="Clone `AcmeCorp/shop`, and push to `AcmeCorp/shop`.")
    project.commit("Start")
    assert prepared(project).say("Add the logo of AcmeCorp to the receipts") == ""


@pytest.mark.parametrize("deleted", [False, True])
def test_a_mistake_that_an_earlier_edit_took_out_elsewhere_has_only_moved(project, deleted):
    project.write("old.py", WRONG)
    shows(project)
    chat = prepared(project)
    project.git("rm", "old.py") if deleted else project.write("old.py", "pass\n")
    project.write("a.py", f"start()\n{WRONG}")
    assert chat.edit("a.py", f"start()\n{WRONG}", "start()\n") == ""
    project.git("checkout", "HEAD", "--", "old.py")
    assert "as wrong" in chat.edit("a.py", f"start()\n{WRONG}", "start()\n")


def test_a_fix_is_still_undone_in_a_file_that_was_just_renamed(project):
    fixed(project)
    chat = prepared(project)
    project.git("mv", PAY, "shop/charge.py")
    project.write("shop/charge.py", BUGGY)
    assert "takes out" in chat.edit("shop/charge.py", AMOUNT, f"{CHECK}{AMOUNT}")


def test_a_file_that_git_ignores_raises_no_alarm(project):
    project.write(".gitignore", "scratch.py\n")
    shows(project)
    chat = prepared(project)
    for path in ("scratch.py", "kept.py"):
        project.write(path, f"start()\n{WRONG}")
        assert ("as wrong" in chat.edit(path, f"start()\n{WRONG}", "start()\n")) == (path == "kept.py")
