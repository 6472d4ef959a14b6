import pytest

from hardwon.documents import Document, Lesson, parse_draft
from hardwon.documents.remedy import CONFLICTED, DESTRUCTIVE, fix_of

FIX = "Roll over to a fresh shard."
LONG_CODE = "```python\n" + "".join(f"step_{number}()\n" for number in range(12)) + "```"


def lesson(solution=FIX, *, top="", after="", front="", title="Sealed shard"):
    head = f"---\ndate: 2026-03-01\n{front}\n---\n\n# {title}\n\n{top}\n\n"
    text = f"{head}## Problem\n\nWrites fail.\n\n## Solution\n\n{solution}\n\n{after}\n"
    return Lesson(Document("docs/solutions/db/old.md", text))


@pytest.mark.parametrize(
    "solution",
    [
        f"<!-- Delete the seal file. -->\n\n{FIX}",
        f"<!--\n\n## Fix\n\nDelete the seal file.\n\n-->\n\n{FIX}",
        f"The fix has two parts:\n\n{FIX}",
        f"**File:** `src/ledger.py`\n\n{FIX}",
        f"### Root cause analysis\n\nThe shard is full.\n\n### Working solution\n\n{FIX}",
        f"**Before:**\n\n```python\ndelete(seal)\n```\n\n**After:**\n\n{FIX}",
        f"{FIX}\n\n<<<<<<< HEAD\nRaise the limit.\n=======\nUse asyncio.\n>>>>>>> topic",
    ],
)
def test_what_is_not_the_remedy_is_left_out(solution):
    assert fix_of(lesson(solution)) == FIX


def test_neither_side_of_a_conflict_is_the_fix():
    assert fix_of(lesson("<<<<<<< HEAD\nRaise the limit.\n=======\nUse asyncio.\n>>>>>>> topic")) == CONFLICTED


def test_of_wrong_and_right_code_only_the_right_is_given():
    assert fix_of(lesson("```python\n# Wrong\ndelete(seal)\n# Right\nroll_over()\n```")) == "  # Right\n  roll_over()"


def test_code_that_does_not_fit_is_left_out_unless_the_prose_needs_it():
    said = "Open the next shard before the last one is sealed, so that no write is refused"
    assert fix_of(lesson(f"{said}:\n\n{LONG_CODE}")) == f"{said}. …"
    assert fix_of(lesson(f"Do this:\n\n{LONG_CODE}")).startswith("Do this:\n  step_0()")


def test_a_link_keeps_its_label_and_a_nested_item_its_indent():
    solution = "- Open a shard in [`ledger.py`](../ledger.py):\n    - one for each day\n- Keep `[a](b)` as it is"
    assert fix_of(lesson(solution)) == "- Open a shard in `ledger.py`:\n  - one for each day\n- Keep `[a](b)` as it is"


def test_a_solution_that_opens_with_the_faulty_code_is_quoted_from_its_advice():
    solution = "It is likely that you have this:\n\n```\nshard = 1\n```\n\nChange it to the newest shard."
    assert fix_of(lesson(solution)) == "Change it to the newest shard."


def test_a_tag_in_a_code_span_is_text():
    assert fix_of(lesson("Write `<br>` for a line break.<br>")) == "Write `<br>` for a line break."


def test_the_steps_of_a_list_with_gaps_are_given_as_far_as_they_fit():
    first = f"1. {FIX * 6}"
    assert fix_of(lesson(f"{first}\n\n2. Seal the last.")) == f"{first}\n2. Seal the last."


@pytest.mark.parametrize("opening", ["**Benefits:**", "The ledger's test now:", "In the ledger and its tests:"])
def test_headed_steps_follow_their_introduction_and_have_no_half_sentence(opening):
    steps = ["Open a new shard for each day", "Seal the last shard after midnight"]
    solution = "Shards are cheap.\n\n" + "".join(f"### {step}\n\n{opening}\n- Many\n\n" for step in steps)
    assert fix_of(lesson(solution)).split("\n") == ["Shards are cheap.", *steps]


def test_long_prose_is_cut_at_a_sentence():
    assert fix_of(lesson(f"{FIX} " * 40)).endswith(f"{FIX} …")


def test_headed_steps_are_all_named():
    steps = (
        f"### 1. Open a shard\n\nAsk the ledger for one.\n\n{LONG_CODE}\n\n### 2. Seal the last\n\nNobody writes to it."
    )
    assert fix_of(lesson(steps)) == "1. Open a shard: Ask the ledger for one.\n2. Seal the last: Nobody writes to it."


@pytest.mark.parametrize(
    "where",
    [
        {"top": f"> **Update (2026-05-01):** That lost data, so do not. {FIX}"},
        {"top": f"> **⚠️ Correction (2026-05-01):** The seal is not the cause. {FIX}"},
        {"top": f"> **SUPERSEDED IN PART, 2026-05-01.** {FIX}"},
        {"after": f"> **Superseded by #70 (2026-05-01):** {FIX}"},
        {"after": f"## Resolution superseded — the seal was innocent\n\n{FIX}"},
        {"after": f"## Update\n\nDeleting it is no longer safe. {FIX}"},
        {"after": f"## 2026-06-01 Correction\n\nBoth were wrong. {FIX}\n\n## Update 2026-05-01\n\nRename it instead."},
    ],
)
def test_the_latest_update_that_takes_the_fix_back_is_given_instead(where):
    fix = fix_of(lesson("Delete the seal file.", **where))
    assert FIX in fix
    assert "seal file" not in fix


