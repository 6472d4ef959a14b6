"""Recall by words."""

import os

import pytest

from hardwon import HardwonError, Repo
from hardwon.search.engine import Search
from tests.project import Project

ERROR = "sqlite3.OperationalError: database is locked"
LOG = f"""\x1b[32mtests/test_cart.py::test_total PASSED\x1b[0m
Traceback (most recent call last):
  File "/srv/app/orders.py", line 88, in save
    cursor.execute(sql)
\x1b[31m{ERROR}\x1b[0m
"""


@pytest.fixture
def locked(project):
    project.lesson("cart-total-is-wrong", problem="The cart total ignored coupons, and test_total failed.")
    project.lesson("avatars-upload-sideways", problem="Photos from phones appear rotated.")
    return locked_lesson(project)


def locked_lesson(project, slug="database-is-locked-during-the-export", front=""):
    problem = f"`{ERROR}`\n\nSaving an order fails while the nightly export holds the sqlite database."
    return project.lesson(slug, "Database is locked", problem=problem, solution="Turn on WAL mode.", front=front)


def found(project, text):
    return [hit.path for hit in Search(project.workspace).recall(text) if hit.confident]


def test_a_hit_shows_its_title_path_reason_and_fix(project, locked):
    title, path, why, fix = project.run("recall", "-", stdin=LOG).stdout.splitlines()
    assert (title, path.strip()) == ("Database is locked", locked)
    assert "database is locked" in why
    assert "Turn on WAL mode." in fix


def test_a_log_from_powershell_is_read(project, locked):
    assert locked in project.run("recall", stdin=LOG.replace("\n", "\r\n").encode("utf-16")).stdout


def test_nothing_relevant_is_said_but_json_and_all_keep_the_ranking(project, locked):
    question = "how do I order a birthday cake with photos of my hamster on it"
    assert project.run("recall", question).stdout.startswith("No lesson")
    hits = project.json("recall", question, "--limit", "1")["hits"]
    assert [hit["confident"] for hit in hits] == [False]
    assert hits[0].keys() >= {"path", "title", "score"}
    assert "(a weak match)" in project.run("recall", question, "--all").stdout


def test_an_empty_repository_says_how_to_start_and_reading_writes_nothing(project):
    assert "hardwon capture" in project.run("recall", "anything").stdout
    assert os.listdir(project.root) == [".git"]


@pytest.mark.parametrize("arguments", [[], ["text", "--file", "a.py"], ["--file", "../outside.py"], ["--diff", "nope"]])
def test_a_wrong_call_exits_2(project, arguments):
    assert "rror: " in project.run("recall", *arguments, code=2).stderr


def test_confidence_works_with_one_lesson(project):
    path = locked_lesson(project)
    assert found(project, LOG) == [path]
    assert found(project, "Traceback (most recent call last):\nKeyError: 'order' is missing while saving") == []


@pytest.mark.parametrize(
    ("body", "query"),
    [
        ("数据库连接超时", "连接"),
        ("データベース接続がタイムアウトする", "接続"),
        ("데이터베이스연결이 끊어집니다", "연결"),
        ("La conexión se pierde", "conexion"),
        ("La conexion se pierde", "CONEXIÓN"),
        ("Call `flush_write_queue` first", "flush_write_queue"),
        ("Call `flush_write_queue` first", "flushWriteQueue"),
        ("Call `flush_write_queue` first", "write queue"),
        ("The worker retries forever", "retrying workers"),
        ("It fails with TS2345", "ts2345"),
        ("See src/pay.py", "src/pay.py"),
        ("Upgrade @acme/ui", "@acme/ui"),
        ("Ticket OPS-1384", '"OPS-1384"'),
        ("Clients can’t connect", "can't connect"),
        ("The C++ build", "C++"),
    ],
)
def test_words_are_found_however_they_are_written(project, locked, body, query):
    path = project.lesson("wanted", body=f"\n{body}\n")
    assert found(project, query) == [path]


def test_no_query_is_a_syntax_error(project, locked):
    search = Search(project.workspace)
    for syntax in ("a AND (b", "title:x", "*", '"', "\\", "-", "[a TO", "^2", "\0", "\udcff", "🐘"):
        search.recall(syntax)
        assert search.recall(f"{syntax} database locked")[0].path == locked
    assert search.recall("") == []
    assert locked in project.run("recall", f"--frozen failed with {ERROR}").stdout


def test_the_one_error_near_the_end_of_a_huge_log_decides(project, locked):
    passing = "".join(f"\x1b[32m12:00:01 cart total coupons test_total[{n}] PASSED\x1b[0m\n" for n in range(90_000))
    assert len(passing) > 5_000_000
    assert found(project, passing + LOG + passing[:2000]) == [locked]


def test_a_query_over_the_limit_is_refused_but_a_pipe_is_read_from_its_end(project, locked):
    endless = ("." * 999 + "\n") * 17_000 + LOG
    with pytest.raises(HardwonError, match="over the limit"):
        Repo(project.root).recall(endless)
    done = project.run("recall", "-", stdin=endless)
    assert locked in done.stdout
    assert "only the last 16 MB" in done.stderr


@pytest.mark.parametrize("status", ["stale", "deprecated", "superseded"])
def test_a_retired_lesson_is_marked_and_ranks_lower(project, status):
    old, new = locked_lesson(project, "a", f"status: {status}\n"), locked_lesson(project, "b")
    assert [(hit.path, hit.status) for hit in Repo(project.root).recall(ERROR)] == [(new, ""), (old, status)]


