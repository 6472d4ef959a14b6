"""Carrying outcomes out: what is written, and what never is."""

import pytest
import yaml

from hardwon import HardwonError
from hardwon.documents.proposal import proposal_ids
from hardwon.upkeep import apply_outcome
from hardwon.upkeep.check import check
from tests.upkeep.aging import SUCCESSOR, Aging


def front(repo, path):
    return yaml.safe_load(repo.read(path).split("---\n")[1])


def outcomes(actions):
    return {each.path: each.outcome for each in actions}


def test_headless_does_what_is_safe_and_a_second_run_changes_nothing(repo):
    paths = repo.of_every_kind()
    kept = repo.read(paths["keep"])
    result = repo.refresh()
    safe = {paths[name]: name for name in ("update", "consolidate", "delete")}
    assert outcomes(result.applied) == safe | {paths["replace"]: "stale"}
    assert outcomes(result.recommended) == {paths["replace"]: "replace"}
    assert repo.read(paths["keep"]) == kept
    assert not repo.has(paths["delete"])
    assert not repo.has(paths["consolidate"])
    assert repo.read(paths["canonical"]).count("Sundays") == repo.read(paths["canonical"]).count("## Problem") == 1
    assert repo.read("README.md") == f"Read [this]({paths['canonical']}) first.\n"
    assert front(repo, paths["replace"])["status"] == "stale"
    assert "charge_card" in front(repo, paths["replace"])["stale_reason"]
    assert check(repo.workspace) == []
    after = repo.snapshot()
    assert repo.refresh().applied == []
    assert repo.snapshot() == after


def test_a_dry_run_gives_the_diff_of_a_real_one(repo):
    repo.of_every_kind()
    before = repo.snapshot()
    diff = repo.refresh(dry_run=True).diff
    assert repo.snapshot() == before
    assert diff == repo.refresh().diff != ""


def test_commit_makes_one_commit_for_each_concern_and_leaves_the_users_work(repo):
    repo.of_every_kind()
    repo.write("src/mine.py", "mine = 1\n")
    repo.git("add", "src/mine.py")
    assert len(repo.refresh(commit=True).commits) == 4
    ops = repo.git("log", "-4", "--format=%(trailers:key=Op,valueonly)").split()
    assert sorted(ops) == ["correct", "correct", "purge", "purge"]
    assert repo.git("status", "--porcelain") == "A  src/mine.py"


