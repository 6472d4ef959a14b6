import shutil

import pytest

from hardwon.agents.install.installer import install, uninstall
from tests.faults import assert_whole, kill_steps, restore, run_killed, run_on_full_disk, run_read_only


@pytest.fixture
def states(project):
    """The work tree before and after a whole `init`. It is left as it was before."""
    project.write("CLAUDE.md", "# Rules\n")
    project.write(".claude/settings.json", '{"model": "x", "hooks": {}}')
    project.write(".mcp.json", "{}")
    before = project.snapshot()
    install(project.workspace)
    after = project.snapshot()
    uninstall(project.workspace)
    return before, after


def test_a_killed_init_is_finished_or_undone_by_the_next_run(project, states):
    before, after = states
    for step in kill_steps(project, "init", count=4):
        for made in (".claude/skills", ".hardwon"):  # `kill_steps` puts files back, not folders
            shutil.rmtree(project.root / made, ignore_errors=True)
        run_killed(project, "init", step=step)
        assert_whole(project, before, after)
        killed = project.snapshot()
        uninstall(project.workspace)
        assert project.snapshot() == before
        restore(project, killed)
        install(project.workspace)
        assert project.snapshot() == after


def test_a_killed_removal_is_finished_by_the_next_run(project, states):
    before, after = states
    restore(project, after)
    for step in kill_steps(project, "init", "--remove", count=3):
        assert run_killed(project, "init", "--remove", step=step)
        assert_whole(project, before, after)
        uninstall(project.workspace)
        assert project.snapshot() == before


@pytest.mark.parametrize("fault", [run_on_full_disk, run_read_only])
def test_a_disk_that_cannot_be_written_is_named_and_nothing_changes(project, states, fault):
    done = fault(project, "init")
    assert done.returncode == 2
    assert "cannot be written" in done.stderr
    assert project.snapshot() == states[0]
