"""What each tool does, and what its annotations promise."""

import json

import pytest

from hardwon.agents.mcp import sizes
from hardwon.agents.mcp.tools import TOOLS
from tests.agents.mcp_client import DRAFT, in_process

SKILL = ".claude/skills/deploy/SKILL.md"
HUNG = "docs/solutions/runtime-errors/rates-hang-without-a-timeout.md"
MOVED = "docs/solutions/runtime-errors/ledger-is-a-cent-short.md"
GUARD = {"regex": r"get\(url\)", "paths": ["**/*.py"], "message": "Pass a timeout."}
LEARNED = "Always drain the queue before a deploy, or jobs in flight are lost."
DEFINITION = "Stock set aside for a basket until it is paid for."
WORK = {
    "brief": {"paths": ["app"]},
    "feedback": {"lesson": "banner-overlaps-menu", "verdict": "useful"},
    "recall": {"text": "rates hang"},
    "show": {"name": HUNG},
    "capture": {"draft": DRAFT},
    "check": {"drift": True},
    "edit_concept": {"action": "add", "term": "Waybill", "text": "The paper that travels with a parcel."},
    "catalog": {"path": "docs/returns.md"},
    "prefill": {"item": "L001"},
    "propose": {"target": "deploy", "labels": {"L001": ["deploy"], "L002": ["deploy"]}},
}


@pytest.fixture
def shop(project):
    """A repository in which every tool has something to do."""
    project.write("app/rates.py", "import requests\n\n\ndef rates(url):\n    return requests.get(url)\n")
    project.write("app/ledger.py", "def round_ledger(total):\n    return round(total, 2)\n")
    project.write("app/sync.py", "def sync_stock(rows):\n    return rows[0]\n")
    project.write(SKILL, "---\nname: deploy\ndescription: Deploy the shop.\n---\n\n# Deploy\n\nPush the button.\n")
    project.commit("Open", date="2025-01-01T12:00:00")
    project.write("app/rates.py", project.read("app/rates.py").replace("(url)\n", "(url, timeout=5)\n"))
    project.fix = project.commit("fix: rates hang without a timeout", date="2025-03-01T12:00:00")
    solution = f"Pass a timeout to `requests.get` in `app/rates.py`, as commit {project.fix[:10]} did."
    project.lesson("rates-hang-without-a-timeout", problem="Fetching rates hangs.", solution=solution)
    project.lesson("ledger-is-a-cent-short", problem="Sums are off.", solution="Round once, in `app/ledger.py`.")
    project.lesson("banner-overlaps-menu", problem="Unreadable header.", front="related_pr: PR #685\n")
    project.write("CONCEPTS.md", f"# Concepts\n\n## Stock\n\n### Hold\n\n{DEFINITION}\n\n*Avoid:* Reservation\n")
    project.write("docs/refunds.md", "# Refunds\n\nHow refunds are paid.\n")
    project.write(
        ".hardwon/docs-index.yml",
        "schema_version: 1\nsource_of_truth_dir: docs\nentries:\n  - concept: refunds\n    file: docs/refunds.md\n"
        "    read_when: paying refunds\n    confidence: ai_categorized\n    last_verified: 2020-01-01\n",
    )
    project.write("docs/returns.md", "# Returns\n\nHow parcels come back.\n")
    for number in (1, 2, 3):
        project.write(f"sessions/session_{number}_work.md", f"# Work\n\n## Learnings\n\n- {LEARNED}\n")
    project.commit("Write things down", date="2025-03-14T12:00:00")
    project.git("mv", "app/ledger.py", "app/books.py")
    project.commit("Rename the ledger", date="2025-04-01T12:00:00")
    project.write("app/sync.py", "def sync_stock(rows):\n    if not rows:\n        return None\n    return rows[0]\n")
    project.commit("fix: stock sync crashes on an empty feed\n\nIt raised IndexError because rows was empty.")
    return project


