"""The embedding model's first download, from a hub on this machine that serves the real files."""

import hashlib
import http.server
import threading

import pytest

from hardwon.search.index import embedding

pytestmark = pytest.mark.usefixtures("embeddings")


@pytest.fixture
def hub(project, tmp_path):
    assert embedding.load_embedder(project.workspace.reporter), project.notes
    weights, tokenizer = embedding._on_disk(embedding.DEFAULT_MODEL)
    files = {"model_quantized.onnx": weights.read_bytes(), "tokenizer.json": tokenizer.read_bytes()}

    class Hub(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.asked.append((self.command, name := self.path.rpartition("/")[2]))
            revision = self.path.partition("/resolve/")[2].partition("/")[0]
            data = b"" if server.has_only_main and revision != "main" else files.get(name, b"")
            server.served |= {revision} if data else set()
            self.send_response(200 if data else 404)
            self.send_header("X-Repo-Commit", "a" * 40 if revision == "main" else revision)
            self.send_header("ETag", f'"{hashlib.sha256(data).hexdigest()}"')
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            return data

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.served, server.has_only_main = [], set(), False
        server.env = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "no_proxy": "*", "NO_PROXY": "*"}
        server.env |= {"HF_HOME": str(tmp_path / "hf"), "HF_HUB_CACHE": str(tmp_path / "hf"), "HF_HUB_OFFLINE": "0"}
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


def test_the_model_is_downloaded_once_with_a_notice_and_used_at_once(project, hub):
    path = project.lesson("customers-are-charged-twice", problem="A retry takes a second payment from the card.")
    first = project.run("recall", "shoppers billed double", "--all", env=hub.env)
    assert path in first.stdout
    assert first.stderr.startswith(f"hardwon: downloading the embedding model {embedding.DEFAULT_MODEL}, once")
    assert first.stderr.count("\n") == 1
    fetched = [name for method, name in hub.asked if method == "GET"]
    assert (fetched.count("model_quantized.onnx"), fetched.count("tokenizer.json")) == (1, 1)
    hub.asked.clear()
    second = project.run("recall", "shoppers billed double", "--all", env=hub.env)
    assert (second.stdout, second.stderr, hub.asked) == (first.stdout, "", [])


@pytest.mark.parametrize("has_only_main", [False, True])
def test_the_pinned_revision_is_fetched_where_the_hub_serves_it(project, hub, has_only_main):
    hub.has_only_main = has_only_main
    project.lesson("customers-are-charged-twice")
    assert "words alone" not in project.run("recall", "shoppers billed double", "--all", env=hub.env).stderr
    assert hub.served == {"main" if has_only_main else embedding._PINNED[embedding.DEFAULT_MODEL]}


def test_one_offline_run_does_not_put_the_download_off(project, hub):
    project.lesson("customers-are-charged-twice")
    call = ("recall", "shoppers billed double", "--all")
    assert "words alone" in project.run(*call, env=hub.env | {"HF_HUB_OFFLINE": "1"}, code=None).stderr
    assert "downloading" in project.run(*call, env=hub.env).stderr
