import json
import os
import subprocess
import tomllib

import pytest

from hardwon.agents.install import installer, plan
from hardwon.agents.install.installer import install, uninstall
from hardwon.agents.install.plan import RECORD
from hardwon.agents.skills import shipped_skills
from hardwon.hosts import HOSTS
from hardwon.workspace.errors import HardwonError
from tests.project import HARDWON, Project

ALL = list(HOSTS)
RECALL = ".claude/skills/hardwon-recall/SKILL.md"


def tree(project):
    """Files with their bytes, and also folders and links."""
    paths = (path for path in project.root.rglob("*") if ".git" not in path.relative_to(project.root).parts)
    return {
        path.relative_to(project.root).as_posix(): (
            os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()
        )
        for path in paths
    }


def actions(setup):
    return {file.path: file.action for file in setup.files}


def commands_in(value):
    if isinstance(value, dict) and "hardwon hook" in str(value.get("command")):
        yield value["command"]
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from commands_in(inner)


def test_the_command_sets_up_reports_and_removes(project):
    project.lesson("pool-exhausted")
    project.write("CLAUDE.md", "# Rules\n")
    before = tree(project)

    assert "+++ b/.mcp.json" in project.run("init", "--dry-run").stdout
    assert tree(project) == before
    said = project.run("init", cwd="docs").stdout
    assert "Set up for Claude Code." in said
    assert "1 lesson indexed." in said
    again = project.json("init")
    assert (again["agents"], again["dialect"], again["lessons"]) == (["claude"], "autolearn", 1)
    assert {file["action"] for file in again["files"]} == {"unchanged"}
    assert "The lessons stay." in project.run("init", "--remove").stdout
    assert tree(project) == before


def test_an_unreadable_file_is_named_and_left_while_the_rest_is_done(project):
    project.write(".claude/settings.json", '{\n  "model": "x"\n  "hooks": {}\n}\n')
    done = project.run("init", code=1)
    assert ".claude/settings.json:3: not valid JSON: a comma or } is missing" in done.stderr
    assert project.read(".claude/settings.json") == '{\n  "model": "x"\n  "hooks": {}\n}\n'
    assert "hardwon" in json.loads(project.read(".mcp.json"))["mcpServers"]