@pytest.fixture
def agent(shop):
    with in_process(shop) as connection:
        yield connection


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
def test_annotations_and_dry_runs_are_honest(shop, agent, tool):
    hints, arguments = agent.tools()[tool.name].annotations, WORK.get(tool.name, {})
    before, head = shop.snapshot(), shop.git("rev-parse", "HEAD")
    if "dry_run" in tool.arguments:
        agent.call(tool.name, **arguments, dry_run=True)
        assert shop.snapshot() == before
    agent.call(tool.name, **arguments)
    after = shop.snapshot()
    has_feedback = bool(agent.call("feedback")["feedback"])  # which is kept outside the repository
    assert (after == before and not has_feedback) == hints.read_only_hint
    assert hints.destructive_hint or before.items() <= after.items()
    assert shop.git("rev-parse", "HEAD") == head
    if hints.idempotent_hint:
        agent.call(tool.name, **arguments)
        assert shop.snapshot() == after


def test_no_tool_approves_confirms_accepts_or_edits_a_skill(shop, agent):
    shop.write(SKILL, shop.read(SKILL) + f"\nSee [the lesson](../../../{MOVED}).\n")
    shop.commit()
    skill, catalog = shop.read(SKILL), shop.read(".hardwon/docs-index.yml")
    advice = {"title": "Deploy on weekdays", "solution": "Deploy only from Monday to Thursday."}
    proposal = agent.call("capture", draft=advice | {"route": "skill", "target": "deploy"}, force=True)["path"]
    accepted = {"route": "decision", "fields": {"status": "Accepted"}, "sections": {"Status": "Accepted"}}
    decision = agent.call("capture", draft=advice | accepted, force=True)["path"]
    shop.commit()
    waiting = shop.read(proposal)

    for tool in TOOLS:
        agent.call(tool.name, **WORK.get(tool.name, {}))
    for path in (SKILL, proposal, decision):
        agent.attempt("capture", draft=DRAFT, into=path, on_duplicate="overwrite", force=True)
        agent.attempt("apply_refresh", scope=path, outcome="delete")
        agent.attempt("repair", paths=[path])
    agent.call("catalog", path="docs/refunds.md", read_when="always")
    agent.call("catalog")
    shop.commit()
    agent.call("apply_refresh", scope=MOVED, outcome="consolidate", into=HUNG)

    assert (shop.read(SKILL), shop.read(proposal)) == (skill, waiting)
    assert "## Status\n\nProposed" in shop.read(decision)
    assert catalog.partition("entries:")[2] in shop.read(".hardwon/docs-index.yml")
    assert "user_confirmed" not in shop.read(".hardwon/docs-index.yml")


WRONG_CALLS = [
    ("approve", {}, "The tools are recall, show"),
    ("capture", {"draft": DRAFT, "dryrun": True}, "Did you mean dry_run?"),
    ("capture", {}, "draft: Field required"),
    ("capture", {"draft": {"titel": "x"}}, "titel is not a key of a draft. Did you mean title"),
    ("capture", {"draft": DRAFT, "on_duplicate": "merge"}, "'append', 'overwrite', 'skip' or 'create'"),
    ("capture", {"draft": DRAFT, "into": HUNG, "on_duplicate": "skip"}, "`into` names a lesson"),
    ("recall", {}, "exactly one of text, file, diff"),
    ("recall", {"text": "x", "limit": 0}, "limit: Input should be greater than or equal to 1"),
    ("recall", {"diff": "--output=x"}, "not a commit"),
    ("recall", {"file": "../other.py"}, "outside the repository"),
    ("check", {"paths": ["nowhere.md"]}, "nowhere.md"),
    ("guard", {"against": "HEAD"}, "against cannot be used without prove"),
    ("guard", {"diff": "--output=x"}, "not a commit"),
    ("apply_refresh", {"into": HUNG}, "into cannot be used without outcome"),
    ("apply_refresh", {"outcome": "delete"}, "Name it in scope"),
    ("apply_refresh", {"scope": MOVED, "outcome": "replace"}, "`successor`"),
    ("edit_concept", {"action": "merge", "term": "Hold"}, "merge needs into"),
    ("edit_concept", {"action": "remove", "term": "Hold", "avoid": ["Reservation"]}, "avoid cannot be used"),
    ("catalog", {"path": "docs", "tags": ["x"]}, "tags cannot be used with a folder"),
    ("candidates", {"since": "lately"}, "7d"),
    ("collect", {"target": "deplyo"}, "Did you mean deploy?"),
    ("prefill", {"commits": ["--output=x"]}, "--output=x"),
    ("propose", {}, "exactly one of target, guards_for"),
    ("proposals", {"id": "nothing"}, "no proposal is called"),
]


