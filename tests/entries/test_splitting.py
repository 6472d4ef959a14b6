import datetime

import pytest

from hardwon.documents.document import Document
from hardwon.documents.entries import entries_of
from hardwon.documents.summary import fix_of

ATLAS, SHARD = "Raise the atlas size to 4096.", "Roll over to a fresh shard."
LONG = "It only shows on the nightly run, where the queue is long enough for it to matter to anyone at all."


def entries(text, path="tasks/lessons.md"):
    return entries_of(Document(path, text))


FORMS = {
    "dated headings": f"""# Lessons

## 2026-03-01 - Glyphs go missing
**Learning:** The page overflows.
**Action:** {ATLAS}

## 2026-03-02: Writes are refused
**Learning:** The shard is sealed.
**Action:** {SHARD}
""",
    "labelled subheadings under a topic": f"""# Troubleshooting

## Contents

- [Glyphs](#glyphs)
- [Writes](#writes)

## Rendering and storage

### Glyphs go missing
#### Symptoms
Boxes.
#### Fix
{ATLAS}

### Writes are refused
#### Root cause
The shard is sealed.
#### Solution
{SHARD}

## Getting help

Ask in the channel, and attach the whole log.
""",
    "ids and summaries": f"""# Errors

## [ERR-20260301-001] render

**Status**: resolved

### Summary
Glyphs go missing

### Suggested Fix
{ATLAS}

### Metadata
- Reproducible: yes

---

## [ERR-20260302-001] write

### Summary
Writes are refused

### Suggested Fix
{SHARD}
""",
    "bullets with nested labels": f"""## Common errors

- **Glyphs go missing**
  - **Cause:** The page overflows.
  - **Solution:** {ATLAS}
- **Writes are refused**

  - **Solution:** {SHARD}
""",
    "bold paragraphs": f"""# Gotchas

**Glyphs go missing**

Fix: {ATLAS}

**Writes are refused**

Fix: {SHARD}
""",
    "labels alone": f"""**Problem:** Glyphs go missing
**Solution:** {ATLAS}

**Problem:** Writes are refused
**Solution:** {SHARD}
""",
    "label headings alone": f"""## Problem
Glyphs go missing
## Solution
{ATLAS}
## Problem
Writes are refused
## Solution
{SHARD}
""",
    "a table": f"""# Known issues

| # | Problem | Cause | Workaround |
|---|---|---|---|
| 1 | Glyphs go missing | The page overflows | {ATLAS} |
| 2 | Writes are refused | The shard is sealed | {SHARD} |
""",
    "folded": f"""# Troubleshooting

<details>
<summary><b>Glyphs go missing</b></summary>

**Fix:** {ATLAS}

</details>

<details>
<summary>Writes are refused</summary>

**Fix:** {SHARD}

</details>
""",
    "bold bullets that only name the problem": f"""# Gotchas

- **Glyphs go missing**
{ATLAS}

- **Writes are refused** — {SHARD}
""",
    "labels without a colon": f"""# Troubleshooting

## Glyphs go missing

**Symptom** (on Windows): Boxes. {LONG} {LONG}

**Cause.** The page overflows. {LONG} {LONG}

**Resolution (already committed).** {ATLAS}

## Writes are refused

**Why** — The shard is sealed.

**Solution pattern - in short**: {SHARD}
""",
    "text below bookkeeping": f"""# Known issues

## Glyphs go missing

**Status:** open

{ATLAS}

## Writes are refused

**Related issue:** #33

{SHARD}
""",
    "headings with anchors": f"""# Troubleshooting

## <a id="glyphs"></a> Glyphs go missing
**Solution:** [{ATLAS}](https://example.com/Atlas#resize(int))

## <a name="writes"></a> Writes are refused
**Solution:** {SHARD}
""",
    "headings of the first level": f"# Glyphs go missing\n\n{ATLAS}\n\n# Writes are refused\n\n{SHARD}\n",
    "both sides of a conflict": f"""# Lessons
<<<<<<< HEAD
## Glyphs go missing
{ATLAS}
=======
## Writes are refused
{SHARD}
>>>>>>> topic
""",
}


@pytest.mark.parametrize("form", FORMS)
def test_each_entry_has_its_own_title_line_and_fix(form):
    found = entries(FORMS[form])
    assert [(each.title, fix_of(each)) for each in found] == [
        ("Glyphs go missing", ATLAS),
        ("Writes are refused", SHARD),
    ]
    lines = FORMS[form].split("\n")
    assert all(lines[each.line - 1] == each.text.partition("\n")[0] or form == "a table" for each in found)


def test_bullets_under_a_topic_are_entries_and_keep_it_as_their_category():
    found = entries(f"# Gotchas\n\n## Fonts\n\n- {ATLAS} {LONG}\n- {SHARD} {LONG}\n")
    assert [(each.line, each.title, each.category) for each in found] == [(5, ATLAS, "fonts"), (6, SHARD, "fonts")]