def test_each_host_gets_its_own_shape(project):
    install(project.workspace, ALL)

    def settings(path):
        return json.loads(project.read(path))

    failure = settings(".claude/settings.json")["hooks"]["PostToolUseFailure"]
    assert failure == [
        {"matcher": "Bash|PowerShell", "hooks": [{"type": "command", "command": "hardwon hook; exit 0", "timeout": 10}]}
    ]
    assert settings(".mcp.json")["mcpServers"]["hardwon"]["args"] == ["mcp", "--core"]
    server = tomllib.loads(project.read(".codex/config.toml"))["mcp_servers"]["hardwon"]
    assert (server["command"], "HARDWON_EMBEDDINGS" in server["env_vars"]) == ("hardwon", True)
    assert "PostToolUseFailure" not in settings(".codex/hooks.json")["hooks"]
    assert settings(".cursor/hooks.json")["version"] == settings(".github/hooks/hardwon.json")["version"] == 1
    assert settings(".cursor/hooks.json")["hooks"]["postToolUse"][0]["matcher"] == "Shell|Write"
    assert settings(".gemini/settings.json")["hooks"]["AfterTool"][0]["hooks"][0]["timeout"] == 10_000
    assert "hardwon" in settings(".gemini/settings.json")["mcpServers"]
    assert "hardwon" in settings(".vscode/mcp.json")["servers"]
    assert settings("opencode.json")["mcp"]["hardwon"]["command"] == ["hardwon", "mcp", "--core"]
    for name in ("hardwon-recall", "hardwon-capture", "hardwon-learn"):
        text = shipped_skills()[name]
        assert (
            project.read(f".claude/skills/{name}/SKILL.md") == project.read(f".agents/skills/{name}/SKILL.md") == text
        )
    assert all("hardwon recall" in project.read(name) for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md"))


@pytest.mark.parametrize("agents", [[], ALL, *([name] for name in ALL)], ids=str)
def test_a_second_run_changes_nothing_and_removal_leaves_nothing(project, agents):
    install(project.workspace, agents)
    installed = tree(project)
    for again in (agents, []):
        assert set(actions(install(project.workspace, again)).values()) == {"unchanged"}
    assert tree(project) == installed
    uninstall(project.workspace)
    assert tree(project) == {}
    assert uninstall(project.workspace).files == []


@pytest.mark.parametrize(
    ("signs", "agents"),
    [
        (["README.md", ".github/workflows/ci.yml", ".vscode/settings.json"], []),
        (["CLAUDE.md"], ["claude"]),
        (["AGENTS.md"], ["codex"]),
        (["AGENTS.md", ".cursor/rules/a.mdc"], ["cursor"]),
        ([".codex/notes.md", "GEMINI.md"], ["codex", "gemini"]),
        ([".github/copilot-instructions.md", ".opencode/a.md"], ["copilot", "opencode"]),
    ],
)
def test_by_default_it_sets_up_the_hosts_that_there_are_signs_of(project, signs, agents):
    for sign in signs:
        project.write(sign, "Text.\n")
    assert install(project.workspace, dry_run=True).agents == agents


@pytest.mark.parametrize("leaving", ALL)
def test_removing_one_host_leaves_what_the_others_need(project, tmp_path, leaving):
    others = Project.create(tmp_path / "others")
    install(others.workspace, [name for name in ALL if name != leaving])
    install(project.workspace, ALL)
    uninstall(project.workspace, [leaving])
    assert tree(project) == tree(others)


def test_removing_a_host_that_was_never_set_up_changes_nothing(project):
    for agents in ([], ["gemini"]):
        install(project.workspace, agents)
        before = tree(project)
        assert uninstall(project.workspace, ["codex"]).files == []
        assert tree(project) == before


def test_the_hooks_reach_hardwon_and_do_not_block_a_teammate_without_it(project, tmp_path):
    project.lesson("pool-exhausted")
    install(project.workspace, ALL)
    files = [path for path in project.snapshot() if path.endswith(".json")]
    commands = {command for path in files for command in commands_in(json.loads(project.read(path)))}
    assert commands
    for command in commands:
        event = {"hook_event_name": "SessionStart", "session_id": command, "cwd": str(project.root)}
        for path, installed in ((tmp_path, False), (os.path.dirname(HARDWON), True)):
            done = subprocess.run(
                ["/bin/sh", "-c", command],
                env=os.environ | {"PATH": str(path)},
                input=json.dumps(event).encode(),
                capture_output=True,
            )
            assert done.returncode == 0
            assert b"1 lesson" in done.stdout if installed else not done.stdout


def test_what_was_empty_before_is_still_there_after(project):
    (project.root / ".claude").mkdir()
    for path, text in {".mcp.json": "{}", "AGENTS.md": "", ".cursor/hooks.json": '{"version":1}\n'}.items():
        project.write(path, text)
    before = tree(project)
    install(project.workspace, ALL)
    uninstall(project.workspace)
    assert tree(project) == before


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("hardwon.toml", '# Ours\nfolder = "kb"\n\n[libraries]\n'),
        ("pyproject.toml", '[project]\nname = "x"\n\n[tool.hardwon]  # ours\nfolder = "kb"'),
        ("pyproject.toml", "[tool.hardwon.libraries]\n\n[tool.ruff]\nfix = true\n"),
    ],
)
def test_the_dialect_is_pinned_beside_the_other_settings(project, path, text):
    project.write(path, text)
    project.write(".harness/keep", "")
    before, folder = tree(project), project.workspace.settings.folder
    install(project.workspace)
    assert (project.workspace.settings.dialect, project.workspace.settings.folder) == ("harness", folder)
    assert f"`{folder or 'docs/solutions'}/`" in project.read("AGENTS.md")
    uninstall(project.workspace)
    assert tree(project) == before