def test_a_wrong_call_says_how_to_correct_it_and_changes_nothing(shop, agent):
    before = shop.snapshot()
    for tool, arguments, hint in WRONG_CALLS:
        assert hint in agent.error(tool, **arguments)
    assert shop.snapshot() == before


def test_nothing_outside_the_repository_is_read(shop, agent, tmp_path):
    (outside := tmp_path / "outside.md").write_text("# Private\n\n## Learnings\n\n- The vault code is in the attic.\n")
    (shop.root / "link.md").symlink_to(outside)
    for path in (str(outside), "../outside.md", "link.md"):
        for tool, arguments in {
            "show": {"name": path},
            "collect": {"sources": [path]},
            "catalog": {"path": path},
        }.items():
            assert "attic" not in agent.error(tool, **arguments)


def test_a_duplicate_is_offered_and_then_appended(shop, agent):
    assert "severity" in agent.call("capture", draft={"title": "Only a title"})["reason"]
    path = agent.call("capture", draft=json.dumps(DRAFT), commit=True)["path"]  # some hosts send an object as text
    assert shop.git("show", "--format=", "--name-only") == path
    again = DRAFT | {
        "symptoms": ["The queue grows"],
        "solution": DRAFT["solution"] + " Use API_KEY=hunter2hunter2hunter2",
    }
    offered = agent.call("capture", draft=again)
    assert (offered["action"], offered["path"]) == ("duplicate", path)
    assert agent.call("capture", draft=again, on_duplicate="append")["redacted"]
    assert "The queue grows" in shop.read(path)
    assert "hunter2" not in shop.read(path)


def test_drift_is_warned_of_reviewed_and_mended(shop, agent):
    assert "app/books.py" in agent.call("recall", text="ledger a cent short")["hits"][0]["warnings"][0]
    assert "app/books.py" in agent.call("show", name=MOVED)["warnings"][0]
    report = agent.call("refresh")
    assert (report["lessons"][0]["path"], report["by_outcome"]) == (MOVED, {"update": 1, "keep": 2})
    assert agent.call("apply_refresh", scope=MOVED, outcome="update", commit=True)["commits"]
    assert agent.call("recall", file="app/books.py")["hits"][0]["warnings"] == []
    [replaced] = agent.call("apply_refresh", scope=HUNG, outcome="replace", successor=DRAFT)["applied"]
    assert DRAFT["title"] in shop.read(replaced["into"])
    assert HUNG not in shop.snapshot()
    assert "No lesson matches" in agent.call("apply_refresh", scope="zeppelins")["notes"][0]


def test_check_puts_errors_first_and_repair_mends_them(shop, agent):
    shop.write("docs/solutions/a-bare-note.md", "# A bare note\n\nIt has no frontmatter.\n")
    [error] = agent.call("check", limit=1)["findings"]
    assert (error["severity"], error["fixable"]) == ("error", True)
    assert error in shop.json("check", code=1)["findings"]
    repaired = agent.call("repair")
    assert repaired["fixed"] == [error["path"]]
    assert repaired["left"] == agent.call("check")["by_code"] != {}


def test_a_guard_is_proposed_proved_and_enforced(shop, agent):
    [proposed] = agent.call("propose", guards_for=HUNG)["proposals"]
    assert "+guards:" in agent.call("proposals", id=proposed["id"])["proposals"][0]["diff"]
    path = agent.call("capture", draft=DRAFT | {"guards": [GUARD]}, on_duplicate="create")["path"]
    assert agent.call("guard", prove=path, against=shop.fix)["proofs"][0]["verdict"] == "proved"
    assert agent.call("guard", prove=path, against="HEAD")["by_code"] == {"guard-cannot-fail": 1}
    shop.write("app/new.py", "requests.get(url)\n")
    [finding] = agent.call("guard", diff="HEAD")["findings"]
    assert (finding["path"], finding["lesson"]) == ("app/new.py", path)


