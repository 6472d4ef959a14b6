"""A headless refresh never makes a lesson false, says only what it checked, and a second one changes nothing."""

import pytest

from hardwon import Repo
from tests.upkeep.aging import PAY, prose

REFUND = "def refund_card(order):\n    ledger = open_ledger(order.account)\n    return ledger.credit(order.total)\n"


def test_only_a_path_that_the_lesson_gives_as_current_is_rewritten(repo):
    said = {
        "aside": "`app/pay.py` (at the time of writing, `src/pay.py`) adds a lease.",
        "comment": "```text\npay/   # Charges (was src/pay.py)\n```",
        "both": 'Search them all:\n\n```bash\nfiles=(\n  "src/pay.py"\n  "app/pay.py"\n)\n```',
        "legacy": "Imports of the legacy path `src/pay.py` still work.",
        "command": "```sh\ngit mv src/pay.py lib/pay.py\n```",
        "record": "- `src/pay.py` (200 → 80 lines)",
        "apart": "The check is in `src/pay.py`.\n\nOne day it belongs in `app/pay.py`.",
    }
    paths = [repo.citing(slug, text) for slug, text in said.items()]
    current = repo.citing("current", "The check is in `src/pay.py`.")
    repo.commit()
    repo.move("src/pay.py", "app/pay.py")
    repo.refresh()
    assert repo.git("diff", "--name-only").split() == [current]
    assert "The check is in `app/pay.py`." in repo.read(current)
    assert repo.assessments()[paths[-1]].questions == ["Is line 23 still true with app/pay.py in place of src/pay.py?"]


def test_a_split_file_is_repointed_by_its_cited_symbols_or_left_to_a_person(repo):
    repo.write("src/pay.py", f"{PAY * 3}\n\n{REFUND}")
    charge = repo.citing("charge", "See `charge_card()` in `src/pay.py`.")
    refund = repo.citing("refund", "See `refund_card()` in `src/pay.py`.")
    whole = repo.citing("whole", "Money is handled in `src/pay.py`.")
    repo.commit()
    repo.write("src/charges.py", PAY * 3)
    repo.write("src/refunds.py", REFUND)
    repo.remove("src/pay.py")
    result = repo.refresh()
    assert "`src/charges.py`" in repo.read(charge)
    assert "`src/refunds.py`" in repo.read(refund)
    assert "`src/pay.py`" in repo.read(whole)
    assert [(each.path, "it was split" in each.detail) for each in result.recommended] == [(whole, True)]


def test_a_name_far_from_a_split_files_path_does_not_say_which_part_is_meant(repo):
    repo.write("src/pay.py", f"{PAY * 3}\n\n{REFUND}")
    repo.citing("far", "Call `refund_card()` once.\n\nAll card handling is in `src/pay.py`.")
    repo.commit()
    repo.write("src/charges.py", PAY * 3)
    repo.write("src/refunds.py", REFUND)
    repo.remove("src/pay.py")
    assert repo.refresh().applied == []


def test_a_moved_file_that_has_lost_what_the_lesson_cites_is_not_repointed(repo):
    repo.write("src/pay.py", f"{PAY}\n\n{REFUND}")
    repo.citing(
        "pay", "Mind `src/cart.py` and `add_item()`.", body="\n## Notes\n\n`refund_card()` is in `src/pay.py`.\n"
    )
    repo.commit()
    repo.write("src/pay.py", PAY)
    repo.commit()
    repo.move("src/pay.py", "app/pay.py")
    result = repo.refresh()
    assert result.applied == []
    assert "code that the lesson cites has gone from it" in result.recommended[0].detail


@pytest.mark.parametrize(("moved", "cited"), [(["pay.py"], "src/pay.py"), (["pay.py", "cart.py"], "shop/pay.py")])
def test_a_path_that_gives_its_folder_to_the_next_file_is_rewritten_only_if_both_moved(repo, moved, cited):
    path = repo.citing("pay", "Totals are rounded in `src/pay.py` and `cart.py`.")
    repo.commit()
    for name in moved:
        repo.move(f"src/{name}", f"shop/{name}")
    repo.refresh()
    assert f"`{cited}` and `cart.py`" in repo.read(path)


