"""One problem from its first failure to its return, with real commands and the real executable throughout."""

import json
import subprocess
import sys

from tests.agents.conversation import Conversation, index

CHECK = "python total.py"
ERROR = "TypeError: unsupported operand type(s) for *: 'decimal.Decimal' and 'float'"
DRAFT = {
    "title": "Decimal prices cannot be multiplied by a float rate",
    "problem_type": "runtime_error",
    "module": "pricing",
    "severity": "high",
    "root_cause": "wrong_api",
    "resolution_type": "code_fix",
    "symptoms": [f"`{ERROR}`"],
    "problem": "Adding VAT to a total crashed checkout.",
    "cause": "Python refuses to mix Decimals and floats.",
    "solution": "Build each rate as a Decimal, from a string.",
    "files": ["total.py"],
    "verified": f"`{CHECK}` passes.",
}


def attempt(agent, file, rate):
    """The agent writes a rate and runs the file. Returns all that the hook told it."""
    agent.project.write(file, f"from decimal import Decimal\nrate = {rate}\nprint(Decimal(10) * rate)\n")
    told = agent.edit(file, new=f"rate = {rate}")
    done = subprocess.run([sys.executable, file], cwd=agent.project.root, capture_output=True, text=True)
    command = f"python {file}"
    return told + (agent.fail(done.stderr, command) if done.returncode else agent.succeed(command, done.stdout))


def test_fail_fix_nudge_capture_then_fail_in_a_new_conversation_and_recall(project):
    project.lesson("fonts", "Receipts print boxes", problem="The font lacks glyphs.", solution="Embed Noto.")
    index(project)
    first = Conversation(project, real=True)
    assert "1 lesson" in first.start()
    assert attempt(first, "total.py", "1.21") == attempt(first, "total.py", "round(1.21, 2)") == ""
    nudge = attempt(first, "total.py", "Decimal('1.21')")
    assert all(part in nudge for part in ("`hardwon capture`", ERROR, "round(1.21, 2)", "total.py"))

    lesson = project.json("capture", "-", stdin=json.dumps(DRAFT))["path"]
    assert first.succeed("hardwon capture draft.json") == first.say("That worked, thanks") == ""

    second = Conversation(project, real=True)
    assert "2 lessons" in second.start()
    told = attempt(second, "refund.py", "0.5")
    assert all(part in told for part in (lesson, DRAFT["title"], DRAFT["solution"]))
    assert attempt(second, "refund.py", "0.50") == ""


def test_a_guards_pattern_speaks_of_what_the_agent_wrote_and_not_of_what_was_there(project):
    guard = "guards:\n  - {pattern: 'get($URL)', language: python, paths: ['*.py'], message: Pass a timeout.}\n"
    lesson = project.lesson("hangs", front=guard)
    project.write("app.py", "get(old)\n")
    project.commit()
    index(project)
    agent = Conversation(project, real=True)
    project.write("app.py", "get(old)\nget(new, timeout=5)\n")
    assert agent.edit("app.py") == ""
    project.write("app.py", "get(old)\nget(new)\n")
    assert f"app.py:2: Pass a timeout.\n  {lesson}" in agent.edit("app.py")
