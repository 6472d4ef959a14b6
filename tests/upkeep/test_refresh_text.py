"""What people wrote outlives a merge, a deletion and a stale mark."""

from unittest import mock

import pytest
import yaml

from hardwon import HardwonError
from hardwon.documents.dialects import COMPOUND
from hardwon.documents.document import Document
from hardwon.documents.lesson import Lesson
from hardwon.upkeep import apply_outcome
from hardwon.upkeep.refresh.apply.merge import merged
from tests.upkeep.aging import SUCCESSOR, prose

FAX = "docs/solutions/runtime-errors/faxes.md"


def merge(repo, kept, going):
    survivor, other = repo.lesson("kept", **kept), repo.lesson("going", **going)
    repo.commit()
    apply_outcome(repo.workspace, other, "consolidate", into=survivor)
    return repo.read(survivor)


@pytest.mark.parametrize(
    ("kept", "going"),
    [
        ("Never cache the token.", "- cache the token"),
        ("Run `rm -rf build/`.", "Run `rm -rf build/*`."),
        ("Ignore build/ in git.", "Ignore build/* in git."),
        ("```py\nfor x in y:\n    f(x)\ncommit()\n```", "```py\nfor x in y:\n    f(x)\n    commit()\n```"),
        ("```py\nf(args)\n```", "```py\nf(*args)\n```"),
        ("Wait.\n\n## What Didn't Work\n\nRaise the timeout.", "Raise the timeout."),
    ],
)
def test_a_merge_carries_over_what_only_looks_like_a_repetition(repo, kept, going):
    text = merge(repo, {"solution": kept}, {"solution": going})
    assert going in text.partition("## Solution")[2].partition("## What")[0]


def test_a_merge_does_not_repeat_what_is_only_laid_out_otherwise(repo):
    text = merge(repo, {"solution": "Wait. **Send the key**\nonce. Rest."}, {"solution": "- Send the key once"})
    assert text.count("Send the key") == 1


def test_a_merge_keeps_both_values_of_a_field(repo):
    text = merge(repo, {"front": "ticket: OPS-1\n"}, {"front": "ticket: OPS-2\n"})
    assert "\nticket: OPS-1\n" in text
    assert "\n- ticket: OPS-2\n" in text


@pytest.mark.parametrize(
    ("one", "other"),
    [("Set the timeout to 30 seconds.", "Set the timeout to 60 seconds."), ("Do retry it.", "Do not retry it.")],
)
def test_near_identical_lessons_that_disagree_wait_for_a_decision(repo, one, other):
    repo.lesson("ios", problem=prose(1), solution=one)
    repo.lesson("android", problem=prose(1), solution=other)
    repo.commit()
    [question] = [question for each in repo.assessments().values() for question in each.questions]
    assert one[:-1] in question
    assert other[:-1] in question
    assert repo.refresh().applied == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- [Faxes]({}) - the modem\n  hangs up\n- Other\n", "- Other\n"),
        ("- See also: `{}`\n- Other\n", "- Other\n"),
        ("1. **[Faxes]({}#fix)** (old)\n2. Other\n", "2. Other\n"),
        ("| a | b |\n|-|-|\n| [Faxes]({}) | The modem hangs up |\n", "| a | b |\n|-|-|\n"),
        ("- [Faxes]({}) shows why we never dial twice\n", "- Faxes shows why we never dial twice\n"),
        ("- [Faxes]({}): old. Rotate the keys on Fridays.\n", "- Faxes: old. Rotate the keys on Fridays.\n"),
        ("- [Faxes]({})\n  - My note\n", "- Faxes\n  - My note\n"),
        ("| deploy | Wait for the canary | [Faxes]({}) |\n", "| deploy | Wait for the canary | Faxes |\n"),
        ("## Related\n\n- Page us first, as [this]({}) shows\n", "## Related\n\n- Page us first, as this shows\n"),
        ("```\n- {}\n```\n", "```\n- {}\n```\n"),
    ],
)
def test_a_deletion_drops_only_the_entries_that_list_the_lesson(repo, before, after):
    repo.citing("faxes", "Dial.")
    repo.write("AGENTS.md", before.format(FAX))
    repo.commit()
    apply_outcome(repo.workspace, FAX, "delete")
    assert repo.read("AGENTS.md") == after.format(FAX)


