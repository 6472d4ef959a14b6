"""The outcome that each lesson gets, and the scope."""

import pytest

from hardwon.upkeep import assess_lessons
from tests.upkeep.aging import PAY, prose


def test_each_lesson_gets_its_outcome_and_nothing_is_written(repo):
    paths = repo.of_every_kind()
    before, assessments = repo.snapshot(), repo.assessments()
    expected = {path: "keep" if name == "canonical" else name for name, path in paths.items()}
    assert {path: each.outcome for path, each in assessments.items()} == expected
    assert assessments[paths["consolidate"]].into == paths["canonical"]
    assert assessments[paths["replace"]].questions
    assert repo.snapshot() == before


def test_a_replace_carries_the_old_code_the_current_code_and_the_commit(repo):
    path = repo.of_every_kind()["replace"]
    [evidence] = repo.assessments()[path].evidence
    assert "def charge_card(order):" in evidence.old_code
    assert "def enqueue_charge(order, queue):" in evidence.current_code
    assert evidence.subject == "Queue the charges, and drop the fax"


def test_secrets_in_old_code_are_redacted(repo):
    repo.write("src/pay.py", PAY + 'API_KEY = "9fK2mQ7xLp0ZrT4vB8nW3yH6"\n')
    path = repo.citing("pay", "Call `charge_card()`.")
    repo.commit()
    repo.remove("src/pay.py")
    old = repo.assessments()[path].evidence[0].old_code
    assert "API_KEY" in old
    assert "9fK2mQ7x" not in old


def test_a_solution_whose_code_was_reworked_is_replaced_but_not_one_reformatted(repo):
    path = repo.citing("pay", f"In `src/pay.py`:\n\n```python\n{PAY}```")
    repo.commit()
    repo.write("src/pay.py", PAY.replace("    ", "\t").replace("=0", " = 0"))
    repo.commit()
    assert repo.assessments()[path].outcome == "keep"
    repo.write("src/pay.py", "def charge_card(order, queue):\n    queue.put(order)\n")
    repo.commit()
    found = repo.assessments()[path]
    assert (found.outcome, found.evidence[0].kind) == ("replace", "reworked")


def test_a_name_in_parentheses_is_not_what_the_solution_relies_on(repo):
    path = repo.citing("pay", "Keep the totals with the order (`charge_card()` reads them).")
    repo.commit()
    repo.write("src/pay.py", "")
    repo.write(path, repo.read(path) + "\n## Related\n\n- `src/pay.py`\n")
    repo.commit()
    [action] = repo.refresh().recommended
    assert (action.outcome, action.detail) == ("update", "Fix or drop by hand what is gone: charge_card (line 23).")


def test_a_constant_is_not_taken_for_renamed_by_its_short_value_alone(repo):
    repo.write("src/limits.py", "MAX_RETRIES = 3\n\nMAX_WAIT = 5\n")
    repo.citing("limits", "Raise `MAX_RETRIES` and `MAX_WAIT`.")
    repo.commit()
    repo.write("src/limits.py", "PAGE_SIZE = 3\n\nWAIT_SECONDS = 5\n")
    repo.commit()
    assert repo.drift() == {"MAX_RETRIES": None, "MAX_WAIT": "WAIT_SECONDS"}


def test_a_lesson_that_never_cited_our_code_is_kept_however_old(repo):
    path = repo.citing("theirs", "Patch `django/db/base.py`.")
    repo.commit(date="2009-01-01T00:00:00Z")
    repo.remove("src")
    assert repo.assessments()[path].outcome == "keep"


@pytest.mark.parametrize(
    ("text", "outcome"), [("We never retry, as [this]({}) explains.\n", "replace"), ("- [Faxes]({})\n", "delete")]
)
def test_only_a_substantive_link_saves_a_lesson_from_deletion(repo, text, outcome):
    path = repo.citing("faxes", "See `legacy/fax/send.py`.")
    repo.write("docs/guide.md", text.format(path.removeprefix("docs/")))
    repo.commit()
    repo.remove("legacy")
    assert repo.assessments()[path].outcome == outcome


def test_a_lesson_whose_area_lives_is_replaced_and_not_deleted(repo):
    beside = repo.citing("pay", "See `src/pay.py`.")
    partly = repo.citing("faxes", "`send_fax()` follows `add_item()` and `cart.append_all()`.")
    repo.write("src/more.py", "def append_all(): ...\n")
    repo.commit()
    repo.git("rm", "--quiet", "src/pay.py")
    repo.remove("legacy")
    assert [repo.assessments()[path].outcome for path in (beside, partly)] == ["replace", "replace"]