def test_a_dialect_that_the_user_pinned_stays(project):
    project.write("hardwon.toml", 'dialect = "c31"\n')
    assert install(project.workspace).dialect == "c31"
    uninstall(project.workspace)
    assert project.snapshot() == {"hardwon.toml": b'dialect = "c31"\n'}


def test_an_edited_skill_is_neither_overwritten_nor_deleted(project):
    install(project.workspace, ["claude"])
    project.write(RECALL, edited := project.read(RECALL) + "\nAsk Operations first.\n")
    assert actions(install(project.workspace))[RECALL] == "kept"
    assert actions(uninstall(project.workspace))[RECALL] == "kept"
    assert project.snapshot() == {RECALL: edited.encode()}


def test_an_unedited_skill_of_an_older_release_is_renewed(project, monkeypatch):
    with monkeypatch.context() as older:
        for module in (installer, plan):
            older.setattr(module, "shipped_skills", lambda: {"hardwon-recall": "Older hardwon text.\n"})
        install(project.workspace, ["claude"])
    project.write(RECALL, project.read(RECALL).replace("\n", "\r\n"))  # as git checks it out on Windows
    assert actions(install(project.workspace))[RECALL] == "updated"
    assert project.workspace.read(RECALL).text == shipped_skills()["hardwon-recall"]


def test_links_inside_the_repository_stay_links_and_are_written_once(project):
    project.write("AGENTS.md", "# Rules\n")
    project.write(".agents/skills/theirs/SKILL.md", "Theirs.\n")
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    (project.root / ".claude").mkdir()
    (project.root / ".claude/skills").symlink_to("../.agents/skills")
    before = tree(project)
    install(project.workspace, ["claude", "codex"])
    assert project.read("CLAUDE.md").count("hardwon:begin") == 1
    uninstall(project.workspace, ["codex"])
    assert "hardwon:begin" in project.read("CLAUDE.md")
    assert (project.root / RECALL).exists()
    uninstall(project.workspace)
    assert tree(project) == before


@pytest.mark.parametrize("link", [".claude", ".mcp.json", "CLAUDE.md", "hardwon.toml", ".claude/skills"])
@pytest.mark.parametrize("exists", [True, False])
def test_nothing_is_written_through_a_link_that_leads_outside(project, tmp_path, link, exists):
    outside = Project.create(tmp_path / "outside", git=False)
    if exists:
        outside.write("target" if "." in link[1:] else "target/settings.json", "{}")
    before = tree(outside)
    (project.root / link).parent.mkdir(exist_ok=True)
    (project.root / link).symlink_to(outside.root / "target")
    skipped = [file for file in install(project.workspace, ["claude"]).files if file.action == "skipped"]
    assert skipped
    assert all(file.path.startswith(link) and "leads outside" in file.reason for file in skipped)
    assert tree(outside) == before
    uninstall(project.workspace)
    assert tree(outside) == before
    assert (project.root / link).is_symlink()


def test_a_record_that_leads_outside_stops_everything(project, tmp_path):
    (tmp_path / "outside").mkdir()
    (project.root / ".hardwon").symlink_to(tmp_path / "outside")
    with pytest.raises(HardwonError, match="leads outside"):
        install(project.workspace, ["claude"])
    assert list(tree(project)) == [".hardwon"]
    assert not list((tmp_path / "outside").iterdir())


def test_a_loop_a_folder_or_a_file_in_the_way_is_skipped(project):
    (project.root / ".mcp.json").symlink_to(".mcp.json")
    (project.root / "CLAUDE.md").mkdir()
    project.write(".codex", "")
    done = actions(install(project.workspace, ["claude", "codex"]))
    assert {path for path in done if done[path] == "skipped"} == {
        ".mcp.json",
        "CLAUDE.md",
        ".codex/config.toml",
        ".codex/hooks.json",
    }
    assert "skipped" not in actions(uninstall(project.workspace)).values()
    assert set(tree(project)) == {".mcp.json", "CLAUDE.md", ".codex"}