def test_a_lesson_that_another_supersedes_is_marked(project):
    locked_lesson(project, "first")
    locked_lesson(project, "second", "supersedes: first\n")
    assert "Database is locked [superseded]" in project.run("recall", ERROR, "--all").stdout


def test_each_file_is_reported_under_its_real_path(project):
    names = ["🐘.md", "my file.md", "my-file.md", "UPPER.MD"]
    paths = [project.write(f"docs/solutions/{name}", f"# Quokka {name}\n") for name in names]
    assert sorted(hit.path for hit in Repo(project.root).recall("quokka")) == sorted(paths)


@pytest.mark.parametrize(
    "saved",
    [
        "---\r\ntitle: TypeError: bad operand\r\n---\r\nQuokka".encode("utf-16"),
        b"\xef\xbb\xbf\n\n---\ntitle: TypeError: bad operand\n---\nQuokka caf\xe9",
        b"----\ntitle: TypeError: bad operand\n---extra\nQuokka",
        b"---\ntitle: TypeError: bad operand\ntags: [a]\ntags: [b]\n\n## Problem\n\nQuokka",
    ],
    ids=["utf-16", "stray-bytes", "delimiters", "unclosed"],
)
def test_an_awkward_file_is_recalled_with_its_whole_title(project, saved):
    project.write("docs/solutions/a.md", saved)
    assert [hit.title for hit in Repo(project.root).recall("quokka")] == ["TypeError: bad operand"]


def test_monstrous_files_are_refused_by_name_and_the_rest_works(project, locked):
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    project.write("docs/solutions/bomb.md", f"---\n{bomb}---\n")
    project.write("docs/solutions/deep.md", f"---\ntags: {'[' * 10_000}\n---\n")
    os.truncate(project.root / project.write("docs/solutions/huge.md", "# Huge\n"), 50_000_000)
    assert found(project, LOG) == [locked]
    assert [name for name in ("bomb.md", "deep.md", "huge.md") if name not in " ".join(project.notes)] == []


def test_nothing_is_read_through_a_link_out_of_the_repository_or_a_loop(project, locked, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/secret.md").write_text("# Quokka\n")
    lessons = project.root / "docs/solutions"
    for name, target in {"file.md": tmp_path / "outside/secret.md", "far": tmp_path / "outside", "loop": "."}.items():
        (lessons / name).symlink_to(target)
    (lessons / "self.md").symlink_to("self.md")
    assert Search(project.workspace).recall("quokka") == []
    assert found(project, LOG) == [locked]


@pytest.mark.parametrize("kind", ["worktree", "shallow", "submodule", "no git"])
def test_every_kind_of_checkout_works_from_a_subfolder(project, locked, tmp_path, kind):
    project.commit()
    copy = Project(tmp_path / "outer/copy")
    if kind == "worktree":
        project.git("worktree", "add", "--detach", copy.root)
    elif kind == "shallow":
        project.git("clone", "--depth=1", project.root.as_uri(), copy.root)
    elif kind == "submodule":
        Project.create(copy.root.parent).git(
            "-c", "protocol.file.allow=always", "submodule", "add", project.root, "copy"
        )
    else:
        copy.write(locked, project.read(locked))
    repo = Repo(copy.root / "docs/solutions")
    assert (repo.root, repo.recall(LOG)[0].path) == (copy.root, locked)


@pytest.fixture
def cited(project):
    project.write("shop/pay/cards.py", "def charge_card(order):\n    return 1\n")
    project.write("tools/lint.py", "x = 1\n")
    lessons = {
        "file": project.lesson("by-file", solution="See `shop/pay/cards.py`."),
        "folder": project.lesson("by-folder", solution="Everything in `shop/pay/` needs a key."),
        "symbol": project.lesson("by-symbol", solution="Never retry `charge_card()`."),
    }
    project.lesson("unrelated", solution="See `web/cards.css`.")
    project.commit()
    return lessons


def test_a_file_brings_what_cites_it_its_folder_or_its_symbols(project, cited):
    hits = project.json("recall", "--file", "cards.py", cwd="shop/pay")["hits"]
    assert hits[0]["path"] == cited["file"]
    assert {hit["path"] for hit in hits if hit["confident"]} == set(cited.values())
    assert Search(project.workspace).for_file("tools/lint.py") == []


def test_a_diff_brings_the_lessons_of_what_changed(project, cited):
    assert "nothing has changed" in project.run("recall", "--diff").stderr
    project.write("shop/pay/cards.py", "def charge_card(order):\n    return 2\n")
    assert project.json("recall", "--diff")["hits"][0]["path"] == cited["symbol"]
    project.commit()
    assert {hit.path for hit in Search(project.workspace).for_diff("HEAD~..HEAD")} == set(cited.values())


def test_recall_for_a_file_says_how_many_lessons_the_limit_left_out(project):
    project.write("app/queue.py", "")
    for slug in ("queue-stalls", "queue-overflows", "queue-loses-jobs"):
        project.lesson(slug, solution="Mend `app/queue.py`.")
    assert "2 more lessons" in project.run("recall", "--file", "app/queue.py", "--limit", "1").stderr
    assert project.run("recall", "--file", "app/queue.py", "--limit", "3").stderr == ""


def test_a_matched_phrase_keeps_its_closing_quote(project):
    error = "ModuleNotFoundError: No module named 'shop'"
    project.lesson("tests-cannot-import-the-shop", problem=f"It fails with `{error}`.")
    assert f'matches "{error}"' in project.run("recall", "--all", error).stdout
