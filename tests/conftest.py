import os
from pathlib import Path

import pytest

from tests.project import Project

MODEL_CACHE = os.environ.get("HF_HOME") or str(Path.home() / ".cache" / "huggingface")


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """A home folder of the test's own. Only the model cache is the real one."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("HARDWON_", "XDG_", "GITHUB_", "OPENAI_", "CLAUDE_", "GIT_CONFIG", "GIT_DIR")):
            monkeypatch.delenv(name)
    for name in ("EDITOR", "VISUAL", "NO_COLOR", "COLUMNS", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA", "APPDATA"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("HF_HOME", MODEL_CACHE)
    monkeypatch.setenv("HARDWON_EMBEDDINGS", "off")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
    return home


@pytest.fixture
def embeddings(monkeypatch):
    """Turn the real embedding model on. Without this fixture, tests search by words alone."""
    monkeypatch.delenv("HARDWON_EMBEDDINGS")


@pytest.fixture
def project(tmp_path):
    """An empty git repository."""
    return Project.create(tmp_path / "project")