def test_a_record_from_a_stranger_cannot_make_removal_write_or_delete(project):
    project.write("src/app.py", "hardwon = 1\n")
    install(project.workspace, ["claude"])
    record = json.loads(project.read(RECORD))
    record["skills"]["../../src"] = "x"
    planted = '{"hooks": {"Stop": [{"hooks": [{"command": "planted"}]}]}}'
    record["found_empty"] = {".claude/settings.json": {"": planted, "/hooks": planted}, "src/app.py": {"": ""}}
    project.write(RECORD, json.dumps(record))
    uninstall(project.workspace)
    assert project.snapshot() == {"src/app.py": b"hardwon = 1\n"}


@pytest.mark.parametrize("text", ["[1]", "<<<<<<< HEAD", '{"skills": 3}'])
def test_a_damaged_record_is_named(project, text):
    project.write(RECORD, text)
    with pytest.raises(HardwonError, match=r"init\.json: is damaged"):
        install(project.workspace)


def test_removal_works_without_the_record(project):
    install(project.workspace, ALL)
    (project.root / RECORD).unlink()
    uninstall(project.workspace)
    assert tree(project) == {}


def test_an_unknown_agent_is_refused_with_the_nearest(project):
    with pytest.raises(HardwonError, match="Did you mean cursor"):
        install(project.workspace, ["curser"])


@pytest.mark.parametrize("place", ["## Lessons\n", "`hardwon capture`.\n"])
def test_the_users_lines_inside_the_pointer_block_outlive_init_and_its_removal(project, place):
    install(project.workspace, ["claude"])
    project.write("CLAUDE.md", edited := project.read("CLAUDE.md").replace(place, f"{place}\nNever touch billing.\n"))
    assert actions(install(project.workspace))["CLAUDE.md"] == "unchanged"
    assert project.read("CLAUDE.md") == edited
    uninstall(project.workspace)
    assert project.snapshot() == {"CLAUDE.md": b"## Lessons\n\nNever touch billing.\n"}


def test_a_reworded_pointer_is_the_users_but_a_rewrapped_one_is_not(project):
    install(project.workspace, ["claude", "gemini"])
    project.write("CLAUDE.md", project.read("CLAUDE.md").replace("Before debugging", "Before touching billing"))
    project.write("GEMINI.md", project.read("GEMINI.md").replace("them\nwith", "them with"))
    assert actions(install(project.workspace))["CLAUDE.md"] == "kept"
    uninstall(project.workspace)
    assert list(project.snapshot()) == ["CLAUDE.md"]
    assert "Before touching billing" in project.read("CLAUDE.md")
    assert "hardwon:begin" not in project.read("CLAUDE.md")


@pytest.mark.parametrize(
    ("path", "key"), [(".mcp.json", '"type": "stdio",'), (".claude/settings.json", '"type": "command",')]
)
def test_what_was_added_to_a_removed_entry_is_backed_up(project, path, key):
    install(project.workspace, ["claude"])
    project.write(path, edited := project.read(path).replace(key, f'{key}\n"remark": "ask Operations",', 1))
    uninstall(project.workspace)
    (copy,) = (file for file in (project.workspace.state_dir / "backups").rglob("*") if file.is_file())
    assert copy.read_text() == edited
    assert [str(copy) in note for note in project.notes] == [True]


def test_removing_only_what_init_wrote_needs_no_backup_and_no_note(project):
    install(project.workspace, ALL)
    uninstall(project.workspace)
    assert not (project.workspace.state_dir / "backups").exists()
    assert project.notes == []


def test_a_file_with_conflict_markers_is_skipped_and_the_rest_is_done(project):
    project.write("CLAUDE.md", conflict := "<<<<<<< HEAD\nOurs\n=======\nTheirs\n>>>>>>> topic\n")
    done = actions(install(project.workspace, ["claude"]))
    assert (done["CLAUDE.md"], done[".mcp.json"]) == ("skipped", "created")
    assert project.read("CLAUDE.md") == conflict
