"""Relevance, what recurs, and the drafts and proposals that come of it."""

import json

import pytest

from hardwon.capture import Options, capture_draft
from hardwon.mining.collect.collection import collect_learnings, draft_from_item
from hardwon.mining.collect.skill_proposals import propose_edits
from hardwon.mining.model.settings import load_model
from hardwon.workspace.errors import HardwonError
from tests.mining.chat_server import keys_asked, refusal
from tests.mining.notes import HANDOFF, handoff, skill
from tests.project import Project

STUB = "A check that only sees what its own stub returned proves nothing"
STAGING = "The staging server is called test2 and is rebooted nightly"


def relevance(project, **options):
    workspace = project.workspace
    return list(collect_learnings(workspace, model=load_model(workspace), **options).relevance.values())


def propose(project, target="general", **options):
    workspace = project.workspace
    found = collect_learnings(workspace, target=target, labels=options.pop("labels", None))
    return propose_edits(workspace, found, model=load_model(workspace), **options)


def all_of(*names):
    return lambda request: dict.fromkeys(keys_asked(request), names)


def test_embeddings_judge_by_meaning_and_not_by_keywords(project, embeddings):
    expected = {
        STUB: "test-audit",
        f"{STUB}.": "test-audit",
        "Everything stayed green although the feature had been ripped out": "test-audit",
        "An empty except block hid the outage for a week": "code-review",
        "Forcing the value to another shape silenced the compiler and crashed later": "code-review",
        "Whatever a visitor types into the search box ends up inside the SQL string": "code-review",
        "The reset link keeps working forever, even after it was used": "code-review",
        STAGING: "general",
        "Helpers spawned in the background cannot ask questions": "general",
    }
    handoff(project, 1, *expected)
    assert relevance(project) == [([name], "embeddings") for name in expected.values()]


def test_the_repositorys_skills_join_by_their_descriptions(project, embeddings):
    skill(project, "migrate", "Change the database schema safely, with migrations that can be rolled back.")
    skill(project, "translate", "Translate the user interface into other languages.")
    handoff(
        project,
        1,
        "Dropping a column from a live table locked Postgres",
        "Buttons overflow in the German localization",
        STUB,
    )
    assert [set(each.skills) - {"general"} for each in relevance(project)] == [
        {"migrate"},
        {"translate"},
        {"test-audit"},
    ]


def test_with_no_judge_everything_is_general_with_a_note(project):
    handoff(project, 1, STUB)
    assert relevance(project) == [(["general"], "none")]
    assert "1 item fell back to general" in project.notes[-1]


def test_the_agent_judges_first_and_the_model_the_rest_only_once(project, server):
    handoff(project, 1, STUB, STAGING)
    server.replies = [all_of("code-review")]
    for _ in range(2):
        assert relevance(project, labels={"L001": "test-audit"}) == [
            (["test-audit"], "agent"),
            (["code-review"], "model"),
        ]
    (prompt,) = server.prompts
    assert STAGING in prompt
    assert STUB not in prompt


@pytest.mark.parametrize("failure", [refusal(429, "Slow down"), all_of("no-such-skill")], ids=["limit", "malformed"])
def test_embeddings_take_over_from_a_model_that_fails_and_its_answers_are_kept(project, server, embeddings, failure):
    handoff(project, 1, *(f"Note {number}" for number in range(25)), STUB)
    server.replies = [all_of("general"), failure]
    assert relevance(project) == [(["general"], "model")] * 25 + [(["test-audit"], "embeddings")]
    assert any("the model tiny" in note for note in project.notes)
    server.replies = [all_of("general")]
    assert {each.judged_by for each in relevance(project)} == {"model"}
    assert keys_asked(server.requests[-1]) == ["item1"]


def test_a_model_that_names_every_skill_for_every_item_has_judged_nothing(project, server):
    handoff(project, 1, STUB, STAGING, "Prefer short branches")
    server.replies = [all_of("test-audit", "code-review", "general")]
    assert relevance(project) == [(["general"], "none")] * 3
    assert any("every skill for every item" in note for note in project.notes)


def test_an_agent_hands_back_the_json_with_its_labels_edited(project):
    handoff(project, 1, STUB, STAGING)
    found = project.json("collect")
    found["items"][0]["skill_relevance"] = ["Test Audit", "code-review"]
    fenced = f"```json\n{json.dumps(found)}\n```\n"
    said = project.run("collect", "--labels", "-", "--target", "test-audit", stdin=fenced).stdout
    assert "judged by the agent" in said
    assert STUB in said
    assert STAGING not in said


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"L001": ["tests-audit"]}, "Did you mean test-audit"),
        ({"L009": []}, "no item is called"),
        ("x", "not a mapping"),
    ],
)
def test_wrong_labels_are_refused(project, labels, message):
    handoff(project, 1, STUB)
    with pytest.raises(HardwonError, match=message):
        relevance(project, labels=labels)


def test_what_is_said_in_other_words_is_grouped_and_comes_first(project, embeddings):
    handoff(project, 1, STAGING, "Windows line endings break bash scripts")
    handoff(
        project, 2, "Shell scripts fail when saved with CRLF line endings", "Bash scripts need set -e to stop early"
    )
    handoff(project, 3, "A bash script with CRLF line endings will not run", STUB)
    found = collect_learnings(project.workspace)
    assert [(group.ids, group.times) for group in found.recurring] == [(["L002", "L003", "L005"], 3)]
    assert found.groups[0].lead.id == "L005"


