"""What the commands say where no lessons were found."""

import pytest

SOLVED = "# Labels print blank\n\n## Problem\n\nThe printer drops long jobs.\n\n## Solution\n\nSend fewer labels.\n"


@pytest.mark.parametrize("command", ["recall printer", "brief wiki", "list", "stats", "report", "check", "refresh"])
def test_each_command_names_the_likely_place_and_the_setting(project, command):
    project.write("wiki/solved/a.md", SOLVED)
    project.write("wiki/solved/b.md", SOLVED)
    assert 'include = ["wiki/solved"]' in project.run(*command.split()).stdout


def test_brief_does_not_say_so_where_the_lessons_are_about_something_else(project):
    project.lesson("queue-stalls")
    project.write("app/menu.py", "")
    assert project.run("brief", "app/menu.py").stdout == "No lesson is about that.\n"
