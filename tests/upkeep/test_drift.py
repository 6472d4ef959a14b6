"""What counts as drift, and what does not."""

import pytest

from hardwon import Repo
from tests.upkeep.aging import PAY, Aging


def test_a_move_is_followed_through_renames_and_names_the_commit(repo):
    path = repo.citing("pay", "See `src/pay.py:12`.")
    repo.commit()
    first = repo.move("src/pay.py", "src/billing.py", "Call it billing")
    repo.move("src/billing.py", "app/billing/cards.py")
    [drift] = Repo(repo.root).drift()
    assert (drift.doc, drift.reference, drift.kind) == (path, "src/pay.py", "path")
    assert (drift.moved_to, drift.commit, drift.subject) == ("app/billing/cards.py", first, "Call it billing")
    assert "src/pay.py:12" in repo.read(path).split("\n")[drift.line - 1]


def test_every_way_to_cite_a_path_is_found_without_its_suffix(repo):
    names = ["line", "anchor", "symbol", "bare", "near", "link", "front", "package", "my file"]
    for name in names:
        repo.write(f"pkg/lib/{name}.py", f"# {name}\n")
    solution = (
        "`pkg/lib/line.py:3-9`, `pkg/lib/anchor.py#L4`, `pkg/lib/symbol.py:run`, pkg/lib/bare.py, "
        "`../../../pkg/lib/near.py`, [it](../../../pkg/lib/link.py#L2), `lib/package.py`, `pkg/lib/my file.py`."
    )
    repo.citing("all", solution, front="files:\n  - pkg/lib/front.py\n")
    repo.commit()
    assert repo.drift() == {}
    repo.remove("pkg")
    whole = {f"pkg/lib/{name}.py" for name in ("line", "anchor", "symbol", "bare", "front", "my file")}
    assert set(repo.drift()) == whole | {"../../../pkg/lib/near.py", "../../../pkg/lib/link.py", "lib/package.py"}


def test_a_folder_and_a_module_split_into_a_package_are_followed(repo):
    repo.citing("both", "See `legacy/fax/` and `src/pay.py`.")
    repo.commit()
    repo.move("legacy/fax", "src/fax")
    repo.move("src/pay.py", "src/pay/__init__.py")
    assert repo.drift() == {"legacy/fax/": "src/fax", "src/pay.py": "src/pay/__init__.py"}


def test_symbols_that_were_removed_or_renamed_are_found(repo):
    repo.citing("pay", "Call `charge_card()`, `add_item` and `send_fax()`.")
    repo.commit()
    repo.write("src/pay.py", PAY.replace("charge_card", "bill_card"))
    repo.write("src/cart.py", "# add_item used to be here\n")
    repo.move("legacy/fax/send.py", "src/fax.py")
    assert repo.drift() == {"charge_card": "bill_card", "add_item": None}


def test_what_was_never_this_repositorys_is_not_drift(repo):
    repo.write("src/http.py", "from urllib3 import PoolManager\n\nPoolManager().request_encode_body()\n")
    repo.write(".gitignore", "var/\n")
    repo.write("var/state.json", "{}")
    repo.git("add", "--force", "var")
    cited = "`PoolManager`, `request_encode_body()`, `django/db/base.py`, `var/state.json`, https://x.test/src/http.py"
    repo.citing("theirs", cited)
    repo.commit()
    repo.git("rm", "-r", "--quiet", "var")
    repo.remove("src/http.py")
    assert repo.drift() == {}


@pytest.mark.parametrize(
    ("said", "is_drift"),
    [
        ("The check is in `src/pay.py`.", True),
        ("`src/pay.py`: removed a check.", True),
        ("`src/pay.py` was removed in 2.0.", False),
        ("We deleted `src/pay.py`.", False),
        ("Name a file, for example `src/pay.py`.", False),
        ("### Archivos eliminados\n\n- `src/pay.py`", False),
        ("### 删除的文件\n\n- `src/pay.py`", False),
        ("Before:\n\n```\npython src/pay.py\n```", False),
    ],
)
def test_the_lessons_own_words_decide(repo, said, is_drift):
    repo.citing("pay", said)
    repo.commit()
    repo.remove("src/pay.py")
    assert bool(repo.drift()) == is_drift


def test_what_the_fix_itself_removed_is_the_story_of_the_problem(repo):
    repo.commit()
    repo.lesson("pay", problem="`charge_card()` in `src/pay.py` retried.")
    repo.remove("src/pay.py")
    assert repo.drift() == {}


def test_a_file_that_moved_just_before_its_lesson_was_committed_is_drift(repo):
    repo.commit()
    repo.move("src/pay.py", "src/billing.py")
    repo.citing("pay", "The check is in `src/pay.py`.")
    repo.commit()
    assert repo.drift() == {"src/pay.py": "src/billing.py"}