def test_a_label_for_a_groups_lead_stands_for_its_unlabelled_members(project):
    for number in (1, 2, 3):
        handoff(project, number, "Warm the cache ahead of a release")
    labels = {"L001": ["code-review"], "L003": ["test-audit"]}
    assert [each.skills for each in relevance(project, labels=labels)] == [["code-review"], *[["test-audit"]] * 2]


def test_a_copied_blocker_ranks_below_what_was_learned_twice_and_one_source_counts_once(project):
    for number in (1, 2, 3):
        learned = "- Warm the cache ahead of a release\n" * 2 if number < 3 else "None"
        text = f"## Blockers / Issues\n\n- Waiting for the bank's credentials\n\n## Learnings\n\n{learned}"
        project.write(f"sessions/session_{number}_a.md", text)
    assert [(group.lead.section, group.times) for group in collect_learnings(project.workspace).groups] == [
        ("Learnings", 2),
        ("Blockers / Issues", 3),
    ]


def test_every_item_makes_a_draft_that_capture_takes_and_none_invents_a_cause(project):
    project.write("sessions/session_9_a.md", HANDOFF)
    project.write("shop/pricing.py", "")
    workspace = project.workspace
    found = collect_learnings(workspace)
    drafts = {item.id: draft_from_item(workspace, found, item.id) for item in found.items}
    assert {name: draft["cause"] for name, draft in drafts.items() if "cause" in draft} == {"L003": "Floats drift."}
    assert (drafts["L004"]["title"], drafts["L004"]["files"]) == ("Rounding twice is a bug", ["shop/pricing.py"])
    for draft in drafts.values():
        outcome = capture_draft(workspace, draft | {"module": "shop", "severity": "low"}, Options(dry_run=True))
        assert outcome.action == "created", outcome.reason


def test_a_draft_can_be_piped_to_capture(project):
    handoff(project, 1, STUB)
    draft = project.run("collect", "--draft", "L001").stdout
    path = project.json("capture", "-", "--module", "tests", "--severity", "low", stdin=draft)["path"]
    assert STUB in project.read(path)
    assert "sessions/session_1_notes.md" in project.read(path)


def test_proposals_are_for_what_is_relevant_and_change_nothing_until_approved(project):
    path = skill(project, "test-audit", "Audit tests.", "## Pitfalls\n\n- Slow suites.\n\n## Steps\n\n1. Read.\n")
    before = project.read(path)
    for number in (1, 2, 3):
        handoff(project, number, STUB, STAGING)
    labels = {name: ["test-audit"] for name in ("L001", "L003", "L005")}
    args = ("collect", "--target", "test-audit", "--propose", "--labels", "-")
    (made,) = project.json(*args, stdin=json.dumps(labels))["proposals"]
    assert (made["target"], made["section"], made["text"]) == (path, "Pitfalls", f"- {STUB}")
    assert (made["priority"], made["source_ids"]) == ("high", list(labels))
    assert made["validation"] in project.read(made["path"])
    assert project.read(path) == before

    filed = project.snapshot()
    assert propose(project, "test-audit", labels=labels).waiting == 1
    assert project.snapshot() == filed
    project.run("proposals", "approve", made["id"], "--yes")
    assert project.read(path) == before.replace("- Slow suites.\n", f"- Slow suites.\n- {STUB}\n")
    again = propose(project, "test-audit", labels=labels)
    assert (again.proposals, again.covered) == ([], 1)


def test_proposals_for_one_skill_can_all_be_approved(project):
    project.write("AGENTS.md", "# Rules\n")
    handoff(project, 1, STUB, STAGING)
    for made in propose(project).proposals:
        project.run("proposals", "approve", made.id, "--yes")
    assert STUB in project.read("AGENTS.md")
    assert STAGING in project.read("AGENTS.md")


def test_a_dry_run_files_nothing_and_the_limit_keeps_what_recurs(project):
    handoff(project, 1, STAGING, STUB)
    handoff(project, 2, STAGING, "Prefer short branches")
    before = project.snapshot()
    done = propose(project, limit=1, dry_run=True)
    assert ([each.priority for each in done.proposals], done.left) == (["medium"], 2)
    assert f"+- {STAGING}" in done.proposals[0].diff
    assert project.snapshot() == before


def test_the_model_words_an_addition_and_the_items_words_serve_when_it_fails(project, server):
    project.write("AGENTS.md", "# Rules\n\n## Testing\n\n- Run them.\n")
    handoff(project, 1, STUB)
    server.replies = [{"covered": False, "section": "## Testing", "text": "- Assert on results.", "validation": "Try."}]
    (made,) = propose(project, dry_run=True).proposals
    assert (made.section, made.text, made.validation) == ("Testing", "- Assert on results.", "Try.")
    server.replies = [refusal(429, "Slow down")]
    assert [each.text for each in propose(project).proposals] == [f"- {STUB}"]
    assert any("rate-limited" in note for note in project.notes)


def test_an_agents_personal_skills_are_never_a_target(isolated):
    home = Project.create(isolated)
    skill(home, "deploy", "Ship it.")
    handoff(home, 1, STAGING)
    with pytest.raises(HardwonError, match="personal files"):
        propose(home, "deploy", labels={"L001": "deploy"})
