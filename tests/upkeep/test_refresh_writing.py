"""A refresh among the user's own work: uncommitted lines, conflicts, unfinished rebases and linked folders."""

import pytest

from hardwon.documents.glossary import read_glossary
from hardwon.upkeep import apply_outcome
from hardwon.workspace.transaction import WriteMode
from tests.upkeep.aging import SUCCESSOR

CONFLICT = "\n<<<<<<< HEAD\nUse a queue.\n=======\nUse a lock.\n>>>>>>> other\n"
COMMIT = WriteMode(commit=True)


def outcomes(actions):
    return {each.path: each.outcome for each in actions}


def two_citing_a_moved_file(repo):
    paths = [repo.citing(slug, "See `src/pay.py`.", body="\nOne.\n\nTwo.\n\nThree.\n") for slug in ("one", "two")]
    repo.commit()
    repo.move("src/pay.py", "src/billing.py")
    return paths


def test_commit_leaves_staged_and_unstaged_lines_of_the_same_lesson(repo):
    path, _ = two_citing_a_moved_file(repo)
    repo.write(path, repo.read(path) + "\nStaged line.\n")
    repo.git("add", path)
    repo.write(path, repo.read(path) + "\nUnstaged line.\n")
    repo.refresh(commit=True)
    versions = (repo.git("show", f"HEAD:{path}"), repo.git("show", f":{path}"), repo.read(path))
    assert ["src/billing.py" in text for text in versions] == [True, True, True]
    assert ["Staged line" in text for text in versions] == [False, True, True]
    assert ["Unstaged line" in text for text in versions] == [False, False, True]


def test_a_declined_commit_does_not_hold_up_the_other_lessons(repo):
    mine, other = two_citing_a_moved_file(repo)
    repo.write(mine, repo.read(mine).replace("See `src", "My words on `src"))
    result = repo.refresh(commit=True)
    assert outcomes(result.applied) == {mine: "update", other: "update"}
    assert "My words on `src/billing.py`" in repo.read(mine)
    assert repo.git("show", "--format=", "--name-only", *result.commits) == other
    assert any("not committed" in note and mine in note for note in repo.notes)


def test_during_a_rebase_every_step_is_written_and_none_is_committed(repo):
    paths = repo.of_every_kind()
    repo.git("-c", "sequence.editor=echo break >>", "rebase", "--interactive", "HEAD~1")
    head = repo.git("rev-parse", "HEAD")
    result = repo.refresh(commit=True)
    assert outcomes(result.applied).keys() == {paths[name] for name in ("update", "consolidate", "delete", "replace")}
    assert (result.commits, repo.git("rev-parse", "HEAD")) == ([], head)
    assert any("a rebase is in progress" in note for note in repo.notes)


@pytest.mark.parametrize("dry_run", [False, True])
def test_a_lesson_with_conflict_markers_is_reported_and_the_others_are_updated(repo, dry_run):
    conflicted, other = two_citing_a_moved_file(repo)
    repo.write(conflicted, text := repo.read(conflicted) + CONFLICT)
    result = repo.refresh(dry_run=dry_run)
    assert outcomes(result.applied) == {other: "update"}
    assert [(each.path, "conflict markers" in each.detail) for each in result.recommended] == [(conflicted, True)]
    assert repo.read(conflicted) == text


def test_a_lesson_stays_while_a_file_that_links_to_it_has_conflict_markers(repo):
    paths = repo.of_every_kind()
    repo.write("README.md", text := repo.read("README.md") + CONFLICT)
    canonical = repo.read(paths["canonical"])
    result = repo.refresh()
    assert outcomes(result.applied).keys() == {paths[name] for name in ("update", "delete", "replace")}
    assert (repo.read("README.md"), repo.read(paths["canonical"])) == (text, canonical)
    [refused] = apply_outcome(repo.workspace, paths["consolidate"], "consolidate").recommended
    assert "README.md:3: has conflict markers" in refused.detail
    assert repo.has(paths["consolidate"])


def test_a_glossary_with_conflict_markers_is_left_alone_and_the_lessons_go_on(repo):
    repo.write("CONCEPTS.md", "# Concepts\n\n### Charge\nMoney taken from a card, in `src/pay.py`.\n")
    paths = two_citing_a_moved_file(repo)
    assert read_glossary(repo.workspace).find("Charge")
    repo.write("CONCEPTS.md", text := repo.read("CONCEPTS.md") + CONFLICT)
    result = repo.refresh()
    assert outcomes(result.applied) == dict.fromkeys(paths, "update")
    assert repo.read("CONCEPTS.md") == text
    assert "conflict" in " ".join([*repo.notes, *(each.detail for each in result.recommended)])


def test_a_stale_mark_puts_no_yaml_above_toml(repo):
    text = '+++\ntitle = "Charged twice"\n+++\n\n## Problem\n\nTwice.\n\n## Solution\n\nCall `charge_card()` once.\n'
    path = repo.write("docs/solutions/runtime-errors/toml.md", text)
    repo.commit()
    repo.remove("src/pay.py")
    assert outcomes(repo.refresh().recommended) == {path: "replace"}
    assert repo.read(path).startswith("+++\n")
    assert "---" not in repo.read(path)


def test_an_uncommitted_stale_mark_does_not_keep_a_replacement_from_being_committed(repo):
    old = repo.citing("charges", "Call `charge_card()` once.")
    repo.commit()
    repo.remove("src/pay.py")
    assert outcomes(repo.refresh().applied) == {old: "stale"}
    assert len(apply_outcome(repo.workspace, old, "replace", successor=SUCCESSOR, mode=COMMIT).commits) == 1
    assert repo.git("status", "--porcelain") == ""
    assert not any("uncommitted" in note for note in repo.notes)


@pytest.fixture
def linked(repo):
    """The lessons are in `notes/`, and `docs/solutions` is a link to it."""
    (repo.root / "notes").mkdir()
    (repo.root / "docs").mkdir(exist_ok=True)
    (repo.root / "docs/solutions").symlink_to("../notes")
    return repo


def real(path):
    return path.replace("docs/solutions", "notes")


def test_every_outcome_is_committed_when_the_lessons_folder_is_a_link(linked):
    paths = linked.of_every_kind()
    linked.write("docs/guide.md", f"See `{real(paths['consolidate'])}`.\n")
    linked.commit()
    result = linked.refresh(commit=True)
    safe = {paths[name]: name for name in ("update", "consolidate", "delete")}
    assert outcomes(result.applied) == safe | {paths["replace"]: "stale"}
    assert (len(result.commits), linked.git("status", "--porcelain")) == (4, "")
    assert linked.read("README.md") == f"Read [this]({paths['canonical']}) first.\n"
    assert linked.read("docs/guide.md") == f"See `{real(paths['canonical'])}`.\n"
    assert apply_outcome(linked.workspace, paths["delete"], "delete").applied == []


def test_a_relative_link_in_a_linked_folder_starts_from_where_the_lesson_really_is(linked):
    path = linked.citing("pay", "See [the code](../../src/pay.py).")
    linked.commit()
    assert linked.drift() == {}
    linked.move("src/pay.py", "src/billing.py")
    linked.refresh()
    assert "[the code](../../src/billing.py)" in linked.read(path)


def test_uncommitted_text_in_a_linked_folder_is_not_deleted(linked):
    path = linked.of_every_kind()["delete"]
    linked.write(path, linked.read(path) + "\nMy own words.\n")
    assert "git does not hold it" in apply_outcome(linked.workspace, path, "delete").recommended[0].detail
    assert linked.has(path)