def test_two_commits_that_the_prose_tells_apart_do_not_become_one(repo):
    repo.commit()
    repo.write("src/pay.py", PAY.replace("retries=0", "retries=1"))
    path = repo.citing("pay", "The retry was fixed in abc1234.\n\nThe log was fixed in def5678.")
    repo.commit("Retry once (#12)")
    assert len(repo.drift()) == 2
    repo.refresh()
    assert path not in repo.git("status", "--porcelain")
    assert repo.drift() == {}


def test_a_list_of_commits_gets_their_squash_once(repo):
    repo.commit()
    repo.write("src/pay.py", PAY.replace("retries=0", "retries=1"))
    path = repo.citing("pay", "Retry once.", front="commits: [abc1234, def5678]\n")
    squash = repo.commit("Retry once (#12)")
    repo.refresh()
    assert f"commits: [{squash[:7]}, def5678]" in repo.read(path)
    assert repo.drift() == {}


def test_a_lesson_that_other_text_relies_on_is_not_marked_stale_though_its_code_is_gone(repo):
    path = repo.citing("faxes", "Call `send_fax()` in `legacy/fax/send.py`.")
    repo.write("README.md", f"Never dial twice, as [this]({path}) explains.\n")
    repo.commit()
    repo.remove("legacy")
    result = repo.refresh()
    assert (result.applied, [each.outcome for each in result.recommended]) == ([], ["replace"])


def test_one_replaced_constant_and_an_examples_name_make_no_lesson_stale(repo):
    repo.write("src/pay.py", f"MAX_TRIES = 3\n\n\n{PAY}")
    repo.write("examples/demo.py", "def make_client():\n    return Client()\n")
    constant = repo.citing("constant", "Give up after `MAX_TRIES`.")
    example = repo.citing("example", "Call the library's `make_client()` once.")
    repo.commit()
    repo.write("src/pay.py", PAY)
    repo.remove("examples")
    outcomes = repo.assessments()
    assert (outcomes[constant].outcome, outcomes[example].outcome) == ("update", "keep")
    assert repo.refresh().applied == []


def test_one_lost_file_in_a_long_solution_is_raised_but_not_marked_stale(repo):
    path = repo.citing("long", f"{prose('advice')}\n\nOne use is in `src/pay.py`.")
    repo.commit()
    repo.remove("src/pay.py")
    result = repo.refresh()
    assert (result.applied, [(each.path, each.outcome) for each in result.recommended]) == ([], [(path, "replace")])


def test_a_name_that_the_repository_took_up_only_later_belongs_to_another_program(repo):
    repo.citing("theirs", "The gateway's `verify_signature()` needs the raw body.")
    repo.commit()
    repo.write("src/hooks.py", "def verify_signature(body):\n    return True\n")
    repo.commit()
    repo.remove("src/hooks.py")
    assert repo.drift() == {}


def test_a_function_that_changed_along_with_its_name_is_not_renamed_unasked(repo):
    path = repo.citing("pay", "`charge_card()` never retries.")
    repo.commit()
    repo.write("src/pay.py", PAY.replace("charge_card", "bill_card").replace("retries=0", "retries=3"))
    repo.commit()
    assert repo.refresh().applied == []
    assert "more than its name" in repo.assessments()[path].evidence[0].message


def test_a_second_run_changes_nothing_where_the_first_repointed_most_of_a_solution(repo):
    for number, name in enumerate(("old/a/x.py", "old/b/y.py", "old/c/z.py", "conf/app.yaml", "conf/keep.yaml")):
        repo.write(name, f"{number}\n" * 40)
    repo.citing("lock", "Change `old/a/`, `old/b/` and `old/c/`.\n\nSet the limit in `conf/app.yaml`.")
    repo.commit()
    repo.git("rm", "--quiet", "conf/app.yaml")
    repo.move("old", "new")
    assert repo.refresh().applied
    repo.commit()
    assert repo.refresh().applied == []
    assert repo.git("status", "--porcelain") == ""