def test_the_steps_and_details_of_one_problem_stay_together():
    text = (
        "# Troubleshooting\n\n## The build fails\n\nTry these:\n\n1. **Clear it.** Then wait.\n2. **Run it.** Again.\n"
    )
    assert [each.title for each in entries(text)] == ["The build fails"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# Lessons\n\nAdd a line here after every correction from the user.\n",
        "# Lessons\n\n## Rules\n\n_No lessons recorded yet._\n",
        "# Lessons: index\n\n- Raise the atlas size before adding a font.\n- Roll over when a shard is sealed.\n",
        "# Memory\n\n- [Shards](shards.md) - what to do about full shards\n- [Fonts](fonts.md) - the atlas\n",
        "# Errors\n\n## Status Definitions\n\n| Status | Meaning |\n|---|---|\n| `open` | Nobody has looked yet |\n",
        "This page has moved to [the-manual](https://example.com/manual/gotchas)\n",
        "# Lessons\n\n## Template\n\n**Problem:** What went wrong\n**Fix:** What to do about it\n",
        "# Lessons\n\n## YYYY-MM-DD - [Title]\n**Learning:** What you found out\n**Action:** What to do\n",
        "# Lessons\n\n<!--\n## An example\n**Action:** Delete the seal file first.\n-->\n",
        "# Lessons\n\nUse this form:\n\n```\n## Title\n**Action:** What to do next time\n```\n",
    ],
)
def test_indexes_templates_and_empty_logs_have_no_entries(text):
    assert entries(text) == []


def test_a_key_survives_new_entries_above_it_and_tells_equal_titles_apart():
    entry = "## Writes are refused\n\nRoll over to a fresh shard.\n\n"
    before = entries(entry * 2)
    after = entries(f"## Glyphs go missing\n\n{ATLAS}\n\n{entry * 2}")
    assert len({each.key for each in before}) == 2
    assert [each.key for each in before] == [each.key for each in after[1:]]
    assert after[1].location == "tasks/lessons.md:5"


def test_an_entry_has_its_own_date_and_status():
    text = FORMS["dated headings"].replace("Glyphs go", "[OBSOLETE] Glyphs go")
    assert [(each.date, each.retired) for each in entries(text)] == [
        (datetime.date(2026, 3, 1), "deprecated"),
        (datetime.date(2026, 3, 2), ""),
    ]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/postmortems/outage.md", f"# The outage\n\n## Timeline\n\n{LONG}\n\n## Resolution\n\n{SHARD}\n"),
        (".claude/memory/shards.md", f"---\nname: shards\ndescription: The outage\n---\n\n{SHARD}\n"),
        (".learnings/outage.md", f"# The outage\n\n## Problem\n\n{LONG}\n\n## Fix\n\n{SHARD}\n"),
    ],
)
def test_a_file_about_one_thing_is_one_entry(path, text):
    (entry,) = entries(text, path)
    assert (entry.key, entry.is_entry, entry.title, fix_of(entry)) == (path, True, "The outage", SHARD)


def test_a_long_entry_without_labels_is_quoted_from_its_advice():
    (entry,) = entries(f"# Lessons\n\n- **Shards fill up.** {f'{LONG} ' * 5}To fix it, roll over to a fresh shard.\n")
    assert fix_of(entry) == "To fix it, roll over to a fresh shard."


def test_advice_in_a_later_step_is_quoted_from_the_first_step():
    steps = "1. Find the shard:\n\n   ```\n   ledger ls\n   ```\n\n2. Run the rollover."
    (entry,) = entries(f"# Lessons\n\n## Shards fill up\n\n{f'{LONG} ' * 5}\n\n{steps}\n")
    assert fix_of(entry) == "1. Find the shard:\n  ledger ls\n2. Run the rollover."


def test_a_bold_bullet_is_the_title_of_the_plain_bullets_below_it():
    found = entries(f"# Gotchas\n\n- **Glyphs go missing**\n- {ATLAS}\n\n- **Writes are refused**\n- {SHARD}\n")
    assert [(each.line, fix_of(each)) for each in found] == [(3, f"- {ATLAS}"), (6, f"- {SHARD}")]


def test_an_update_stays_with_its_entry_and_corrects_it():
    update = f"### Update 2026-05-01\n\nThat was wrong. {SHARD}"
    (entry,) = entries(f"# Lessons\n\n## Writes are refused\n\n**Fix:** Delete the seal file.\n\n{update}\n")
    assert fix_of(entry) == f"Update 2026-05-01:\nThat was wrong. {SHARD}"


def test_a_bullets_title_is_its_own_first_sentence():
    found = entries(f"# Gotchas\n\n- **CRITICAL**: {ATLAS} {LONG}\n- Shards fill up\n  - {SHARD}\n")
    assert [each.title for each in found] == [f"CRITICAL: {ATLAS}", "Shards fill up"]


def test_a_no_break_space_after_a_headings_marks_hides_no_entry():
    found = entries(FORMS["dated headings"].replace("## ", "##\xa0"))
    assert [fix_of(each) for each in found] == [ATLAS, SHARD]
