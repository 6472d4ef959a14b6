import os
import sys

import pytest

from tests.project import Project

ANOTHER_OWNER = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}  # git's own switch for this


@pytest.mark.parametrize("command", [["candidates"], ["check", "--drift"], ["recall", "--diff", "HEAD"]])
def test_gits_refusal_of_another_users_repository_is_passed_on_with_its_remedy(project, command):
    project.lesson("pool-deadlocks", problem="`src/pool.py` hangs.")
    project.write("src/main.py", "")
    project.commit()
    done = project.run(*command, env=ANOTHER_OWNER, code=None)
    assert f"git config --global --add safe.directory {project.root.as_posix()}" in done.stderr
    assert "is not one" not in done.stderr


def test_recall_works_where_git_refuses(project):
    path = project.lesson("pool-deadlocks")
    project.commit()
    assert path in project.run("recall", "pool deadlocks", env=ANOTHER_OWNER).stdout


def test_a_blobless_clone_is_named_with_a_remedy_that_works(project, tmp_path):
    for text in ("limit = 1\n", "limit = 2\n", "limit = 3\n"):
        project.write("pool.py", text)
        project.commit("Fix the pool's limit")
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "--quiet", "--filter=blob:none", project.root.as_uri(), str(tmp_path / "clone"))
    clone = Project(tmp_path / "clone")
    command = ("recall", "--diff", "HEAD~2..HEAD~1")
    message = clone.run(*command, code=2).stderr
    assert "partial clone" in message
    assert "partial clone" in clone.run("doctor").stdout
    clone.git(*message.split("`")[1].split()[1:])
    assert "partial clone" not in clone.run(*command, code=None).stderr
    assert "partial clone" not in clone.run("doctor").stdout


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for git is a shell script")
def test_git_is_never_taken_from_the_working_folder(project):
    project.write("git", "#!/bin/sh\ntouch started\n")
    (project.root / "git").chmod(0o755)
    project.commit()
    project.run("candidates", env={"PATH": os.pathsep.join([".", os.environ["PATH"]])})
    assert not (project.root / "started").exists()