@pytest.mark.parametrize("line", ["- [Faxes]({}) shows why we never dial twice", "| a | Never dial twice: see {} |"])
def test_a_sentence_in_a_list_or_a_table_leans_on_the_lesson(repo, line):
    repo.citing("faxes", "See `legacy/fax/send.py`.")
    repo.write("AGENTS.md", line.format(FAX))
    repo.commit()
    repo.remove("legacy")
    assert repo.assessments()[FAX].outcome == "replace"


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("name", ["faxes", "Faxes.md", FAX, f"./{FAX}"])
def test_a_deletion_given_twice_takes_nothing_else(repo, name, committed):
    repo.citing("faxes", "Dial.")
    repo.citing("faxes-on-sunday", "Rest.")
    repo.write("CONCEPTS.md", "## Fax\nA page sent by wire.\n")
    repo.commit()
    assert [each.path for each in apply_outcome(repo.workspace, name, "delete").applied] == [FAX]
    if committed:
        repo.commit()
    after = repo.snapshot()
    assert apply_outcome(repo.workspace, name, "delete").applied == []
    assert (repo.snapshot(), repo.notes) == (after, [f"{FAX} has gone already"])


def test_part_of_a_name_is_not_enough_to_delete_by(repo):
    repo.citing("faxes", "Dial.")
    repo.commit()
    with pytest.raises(HardwonError, match=f"whole name or its path: {FAX}"):
        apply_outcome(repo.workspace, "fax", "delete")


def test_a_keep_gives_back_the_status_that_a_stale_mark_replaced(repo):
    path = repo.citing("pay", "Call `charge_card()`.", front="status: resolved  # by us\n")
    text = repo.read(path)
    repo.commit()
    repo.remove("src/pay.py")
    repo.refresh()
    assert "\nstatus: stale" in repo.read(path)
    apply_outcome(repo.workspace, path, "keep")
    assert repo.read(path) == text


def test_a_successor_without_the_old_guards_is_noted(repo):
    path = repo.citing("pay", "Wait.", front="guards:\n  - regex: modem\n    message: No.\n")
    repo.commit()
    apply_outcome(repo.workspace, path, "replace", successor=SUCCESSOR)
    assert any("its successor has none" in note for note in repo.notes)


@pytest.mark.parametrize(
    ("kept", "going"),
    [
        ("Take a backup.", "1. Stop the workers.\n2. Take a backup.\n3. Drop the table."),
        ("1. Stop.\n2. Migrate.", "1. Migrate.\n2. Stop."),
        ("Wait.\n\n```sh\nmake\n```", "1. Stop.\n\n```sh\nmake\n```\n\n2. Wait."),
        ("### Step 1\n\nStop.", "### Step 1\n\nStop.\n\n### Step 2\n\nMigrate."),
        ("### Never\n\n```sh\nrestart -f\n```", "### Required on Windows\n\n```sh\nrestart -f\n```"),
        ("Wait.", "### Still to do"),
        ("Wait.", "#412 has the logs."),
        ("Wait.", "<!-- Ask ops:\n\nWait.\n\nThen go. -->"),
        ("Wait.", "```sh\n# as root\n```"),
    ],
)
def test_a_merge_keeps_procedures_subsections_and_comments_whole_and_adds_them_once(repo, kept, going):
    original = Lesson(Document("going.md", repo.read(repo.lesson("going", solution=going))))
    text = merge(repo, {"solution": kept}, {"solution": going})
    assert going in text
    assert merged(Lesson(Document("kept.md", text)), original, COMPOUND) == text


def test_a_merge_keeps_the_types_and_comments_of_fields(repo):
    going = 'retries: 0  # by law\napproved: false\nzip: "01"\nruby: 3.10\n'
    going += '# Ask ops\nports: [8080, "9"]\nby: "b" # rota\n'
    text = merge(repo, {"front": "ports: [80]\nby: a\n"}, {"front": going + 'note: "PR #4"\n'})
    front = text.split("---\n")[1]
    read = yaml.safe_load(front)
    assert [read[key] for key in ("retries", "approved", "zip", "ports")] == [0, False, "01", [80, 8080, "9"]]
    assert all(each in front for each in ("ruby: 3.10\n", "# by law\n", "# Ask ops\n", '# by: "b" # rota\n'))
    assert front.count("#4") == 1


def test_a_merge_parses_the_lesson_no_more_often_for_having_many_sections():
    def parses(count):
        one, other = (
            "".join(f"## {side} {n}\n\nA.\n\n## Both {n}\n\n{side}.\n\n" for n in range(count)) for side in "XY"
        )
        lessons = [Lesson(Document("a.md", f"# Title\n\n{text}")) for text in (one, other)]
        with mock.patch.object(Document, "__init__", autospec=True, side_effect=Document.__init__) as parse:
            assert merged(*lessons, COMPOUND).count("\nY.\n") == count
        return parse.call_count

    assert parses(50) == parses(2)