def test_the_glossary_is_read_and_edited(agent):
    assert agent.call("concepts", term="reservations")["concepts"][0]["term"] == "Hold"
    assert agent.call("edit_concept", action="add", term="cache", text="A fast store.")["faults"]
    assert agent.call("edit_concept", action="add", term="Holds", text="Goods kept back.")["action"] == "exists"
    agent.call("edit_concept", action="update", term="Hold", text="Goods kept back, see `app/stock.py`.", force=True)
    assert agent.call("concepts", check=True)["findings"]
    agent.call("edit_concept", **WORK["edit_concept"])
    agent.call("edit_concept", action="ambiguity", text="Hold has also meant a card authorisation.")
    agent.call("edit_concept", action="merge", term="Hold", into="Waybill")
    glossary = agent.call("concepts")
    assert "Hold" in glossary["concepts"][0]["avoid"]
    assert glossary["ambiguities"] == ["Hold has also meant a card authorisation."]
    assert agent.call("edit_concept", action="remove", term="Waybill")["action"] == "removed"


def test_the_audit_stats_and_report_follow_the_repository(shop, agent):
    first = agent.call("audit")
    assert (first["health_score"], first["uncovered"]) == (95, ["docs/returns.md"])
    assert "95" in shop.read(first["report"])
    agent.call("catalog")
    second = agent.call("audit")
    assert (second["health_score"], second["previous_score"]) == (97, 95)
    agent.call("recall", text="Fetching rates hangs without a timeout")
    assert agent.call("stats")["lessons"]["most_recalled"][0]["path"] == HUNG
    assert "Ledger is a cent short" in shop.read(agent.call("report")["path"])


def test_an_empty_window_of_candidates_says_how_many_are_older(project):
    project.write("app/sync.py", "def sync_stock(rows):\n    return rows[0]\n")
    project.commit("Open", date="2025-01-01T12:00:00")
    project.write("app/sync.py", "def sync_stock(rows):\n    return rows[0] if rows else None\n")
    project.commit("fix: stock sync crashes on an empty feed\n\nIt raised IndexError.", date="2025-02-01T12:00:00")
    with in_process(project) as agent:
        recent, every = agent.call("candidates", since="7d"), agent.call("candidates")
    assert (recent["candidates"], recent["older"]) == ([], 1)
    assert (len(every["candidates"]), "older" in every) == (1, False)


def test_history_and_handoffs_become_drafts_and_proposals(agent):
    [candidate] = agent.call("candidates")["candidates"]
    assert agent.call("prefill", commits=candidate["commits"])["draft"]["files"] == ["app/sync.py"]
    assert agent.call("collect", target="deploy")["items"] == []
    [seen] = agent.call("collect")["items"]
    [item] = agent.call("collect", target="deploy", labels={seen["id"]: ["deploy"]})["items"]
    assert (item["content"], item["times"], item["judged_by"]) == (LEARNED, 3, "agent")
    assert "drain the queue" in agent.call("prefill", item=item["id"])["draft"]["title"]
    agent.call("propose", **WORK["propose"])
    [waiting] = agent.call("proposals")["proposals"]
    assert (waiting["target"], "diff" in waiting) == (SKILL, False)


def test_long_answers_come_in_pages_that_lose_nothing(shop, agent):
    long = shop.lesson("long", body="".join(f"第{line}行：数据库连接超时。\n" for line in range(3000)))
    parts = [page["text"] for page in agent.pages("show", name=long)]
    assert (len(parts) > 2, "".join(parts)) == (True, shop.read(long))
    for number in range(150):
        shop.write(f"docs/solutions/{'long-name-' * 20}{number}.md", f"# Note {number}\n\nNo frontmatter.\n")
    pages = list(agent.pages("check", limit=200))
    assert len(pages) > 1
    assert max(len(sizes.encoded(page)) for page in pages) <= sizes.RESULT_BYTES
    assert len({json.dumps(each) for page in pages for each in page["findings"]}) == pages[0]["total"] > 150


def test_what_cannot_be_paged_is_cut_with_a_note(agent):
    steps = "".join(f"Step {number} of the fix.\n\n" for number in range(5000))
    result = agent.call("capture", draft=DRAFT | {"solution": steps}, dry_run=True)
    assert len(sizes.encoded(result)) < sizes.RESULT_BYTES + 500
    assert "cut to fit: diff" in result["notes"][-1]


def test_a_file_name_that_is_not_utf8_does_not_break_the_answer(shop, agent):
    shop.lesson("caf\udce9-menu", "Espresso machine leaks", problem="It drips.")
    assert agent.call("recall", text="espresso machine leaks")["hits"][0]["title"] == "Espresso machine leaks"
    assert agent.call("stats")["lessons"]["total"] == 4
