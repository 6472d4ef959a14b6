"""The manual says what is so: its commands run, its links lead somewhere, and its reference is current."""

import re
import subprocess
import sys

import click
import pytest

from examples.stage import Stage
from tests.project import ROOT
from tests.reference import contexts, reference

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"(?ms)^```sh\n(.*?)^```$", page.read_text(encoding="utf-8"))


def script_of(page):
    """The page's blocks as one script that stops at the first surprise. A line ending in `# exits N` must do so."""
    expect = r'status=0; \1 || status=$?; [ "$status" = \2 ]'
    return "set -ex\n" + re.sub(r"(?m)^(.*?)\s+# exits (\d+).*$", expect, "".join(blocks(page)))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_a_pages_commands_run_in_the_example_shop(page, tmp_path):
    stage = Stage(tmp_path)
    done = subprocess.run(
        ["sh", "-c", script_of(page)], cwd=stage.root, env=stage.env, input="", capture_output=True, text=True
    )
    assert done.returncode == 0, f"{done.stdout[-2000:]}\n{done.stderr[-2000:]}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_flag_that_a_page_shows_exists(page):
    flags = {
        each.command_path: {
            name for param in each.command.get_params(each) for name in param.opts + param.secondary_opts
        }
        for each in contexts()
    }
    for call in re.findall(r"(?m)(?:`|^\$ |\| )(hardwon [a-z][^`|\n]*)", page.read_text(encoding="utf-8")):
        words = call.partition(" -- ")[0].split()
        path = next((path for path in (" ".join(words[:3]), " ".join(words[:2])) if path in flags), None)
        named = {name for word in words for name in re.findall(r"^\[?(--[a-z-]+)", word)}
        assert path or not named, call
        assert named <= flags.get(path, set()), call


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"(?ms)^(```+).*?^\1|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8")) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_command_reference_is_current():
    assert (ROOT / "docs/commands.md").read_text(encoding="utf-8") == reference(), "run `make reference`"


def test_every_commands_help_has_an_example_and_explains_its_options():
    for each in contexts():
        options = [param for param in each.command.params if isinstance(param, click.Option) and not param.hidden]
        assert [option.name for option in options if not option.help] == [], each.command_path
        assert "Example" in each.get_help() or "Example" in each.parent.get_help(), each.command_path


def test_the_demo_tells_its_story_in_two_screens():
    done = subprocess.run([sys.executable, ROOT / "examples/demo.py"], capture_output=True, text=True)
    assert done.returncode == 0, f"{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
    _, recalled, caught, spared = done.stdout.split("\n## ")
    assert "docs/solutions/" in recalled
    assert "gift_cards.py:5" in caught
    assert "PYTHONPATH" in spared.partition("A new conversation starts")[2]
    assert done.stdout.count("\n") <= 80


def test_the_tour_plays_to_its_end(tmp_path, monkeypatch):
    monkeypatch.setenv("DEMO_REPORT", str(tmp_path / "report.html"))
    done = subprocess.run([sys.executable, ROOT / "examples/demo.py", "tour"], capture_output=True, text=True)
    assert done.returncode == 0, f"{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
    assert "Database is locked" in (tmp_path / "report.html").read_text(encoding="utf-8")
