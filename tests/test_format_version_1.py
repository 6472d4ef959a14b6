"""What the first release stored still opens, whole.

format_version_1.json holds the files as commit 1ed40e3 wrote them. It is never regenerated.
"""

import json
from pathlib import Path

import pytest

from tests.project import Project

FILES = json.loads(Path(__file__).with_name("format_version_1.json").read_text(encoding="utf-8"))
GUARDED = "docs/solutions/logic-errors/a-jammed-label-printer-goes-unnoticed.md"
KEPT = "docs/solutions/conventions/keep-tax-rates-in-one-table.md"


@pytest.fixture
def shop(tmp_path, monkeypatch):
    for path, text in FILES.items():
        Project(tmp_path).write(path, text.replace("{HERE}", tmp_path.as_posix()))
    monkeypatch.setenv("HARDWON_CONFIG_DIR", str(tmp_path / "config"))
    shop = Project.create(tmp_path / "shop")
    shop.commit()
    return shop


def test_lessons_are_valid_and_are_recalled_and_reading_changes_nothing(shop):
    before = shop.snapshot()
    checked = shop.json("check", "--strict")
    assert (checked["lessons"], checked["findings"]) == (2, [])
    assert shop.json("show", GUARDED)["text"] == FILES[f"shop/{GUARDED}"]
    assert shop.json("recall", "jammed label printer")["hits"][0]["path"] == GUARDED
    assert shop.snapshot() == before


def test_a_guard_still_fires(shop):
    shop.write("shop/photos.py", "import subprocess\n\nsubprocess.run(command)\n")
    (finding,) = shop.json("guard", code=1)["findings"]
    assert (finding["path"], finding["lesson"]) == ("shop/photos.py", GUARDED)


def test_the_glossary_the_catalog_and_the_audits_history_open(shop):
    (concept,) = shop.json("concept", "list")["concepts"]
    assert (concept["term"], concept["avoid"], concept["cluster"]) == ("Waybill", ["Docket"], "Shipping")
    assert shop.json("recall", "refund as store credit")["hits"][0]["path"] == "docs/refunds.md"
    assert shop.json("audit")["total_entries"] == 1
    history = ".hardwon/logs/audit-history.jsonl"
    assert shop.read(history).startswith(FILES[f"shop/{history}"])


def test_proposals_can_still_be_approved(shop):
    for name in ("178a85", "ef055d"):
        shop.run("proposals", "approve", name, "--yes")
    assert "docs/returns.md" in shop.read(".hardwon/docs-index.yml")
    assert "Apply the migrations" in shop.read(".claude/skills/deploy/SKILL.md")


def test_a_finding_that_was_kept_stays_answered(shop):
    shop.git("update-ref", "-d", "HEAD")
    shop.write("shop/old_rates.py", 'RATES = {"standard": 21}\n')
    shop.commit()
    shop.git("rm", "--quiet", "shop/old_rates.py")
    shop.commit()
    assert shop.json("check", "--drift")["drift"] == []
    shop.git("rm", "--quiet", ".hardwon/kept.json")
    assert [each["doc"] for each in shop.json("check", "--drift")["drift"]] == [KEPT]


def test_an_accepted_library_needs_no_second_yes(shop):
    shop.run("library", "sync")
    assert shop.json("recall", "toomanyrequests: pull rate limit")["hits"][0]["origin"] == "platform"


def test_what_init_added_can_be_brought_up_to_date_and_taken_out(shop):
    assert "skipped" not in [each["action"] for each in shop.json("init")["files"]]
    shop.run("init", "--remove")
    left = {path for path in shop.snapshot() if path.startswith((".claude", ".codex", ".agents", ".mcp", "CLAUDE"))}
    assert left == {".claude/skills/deploy/SKILL.md"}