@pytest.mark.parametrize("save", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-16")])
def test_an_update_changes_the_references_and_no_other_byte(repo, save):
    solution = "`src/pay.py:3`, [it](../../../src/pay.py#L3) and src/pay.py. Not `other/src/pay.py`."
    path = repo.citing("pay", solution, front="# mine\nfiles: [src/pay.py]  # why\n")
    text = repo.read(path)
    repo.write(path, save(text))
    repo.commit()
    repo.move("src/pay.py", "src/billing.py")
    repo.refresh()
    expected = text.replace("src/pay.py", "src/billing.py").replace("other/src/billing", "other/src/pay")
    assert repo.snapshot()[path] == save(expected)


def test_a_new_name_that_would_garble_the_lesson_is_left_to_a_person(repo):
    path = repo.citing("pay", "Mend it.", front="files: [src/pay.py]\n")
    repo.commit()
    repo.move("src/pay.py", "src/a, b: #c.py")
    before = repo.read(path)
    assert "garble" in repo.refresh().recommended[0].detail
    assert repo.read(path) == before


def test_a_merge_repoints_every_kind_of_link_and_keeps_the_others_fields(repo):
    old = repo.write(
        "docs/solutions/other/old-retry-notes.md",
        "---\ntags: [retry]\nticket: OPS-1\n---\n\n# Old\n\n## Solution\n\nRun:\n\n```\nmake\n```\n\n[A](a.png)\n",
    )
    new = repo.citing("new-retry-notes", "Wait.\n\n```\nmake\n```", front="tags: [money]\n")
    repo.write("docs/guide.md", "[x](solutions/other/old-retry-notes.md#fix) and [[old-retry-notes]]\n")
    repo.write("src/note.py", f"# See {old}\n")
    repo.commit()
    apply_outcome(repo.workspace, old, "consolidate", into="new-retry")
    assert repo.read("docs/guide.md") == f"[x]({new.removeprefix('docs/')}#fix) and [[new-retry-notes]]\n"
    assert repo.read("src/note.py") == f"# See {new}\n"
    assert (front(repo, new)["tags"], front(repo, new)["ticket"]) == (["money", "retry"], "OPS-1")
    assert "Run:\n\n```\nmake\n```\n\n[A](../other/a.png)" in repo.read(new)
    assert not repo.has(old)


def test_a_skill_is_not_edited_but_gets_a_proposal(repo):
    copy, canonical = repo.twins()
    skill = repo.write(".claude/skills/pay/SKILL.md", f"Read `{copy}`.\n")
    repo.write("AGENTS.md", f"Read `{copy}`.\n")
    repo.commit()
    assert outcomes(repo.refresh(commit=True).applied) == {copy: "consolidate", skill: "propose"}
    assert (repo.read(skill), repo.read("AGENTS.md")) == (f"Read `{copy}`.\n", f"Read `{canonical}`.\n")
    repo.run("proposals", "approve", *proposal_ids(repo.workspace), "--yes")
    assert repo.read(skill) == f"Read `{canonical}`.\n"


def test_an_agents_memory_is_not_edited_where_the_home_folder_is_the_repository(isolated):
    home = Aging.create(isolated)
    copy, _ = home.twins()
    memory = home.write(".claude/CLAUDE.md", f"Read `{copy}`.\n")
    home.commit()
    assert outcomes(home.refresh().applied) == {copy: "consolidate"}
    assert home.read(memory) == f"Read `{copy}`.\n"


def test_a_deletion_takes_the_lesson_out_of_lists(repo):
    path = repo.citing("faxes", "See `legacy/fax/send.py`.")
    repo.write("docs/index.md", f"- [Faxes]({path.removeprefix('docs/')})\n- Other\n")
    repo.commit()
    repo.remove("legacy")
    repo.refresh()
    assert repo.read("docs/index.md") == "- Other\n"


def test_a_successor_is_written_with_supersedes_even_after_an_uncommitted_stale_mark(repo):
    old = repo.of_every_kind()["replace"]
    repo.write("docs/guide.md", f"As `{old}` says.\n")
    repo.refresh()
    [action] = apply_outcome(repo.workspace, "charges", "replace", successor=SUCCESSOR).applied
    assert front(repo, action.into)["supersedes"] == [old]
    assert repo.read("docs/guide.md") == f"As `{action.into}` says.\n"
    assert not repo.has(old)
    assert check(repo.workspace) == []


def test_a_successor_may_keep_the_title_and_the_path(repo):
    old = repo.of_every_kind()["replace"]
    [action] = apply_outcome(repo.workspace, old, "replace", successor=SUCCESSOR | {"title": "Charges"}).applied
    assert "enqueue_charge" in repo.read(action.into)
    assert repo.assessments()[action.into].outcome == "keep"


@pytest.mark.parametrize("successor", [None, {"title": "No more than this"}, SUCCESSOR | {"severity": "dire"}])
def test_without_a_valid_successor_the_old_lesson_stays(repo, successor):
    old = repo.of_every_kind()["replace"]
    before = repo.snapshot()
    with pytest.raises(HardwonError):
        apply_outcome(repo.workspace, old, "replace", successor=successor)
    assert repo.snapshot() == before


@pytest.mark.parametrize("state", ["edited", "staged", "untracked", "assumed", "marked and edited"])
def test_what_git_does_not_hold_is_never_deleted(repo, state):
    paths = repo.of_every_kind()
    path = paths["replace"]
    if state == "marked and edited":
        repo.refresh()
    if state == "assumed":
        repo.git("update-index", "--assume-unchanged", path)
    if state == "untracked":
        path = repo.citing("new", "Mine.")
    repo.write(path, repo.read(path) + "\nMy own words.\n")
    if state == "staged":
        repo.git("add", path)
    before = repo.snapshot()
    decisions = {"delete": {}, "replace": {"successor": SUCCESSOR}, "consolidate": {"into": paths["keep"]}}
    for outcome, more in decisions.items():
        assert "git does not hold it" in apply_outcome(repo.workspace, path, outcome, **more).recommended[0].detail
    assert repo.snapshot() == before


def test_a_keep_is_remembered_until_the_evidence_changes(repo):
    path = repo.citing("pay", "Call `charge_card()`, then `add_item()`.")
    text = repo.read(path)
    repo.commit()
    repo.remove("src/pay.py")
    repo.refresh()
    apply_outcome(repo.workspace, "pay", "keep")
    assert repo.read(path) == text
    assert (repo.assessments()[path].outcome, repo.drift()) == ("keep", {})
    assert apply_outcome(repo.workspace, "pay", "keep").applied == []
    repo.write("src/cart.py", "")
    repo.commit()
    assert (repo.assessments()[path].outcome, repo.drift()) == ("replace", {"add_item": None})


def test_twins_that_were_kept_are_not_merged(repo):
    copy, _ = repo.twins()
    repo.commit()
    apply_outcome(repo.workspace, copy, "keep")
    assert repo.refresh().applied == []


def test_a_damaged_list_of_keeps_is_noted_and_not_overwritten(repo):
    path = repo.of_every_kind()["replace"]
    repo.write(".hardwon/kept.json", "<<<<<<< ours\n")
    assert repo.assessments()[path].outcome == "replace"
    assert "kept.json:1: is not valid JSON" in repo.notes[0]
    with pytest.raises(HardwonError, match="not valid JSON"):
        apply_outcome(repo.workspace, path, "keep")
    assert repo.read(".hardwon/kept.json") == "<<<<<<< ours\n"


def test_nothing_is_read_or_written_through_a_link_out_of_the_repository(repo, tmp_path):
    copy, _ = repo.twins()
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "notes.md").write_text(said := f"def charge_card(): see {copy}\n")
    (repo.root / "notes.md").symlink_to(outside / "notes.md")
    (repo.root / "src/linked.py").symlink_to(outside / "notes.md")
    (repo.root / ".hardwon").symlink_to(outside)
    path = repo.citing("pay", "Call `charge_card()`.")
    repo.commit()
    repo.remove("src/pay.py")
    assert outcomes(repo.refresh().applied) == {copy: "consolidate", path: "stale"}
    with pytest.raises(HardwonError, match="outside the repository"):
        apply_outcome(repo.workspace, path, "keep")
    assert {file.name: file.read_text() for file in outside.iterdir()} == {"notes.md": said}