@pytest.mark.parametrize(
    "after",
    [
        "## Update\n\nIt held in production.",
        "## Update the schema\n\nUse text instead.",
        "## Addendum: the fonts\n\nWe also removed the second atlas.",
        f"## Update\n\n{'It held in production. ' * 30}The alert's name was wrong.",
    ],
)
def test_any_other_update_leaves_the_fix(after):
    assert fix_of(lesson(after=after)) == FIX


@pytest.mark.parametrize(
    "command",
    [
        "git show abc123:app.py > app.py",
        "git reset --hard HEAD~1",
        "git checkout -- .",
        "rm -rf data",
        "rm app.db",
        "git clean -fd",
    ],
)
def test_a_command_that_discards_work_is_never_quoted(command):
    solution = f"Put it back:\n\n```sh\n{command}\n```"
    assert fix_of(lesson(solution)).endswith(DESTRUCTIVE)
    assert command not in fix_of(lesson(solution))
    assert fix_of(lesson(solution, after=f"## Prevention\n\n{FIX}")) == f"{FIX}\n{DESTRUCTIVE}"


@pytest.mark.parametrize(
    "solution",
    ["Run `rm -rf node_modules`.", "Never run `git reset --hard` here.", "Run `git push --force-with-lease`."],
)
def test_a_harmless_command_or_a_warning_is_quoted(solution):
    assert fix_of(lesson(solution)) == solution


@pytest.mark.parametrize(
    ("written", "status", "successor"),
    [
        ({"front": "superseded_by: new-way"}, "superseded", "new-way"),
        ({"front": 'replaced-by: "[[new-way]]"'}, "superseded", "new-way"),
        ({"front": "status: Superseded by new-way.md"}, "superseded", "new-way.md"),
        ({"front": "deprecated: true"}, "deprecated", ""),
        ({"top": "**Status**: Superseded by ADR-0007"}, "superseded", "ADR-0007"),
        ({"top": "**Date:** 2026-03-01\n**Status:** ⚠️ Obsolete"}, "deprecated", ""),
        ({"top": "> **Superseded** by [the new way](../new.md)."}, "superseded", "docs/solutions/new.md"),
        ({"top": "> [!WARNING]\n> This lesson has been replaced by\n> `new-way.md`."}, "superseded", "new-way.md"),
        ({"top": "> **Superseded:** The ledger has no shards now."}, "superseded", ""),
        ({"top": "**Deprecated**: The ledger has no shards now."}, "deprecated", ""),
        ({"top": "> **SUPERSEDED IN PART, 2026-05-01.** Shards are larger."}, "", ""),
        ({"top": "**Stale shards** are the usual cause."}, "", ""),
        ({"top": "## Status\n\nDeprecated"}, "deprecated", ""),
        ({"title": "[OUTDATED] Sealed shard"}, "stale", ""),
        ({"title": "Deprecated flag breaks the build"}, "", ""),
        ({"top": "Deprecated: strlen() was passed null"}, "", ""),
        ({"top": "Stale shards are the usual cause."}, "", ""),
        ({"top": "<!-- Status: superseded -->"}, "", ""),
        ({"top": "```\nstatus: archived\n```"}, "", ""),
    ],
)
def test_a_status_and_a_successor_are_read_however_they_are_written(written, status, successor):
    read = lesson(**written)
    assert (read.retired, read.superseded_by) == (status, successor)


def test_the_successor_may_say_so_in_its_body():
    assert lesson(top="**Supersedes:** [the first try](first.md)").supersedes == ["docs/solutions/db/first.md"]
    assert lesson(top="**Supersedes (partially):** [the first try](first.md)").supersedes == []


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("module: cron  # the area of the code", "cron"),
        ("module: cron # the area", "cron"),
        ("title: Cron skips an hour   # one line", "Cron skips an hour"),
        ("solution: Use UTC.  # what fixed it", "Use UTC."),
        ("title: Cron skips an hour since #12", "Cron skips an hour since #12"),
        ("solution: Start the line with # to skip it", "Start the line with # to skip it"),
    ],
)
def test_a_comment_in_a_draft_is_no_part_of_the_value(line, value):
    assert list(parse_draft(f"{line}\n", "draft.yaml").values()) == [value]


def test_a_diff_is_quoted_by_its_changed_lines():
    diff = "--- a/shard.sql\n+++ b/shard.sql\n@@ -7,3 +7,3 @@ roll\n BEGIN;\n--- reuse it\n+ROLL OVER;\n COMMIT;"
    quoted = fix_of(lesson(f"Changed `shard.sql`:\n\n```diff\n{diff}\n```"))
    assert quoted == "Changed `shard.sql`:\n  --- reuse it\n  +ROLL OVER;"
