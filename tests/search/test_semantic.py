"""Recall with the real embedding model."""

import http.server
import os
import shutil
import subprocess
import sys
import threading

import pytest

from hardwon.search.engine import Search
from hardwon.search.index.embedding import Embedder, load_embedder
from hardwon.workspace import places
from tests.project import Project

pytestmark = pytest.mark.usefixtures("embeddings")
QUESTION = "shoppers billed double"


@pytest.fixture
def charged(project):
    assert load_embedder(project.workspace.reporter), project.notes
    project.notes.clear()
    project.lesson("avatars-upload-sideways", problem="Photos from phones appear rotated.")
    project.lesson("build-is-slow", problem="The compiler takes ten minutes.")
    return project.lesson("customers-are-charged-twice", problem="A retry takes a second payment from the card.")


@pytest.fixture
def hub():
    """A model hub on this machine that is down, and notes what it was asked for."""

    class Down(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.asked.append(self.path)
            self.send_error(403)

        do_GET = do_HEAD

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Down) as server:
        server.asked = []
        server.env = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "no_proxy": "*", "NO_PROXY": "*"}
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


def test_other_words_find_a_lesson_unless_embeddings_are_off(project, charged, monkeypatch):
    assert Search(project.workspace).recall(QUESTION)[0].path == charged
    monkeypatch.setenv("HARDWON_EMBEDDINGS", "off")
    assert Search(project.workspace).recall(QUESTION) == []
    assert project.notes == []


def test_a_new_work_tree_embeds_only_what_differs(project, charged, tmp_path, monkeypatch):
    Search(project.workspace).build()
    copy = Project(shutil.copytree(project.root, tmp_path / "copy"))
    copy.lesson("quokkas-bite", problem="A quokka bit the keeper.")
    embedded, embed = [], Embedder.embed
    monkeypatch.setattr(Embedder, "embed", lambda self, texts: embedded.extend(texts) or embed(self, texts))
    Search(copy.workspace).build()
    assert any("quokka" in text for text in embedded)
    assert not any("payment" in text for text in embedded)


def test_damaged_embeddings_are_made_again_with_one_note(project, charged):
    Search(project.workspace).build()
    (file,) = places.cache_home().glob("vectors-*.db")
    file.write_bytes(b"not a database" * 100)
    assert Search(project.workspace).recall(QUESTION)[0].path == charged
    assert project.notes == [places.damaged_cache()]


def test_once_the_model_is_here_the_hub_is_never_asked(project, charged, hub):
    done = project.run("recall", QUESTION, "--all", env=hub.env)
    assert charged in done.stdout
    assert (hub.asked, done.stderr) == ([], "")


def test_without_the_model_words_answer_and_that_is_said_once(project, charged, hub, tmp_path):
    env = hub.env | {"HF_HOME": str(tmp_path / "empty"), "HF_HUB_CACHE": str(tmp_path / "empty")}
    first = project.run("recall", "charged twice", env=env)
    assert hub.asked
    second = project.run("recall", "charged twice", env=env)
    assert charged in first.stdout
    assert first.stdout == second.stdout
    assert (first.stderr.count("\n"), second.stderr) == (1, "")
    assert "by words alone" in first.stderr


def test_a_download_that_kept_the_user_waiting_is_not_tried_again_at_once(project, charged, hub, tmp_path):
    env = hub.env | {"HF_HOME": str(tmp_path / "empty"), "HF_HUB_CACHE": str(tmp_path / "empty")}
    every_failure_is_slow = (
        "from hardwon import Repo; from hardwon.search.index import embedding;"
        "embedding._QUICK_FAILURE_SECONDS = -1; Repo().recall('charged twice')"
    )
    subprocess.run([sys.executable, "-c", every_failure_is_slow], cwd=project.root, env=os.environ | env, check=True)
    assert hub.asked
    hub.asked.clear()
    assert charged in project.run("recall", "charged twice", env=env).stdout
    assert hub.asked == []


def test_a_repository_cannot_name_the_model(project, charged, hub):
    project.write("hardwon.toml", '[embeddings]\nmodel = "stranger/model"\n')
    assert charged in project.run("recall", QUESTION, "--all", env=hub.env).stdout
    assert hub.asked == []
