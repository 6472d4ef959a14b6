import subprocess
import sys
import time

import platformdirs
import pytest

from hardwon.workspace import places, workspace
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.settings import Settings, user_settings
from hardwon.workspace.text import printable
from hardwon.workspace.workspace import Workspace
from tests.documents.saved import SAVED
from tests.project import Project


def test_the_root_is_found_from_a_subfolder_with_or_without_git(project, tmp_path):
    for each in (project, Project.create(tmp_path / "plain", git=False)):
        path = each.lesson("one")
        inside = Workspace(each.root / "docs/solutions")
        assert inside.root == each.root
        assert {inside.relative(typed) for typed in ("runtime-errors\\one.md", path, each.root / path)} == {path}


def test_a_linked_work_tree_is_a_root_of_its_own(project):
    project.commit()
    project.git("worktree", "add", "--quiet", "inner")
    inner = Workspace(project.root / "inner")
    assert (inner.root, inner.git.available) == (project.root / "inner", True)
    assert inner.cache_dir != project.workspace.cache_dir


@pytest.mark.parametrize("path", ["../project2/a.md", "link/a.md", "link.md", ".git/config", "a/../.GIT/x", "a\0"])
def test_nothing_outside_the_work_tree_is_read(project, tmp_path, path):
    Project(tmp_path / "project2").write("a.md", "private")
    (project.root / "link").symlink_to(tmp_path / "project2")
    (project.root / "link.md").symlink_to(tmp_path / "project2/a.md")
    assert not project.workspace.exists(path)
    with pytest.raises(HardwonError, match="leads outside the repository"):
        project.workspace.read(path)


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(("file", "table"), [("hardwon.toml", ""), ("pyproject.toml", "[tool.hardwon]\n")])
def test_settings_read_the_same_however_they_were_saved(project, file, table, save):
    project.write(file, save(f'{table}dialect = "c31"\nallow = ["café"]\n'))
    assert project.workspace.settings == Settings(dialect="c31", allow=("café",))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('dialect = "other"', "It must be one of autolearn"),
        ('allow = "one"', "It must be a list of strings"),
        ("\nfolder = docs", "not valid TOML.*line 2"),
        (f"allow = {'[' * 10_000}", "nested too deeply"),
    ],
    ids=["value", "type", "syntax", "depth"],
)
def test_a_bad_setting_is_named(project, text, said):
    project.write("hardwon.toml", text)
    with pytest.raises(HardwonError, match=rf"^hardwon\.toml: .*{said}"):
        _ = project.workspace.settings


def test_a_repository_cannot_choose_a_model_or_a_program(project):
    project.write("hardwon.toml", 'dialet = "c31"\n[model]\ncommand = "touch ran"\n')
    assert (project.workspace.settings, user_settings("model")) == (Settings(), {})
    assert project.notes[0].endswith("Did you mean dialect?")
    assert "model is unknown, and ignored" in project.notes[1]


def test_settings_are_parsed_once_and_still_follow_every_edit(project, monkeypatch):
    opened, parse, parsed = project.workspace, workspace.parse_settings, []
    monkeypatch.setattr(workspace, "parse_settings", lambda *given: parsed.append(1) or parse(*given))
    for folder in "abcdef":  # within one tick of the clock, and of one size
        project.write("hardwon.toml", f'folder = "{folder}"')
        assert opened.settings.folder == folder
    time.sleep(0.05)
    parsed.clear()
    assert ([opened.settings.folder for _ in range(3)], len(parsed)) in [(["f"] * 3, 0), (["f"] * 3, 1)]
    (project.root / "hardwon.toml").unlink()
    assert opened.settings == Settings()


@pytest.mark.parametrize("given", [None, "", "relative", "/absolute"])
@pytest.mark.parametrize("kind", ["cache", "state", "config"])
def test_the_folders_are_the_platforms(monkeypatch, kind, given):
    if given is not None:
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", given)
    expected = getattr(platformdirs, f"user_{kind}_path")("hardwon", appauthor=False)
    assert getattr(places, f"{kind}_home")() == expected


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere platformdirs knows better")
def test_the_hook_is_spared_platformdirs():
    code = "import sys; from hardwon.workspace import places; places.cache_home(); print('platformdirs' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_text_cannot_drive_a_terminal():
    assert printable("é\t\x1b[2J\r\u202e\n") == "é\t\\x1b[2J\\r\\u202e\n"


def test_work_trees_share_one_state_folder_and_other_repositories_do_not(project, tmp_path):
    project.commit()
    project.git("worktree", "add", "--quiet", str(tmp_path / "linked"))
    project.git("clone", "--quiet", ".", str(tmp_path / "clone"))
    own, linked, clone = (Workspace(tmp_path / name) for name in ("project", "linked", "clone"))
    assert own.shared_state_dir == linked.shared_state_dir != clone.shared_state_dir
    assert own.state_dir != linked.state_dir
