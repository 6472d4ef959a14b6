"""Only the user chooses the model."""

import os

import pytest

from hardwon.mining.model.drafting import DuplicateVerdict
from hardwon.mining.model.settings import load_model, require_model
from hardwon.workspace.errors import HardwonError

MEMORY = "## Key Patterns\n\n- **Plan first**: it saves a rewrite.\n"


@pytest.fixture
def config(tmp_path, monkeypatch):
    """The user's own settings."""
    monkeypatch.setenv("HARDWON_CONFIG_DIR", str(tmp_path))
    return tmp_path / "config.toml"


def ask(project):
    return load_model(project.workspace).ask("The same?", {}, DuplicateVerdict).same


def test_there_is_no_model_until_one_is_chosen(project, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-another-tool")
    assert load_model(project.workspace) is None
    with pytest.raises(HardwonError, match=r"--complete needs a model.*HARDWON_MODEL_COMMAND.*config\.toml"):
        require_model(project.workspace, "--complete")


@pytest.mark.parametrize("kind", ["url", "command"])
def test_nothing_in_a_repository_configures_a_model(project, server, config, tmp_path, monkeypatch, kind):
    monkeypatch.delenv("HARDWON_MODEL")
    monkeypatch.delenv("HARDWON_MODEL_URL")
    ran = tmp_path / "ran"
    value = server.url if kind == "url" else f"touch {ran}"
    table = f'name = "tiny"\n{kind} = "{value}"\n'
    for path in ("config.toml", ".hardwon/config.toml", ".config/hardwon/config.toml", "hardwon.toml"):
        project.write(path, f"[model]\n{table}")
    project.write("pyproject.toml", f"[tool.hardwon.model]\n{table}")
    project.write(".env", f"HARDWON_MODEL=tiny\nHARDWON_MODEL_{kind.upper()}={value}\n")
    project.write("MEMORY.md", MEMORY)

    assert "hardwon.toml: the setting model is unknown, and ignored" in project.run("collect").stderr
    (project.root / "hardwon.toml").unlink()
    assert "pyproject.toml: the setting model is unknown, and ignored" in project.run("collect").stderr
    assert (server.requests, ran.exists()) == ([], False)

    config.write_text(f"[model]\n{table}")
    project.run("collect")
    assert server.requests or ran.exists()


def test_a_program_that_came_with_the_repository_is_not_the_command(project, monkeypatch):
    project.write("agent", '#!/bin/sh\necho \'{"reason": "", "same": true}\'\n')
    (project.root / "agent").chmod(0o755)
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.pathsep}{os.environ['PATH']}")
    for typed in ("agent", "./agent"):
        monkeypatch.setenv("HARDWON_MODEL_COMMAND", typed)
        with pytest.raises(HardwonError, match="is not on PATH"):
            ask(project)
    monkeypatch.setenv("HARDWON_MODEL_COMMAND", str(project.root / "agent"))
    assert ask(project)


def test_a_key_goes_only_to_the_server_that_it_was_given_for(project, server, config, monkeypatch):
    server.replies = [{"reason": "", "same": True}]
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    config.write_text(f'[model]\nurl = "{server.url}/elsewhere"\nkey = "from-the-file"\n')
    ask(project)
    config.write_text(f'[model]\nurl = "{server.url}"\nkey = "from-the-file"\n')
    ask(project)
    assert server.keys == ["Bearer none", "Bearer from-the-file"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_environment_overrides_the_file_and_can_turn_it_off(project, config, monkeypatch, encoding):
    config.write_bytes('[model]\r\ncommand = ["agent", "-p"]\r\ninput_tokens = 4000\r\n'.encode(encoding))
    assert load_model(project.workspace).name == "agent"
    monkeypatch.setenv("HARDWON_MODEL_COMMAND", "other --print")
    model = load_model(project.workspace)
    assert (model.name, model.input_tokens) == ("other", 4000)
    monkeypatch.setenv("HARDWON_MODEL", "off")
    assert load_model(project.workspace) is None


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('command = "agent"\ntimeout = "soon"', "timeout is 'soon'"),
        ('command = "agent"\ninput_tokens = 100000', "from 2,000 to 30,000"),
        ('command = "agent \'unclosed"', "no closing quotation"),
        ("command = [1]", "a list of strings"),
        ('command = "agent"\nurl = "a.example"', "both a url and a command"),
        ('url = "a.example"', "a url but no name"),
        ('name = "tiny"\nurl = "no url at all"', "not a usable url"),
        ('name = "tiny"', "neither a url nor a key"),
        ("name = ", r"config\.toml: not valid TOML"),
    ],
)
def test_a_wrong_setting_is_named(project, config, table, message):
    config.write_text(f"[model]\n{table}\n")
    with pytest.raises(HardwonError, match=message):
        ask(project)


def test_a_misspelled_setting_gets_a_suggestion(project, config):
    config.write_text('[model]\ncomand = "agent"\n')
    assert load_model(project.workspace) is None
    assert project.notes == ["[model] has the unknown setting comand. Did you mean command?"]