def test_a_link_into_its_writers_checkout_is_told_from_one_into_another_project(repo):
    theirs = " ".join(f"[x](/home/dev/other/{path})" for path in ("src/cart.py", "src/a.py", "src/b.py"))
    repo.citing("pay", f"[pay](/home/dev/shop/src/pay.py) {theirs}")
    repo.commit()
    assert repo.drift() == {"/home/dev/shop/src/pay.py": "src/pay.py"}
    repo.move("src/pay.py", "src/billing.py")
    assert repo.drift() == {"/home/dev/shop/src/pay.py": "src/billing.py"}


def test_commit_ids_that_were_rewritten_or_are_unknown_are_found(repo):
    held = repo.commit("Open")[:12]
    repo.write("src/fix.py", "")
    amended = repo.commit("Mend it")
    repo.git("commit", "--quiet", "--amend", "--no-edit")
    now = repo.git("rev-parse", "HEAD")
    repo.citing("pay", f"Commits {held}, {amended} and commit 1234abc.\n\nUpstream commit 5678def. Colour a1b2c3d4.")
    repo.commit()
    assert repo.drift() == {amended: now, "1234abc": None}


def test_a_removal_that_is_not_committed_counts_and_has_no_commit(repo):
    repo.citing("pay", "See `src/pay.py`.")
    repo.commit()
    (repo.root / "src/pay.py").unlink()
    [drift] = Repo(repo.root).drift()
    assert (drift.message, drift.commit) == ("src/pay.py was deleted", "")


def test_a_name_in_a_binary_file_is_not_in_use_but_one_in_utf16_is(repo):
    repo.citing("pay", "Call `charge_card()` and `add_item()`.")
    repo.commit()
    repo.write("build/app", b"\0\0\0\0 charge_card \xff\xfe")
    repo.write("src/cart.ps1", "add_item 3\r\n".encode("utf-16"))
    repo.git("rm", "--quiet", "src/cart.py")
    repo.remove("src/pay.py")
    assert repo.drift() == {"charge_card": None}


def test_git_is_not_asked_once_for_each_reference(repo, monkeypatch, tmp_path):
    def processes(count):
        grown = Aging.create(tmp_path / str(count))
        for number in range(count):
            grown.write(f"src/m{number}.py", f"def do_{number}():\n    pass\n")
            grown.citing(f"l{number}", f"`do_{number}()` in `src/m{number}.py`, commit abc{number:04}.")
        grown.commit()
        grown.remove("src")
        with monkeypatch.context() as tracing:
            tracing.setenv("GIT_TRACE", str(log := tmp_path / f"{count}.log"))
            assert len(grown.drift()) == 3 * count
        return log.read_text().count("built-in: git")

    assert processes(30) == processes(2) > 0


def test_recall_warns_of_what_has_gone_and_follows_the_repository(repo):
    repo.lesson("double-charge", problem="The gateway charged twice.", solution="See `src/pay.py`.")
    repo.commit()
    library = Repo(repo.root)
    assert not library.recall("gateway charged twice")[0].warnings
    repo.move("src/pay.py", "src/billing.py")
    assert "moved to src/billing.py" in library.recall("gateway charged twice")[0].warnings[0]
    repo.refresh()
    assert not library.recall("gateway charged twice")[0].warnings


def test_a_killed_writers_temporary_file_keeps_no_name_alive(repo):
    path = repo.citing("pay", "Call `charge_card()`.")
    repo.commit()
    repo.remove("src/pay.py")
    repo.write(f"{path}.1234.hardwon-tmp", repo.read(path))
    assert repo.drift() == {"charge_card": None}


def test_local_and_backslash_paths_and_a_bare_makefile_are_followed_in_their_own_spelling(repo):
    repo.write("Makefile", "all:\n\ttrue\n")
    path = repo.citing("pay", "See `/home/dev/shop/src/cart.py`, `src\\pay.py`.")
    repo.citing("build", "See `Makefile`.")
    repo.commit()
    repo.git("rm", "--quiet", "Makefile")
    repo.move("src/pay.py", "app/pay.py")
    assert repo.drift() == {"/home/dev/shop/src/cart.py": "src/cart.py", "src\\pay.py": "app/pay.py", "Makefile": None}
    repo.refresh()
    assert "See `src/cart.py`, `app\\pay.py`." in repo.read(path)


def test_a_dangling_wiki_link_is_drift_and_a_sites_link_to_a_page_is_not(repo):
    repo.citing("other", "Wait.")
    repo.citing("pay", "See [[Other]], [[shard-sizing]], [it](other.html) and `[[ -f x ]]`.")
    repo.commit()
    assert repo.drift() == {"shard-sizing": None}


@pytest.mark.parametrize("attributes", ["", "* diff\n"])
def test_a_name_that_only_a_page_or_vendored_code_defined_is_not_drift(repo, attributes):
    repo.write(".gitattributes", attributes)
    repo.write("notes/plan.md", "def plan_route(stops):\n")
    repo.write("web/vendor/pad.js", "function padLeft(text) {\n}\n")
    repo.citing("names", "Call `plan_route()`, `padLeft()` and `add_item()`.")
    repo.commit()
    for path in ("notes/plan.md", "web/vendor/pad.js", "src/cart.py"):
        repo.write(path, "\n")
    repo.commit()
    assert repo.drift() == {"add_item": None}