def test_lessons_that_only_overlap_need_a_decision(repo):
    words = prose("same").split()
    repo.lesson("first", problem=" ".join(words))
    repo.lesson("second", problem=" ".join(reversed(words)))
    repo.citing("third", "Other.")
    repo.commit()
    [merge] = [each for each in repo.assessments().values() if each.outcome == "consolidate"]
    assert merge.confidence != "high"
    before = repo.snapshot()
    assert [each.outcome for each in repo.refresh().recommended] == ["consolidate"]
    assert repo.snapshot() == before


def test_lessons_with_one_symptom_and_half_their_words_in_common_may_be_duplicates(repo):
    for slug in ("first", "second"):
        repo.lesson(slug, problem=f"Card declined with code 51\n\n{prose('both', 45)} {prose(slug, 45)}")
    repo.citing("third", "Other.")
    merges = [each for each in repo.assessments().values() if each.outcome == "consolidate"]
    assert [(each.confidence, "third" in each.path + each.into) for each in merges] == [("low", False)]


@pytest.mark.parametrize(
    ("titles", "body", "merges"),
    [
        (["One", "Two"], "", 1),
        (["One", "Two"], "\n## Related\n\n- [The other](lesson-0.md)\n", 0),  # as `--on-duplicate create` links them
        (["Mend merge_node", "Mend split_node"], "", 0),
        (["One", "Two", "Three", "Four"], "", 0),
    ],
)
def test_lessons_that_share_only_their_subject_are_not_merged(repo, titles, body, merges):
    for number, title in enumerate(titles):
        words = f"{prose('subject', 20 + 20 * len(titles))} {prose(number, 22)}"
        repo.lesson(f"lesson-{number}", title, problem=f"Broke.\n\n{words}", body=body if number else "")
    assert [each.outcome for each in repo.assessments().values()].count("consolidate") == merges


def test_twins_are_found_among_many(repo):
    for number in range(150):
        repo.citing(f"other-{number}", prose(number, 20))
    copy, canonical = repo.twins()
    assert {path: each.into for path, each in repo.assessments().items() if each.into} == {copy: canonical}


def test_several_independent_problems_are_a_candidate_for_splitting(repo):
    apart = repo.citing("apart", "Two.", body=f"\n## Bug 1: a\n\n{prose(1, 20)}\n\n## Bug 2: b\n\n{prose(2, 20)}\n")
    one = repo.citing("one", "Two.", body=f"\n## Bug 1: a\n\n{prose(3, 20)}\n\n## Bug 2: b\n\n{prose(3, 22)}\n")
    assessments = repo.assessments()
    assert (assessments[apart].split, assessments[one].split) == (["Bug 1: a", "Bug 2: b"], [])


def test_a_guard_whose_paths_match_nothing_is_noticed_and_follows_a_move(repo):
    guard = 'guards:\n  - regex: modem\n    paths: ["{}"]\n    message: No.\n'
    moved = repo.citing("moved", "Mend it.", front=guard.format("legacy/fax/*.py"))
    lost = repo.citing("lost", "Mend it.", front=guard.format("nowhere/*.py"))
    repo.commit()
    assert repo.assessments()[moved].outcome == "keep"
    repo.move("legacy/fax", "src/fax")
    assert "nowhere/*.py matches no file" in repo.assessments()[lost].evidence[0].message
    assert [each.path for each in repo.refresh().recommended] == [lost]
    assert guard.format("src/fax/*.py") in repo.read(moved)


def test_the_scope_is_a_folder_then_a_module_or_tag_then_a_name_then_content(repo):
    ladder = {
        "folder": repo.write("docs/solutions/billing/a.md", "# A\n\nText.\n"),
        "module": repo.lesson("b", front="tags: [billing]\n"),
        "file": repo.lesson("billing-fails", "C"),
        "content": repo.lesson("d", problem="Billing broke."),
    }
    for reading, path in ladder.items():
        report = assess_lessons(repo.workspace, "Billing")
        assert (report.matched_by, [each.path for each in report.lessons]) == (reading, [path])
        (repo.root / path).unlink()


def test_no_lessons_and_no_match_point_to_capture(repo):
    assert "no lessons yet. `hardwon capture`" in assess_lessons(repo.workspace).message
    repo.lesson("one")
    for scope in ("zebra", "../..", "*", "a\0b"):
        report = assess_lessons(repo.workspace, scope)
        assert not report.lessons
        assert report.message.startswith("No lesson matches")
        assert "hardwon capture" in report.message