def test_keep_says_what_was_checked_and_is_sure_only_of_code_that_nobody_edited(repo):
    path, vague = repo.citing("pay", "See `src/pay.py`."), repo.citing("vague", "Take care.")
    repo.commit()
    kept = repo.assessments()
    assert (kept[path].confidence, kept[path].reason) == ("high", "The repository still has 1 thing that it cites.")
    assert (kept[vague].confidence, "nothing was checked" in kept[vague].reason) == ("medium", True)
    repo.write("src/pay.py", PAY.replace("retries=0", "retries=3"))
    repo.commit()
    edited = repo.assessments()[path]
    assert (edited.outcome, edited.confidence, "advice was not checked" in edited.reason) == ("keep", "medium", True)


@pytest.mark.parametrize("way", ["squash", "rebase"])
def test_a_fix_commit_that_only_another_clone_had_is_followed_to_the_one_that_landed(repo, way):
    repo.commit()
    repo.write("src/pay.py", PAY.replace("retries=0", "retries=1"))
    fix = repo.commit("fix: retry once", "2025-05-01T12:00:00Z") if way == "rebase" else ""
    path = repo.citing("pay", "Retry once.", front="commits: [abc1234]\n")
    landed = repo.commit("Retry once (#12)", "2025-05-01T12:00:01Z")
    repo.refresh()
    assert (fix or landed)[:7] in repo.read(path)
    assert repo.drift() == {}


def test_a_squash_takes_the_place_of_the_fix_but_not_of_a_step_on_the_way(repo):
    repo.commit()
    repo.write("src/pay.py", PAY.replace("retries=0", "retries=1"))
    step = repo.commit("Try one retry")
    repo.git("commit", "--quiet", "--amend", "--message", "Charge once (#12)")
    squash = repo.git("rev-parse", "HEAD")
    fix = repo.citing("fix", f"Fixed in {step}.")
    story = repo.citing("story", f"Commit {step} claims too much. See [the fix](fix.md).")
    part = repo.citing("part", f"The lint came with the review-fix commit (`{step}`).")
    repo.commit()
    repo.refresh()
    assert f"Fixed in {squash}." in repo.read(fix)
    assert step in repo.read(part)
    assert f"Commit {step} claims" in repo.read(story)
    assert repo.drift() == {}


def test_a_commit_that_cannot_be_followed_stops_failing_after_one_refresh(repo):
    repo.commit()
    path = repo.citing("pay", "The bug was introduced in commit abc1234.")
    repo.commit()
    assert repo.drift() == {"abc1234": None}
    repo.refresh()
    assert repo.drift() == {}
    assert "commit abc1234" in repo.read(path)


def test_a_lesson_reported_wrong_is_raised_and_not_edited_until_it_is_kept_or_rewritten(repo):
    kept, rewritten = (repo.citing(slug, "Retry twice.") for slug in ("kept", "rewritten"))
    repo.commit()
    library = Repo(repo.root)
    for path in (kept, rewritten):
        library.feedback(path, "wrong", reason="Retries charge twice")
    raised = repo.assessments()[kept]
    assert (raised.outcome, raised.confidence, "Retries charge twice" in raised.reason) == ("replace", "low", True)
    assert repo.refresh().applied == []
    library.decide(kept, "keep")
    repo.write(rewritten, repo.read(rewritten).replace("Retry twice.", "Never retry."))
    assert {each.outcome for each in repo.assessments().values()} == {"keep"}


def test_entries_are_reported_on_and_never_edited(repo):
    entry = "## Charges {0} were doubled\n\n**Problem:** A retry charged twice.\n\n**Fix:** See `src/{0}.py`.\n\n"
    repo.write("LESSONS.md", "# Lessons\n\n" + "".join(map(entry.format, ("cart", "pay", "cart"))))
    repo.commit()
    repo.move("src/pay.py", "app/pay.py")
    [drift] = repo.json("refresh")["entries"]
    assert (drift["doc"], drift["line"], drift["moved_to"]) == ("LESSONS.md", 13, "app/pay.py")
    assert "by hand at line 13" in repo.run("refresh", "--apply", "--headless").stdout
    assert repo.git("status", "--porcelain") == ""
