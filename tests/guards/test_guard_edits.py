"""Guards on a file that has just been edited."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from hardwon.guards.edited import check_edited
from tests.guards.guarded import BAD, GOOD, TIMEOUT
from tests.project import Project

ENGINES = """
import sys
from types import SimpleNamespace
from hardwon.guards.edited import check_edited
from hardwon.workspace.workspace import Workspace
card = SimpleNamespace(origin="", status="", path="lesson.md", guards=[{guard}])
assert check_edited(Workspace("."), "src/a.py", [card]) == []
print(*(name for name in ("ast_grep_py", "re2", "dataclasses", "subprocess") if name in sys.modules))
"""


def lines(project, path, guard=TIMEOUT):
    card = SimpleNamespace(origin="", status="", path="lesson.md", guards=[guard])
    return [each.line for each in check_edited(project.workspace, path, [card])]


@pytest.mark.parametrize(("text", "loaded"), [("x = 1\n", []), (GOOD, ["ast_grep_py"])])
def test_a_clean_edit_loads_only_what_it_needs(project, text, loaded):
    project.write("src/a.py", text)
    script = ENGINES.format(guard=TIMEOUT)
    assert subprocess.check_output([sys.executable, "-c", script], cwd=project.root, text=True).split() == loaded


def test_only_what_the_edit_brought_is_reported(project):
    project.write("src/a.py", BAD)
    project.write(".gitignore", "ignored.py\n")
    project.commit()
    assert lines(project, "src/a.py") == []
    assert lines(project, project.write("src/a.py", f"requests.get(other)\n{BAD}")) == [1]
    assert lines(project, project.write("src/ignored.py", BAD)) == []


def test_without_git_every_violation_is_new(tmp_path):
    project = Project.create(tmp_path / "plain", git=False)
    assert lines(project, project.write("src/a.py", BAD)) == [5]


def test_a_removed_test_is_reported_only_in_the_file_that_had_it(project):
    guard = {"test": "test_retry", "paths": ["tests/**"], "message": "Keep it."}
    project.write("tests/test_a.py", "def test_retry(): ...\n")
    project.write("tests/test_b.py", "")
    project.commit()
    assert lines(project, project.write("tests/test_a.py", "\n"), guard) == [1]
    assert lines(project, "tests/test_b.py", guard) == []
