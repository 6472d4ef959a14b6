"""Which items a collection has, and the file that it writes."""

import codecs

import pytest
import yaml

from hardwon.mining.collect.collection import collect_learnings
from hardwon.mining.collect.report import render_collection, write_collection
from hardwon.workspace.errors import HardwonError
from tests.mining.notes import HANDOFF, handoff

MEMORY = "## Key Patterns\n\n- **Plan first**: it saves a rewrite.\n"


def items(project, **options):
    return collect_learnings(project.workspace, **options).items


def contents(project, **options):
    return [item.content for item in items(project, **options)]


def parsed(report):
    """As another tool would read it."""
    return yaml.safe_load(report.split("---\n")[1]), yaml.safe_load(report.split("```yaml\n")[1].split("```")[0])


def test_each_section_of_a_handoff_gives_its_kind_of_item(project):
    project.write("sessions/session_9_20250314.md", HANDOFF)
    found = items(project)
    assert [(item.id, item.section, item.category, item.line) for item in found] == [
        ("L001", "What Was Accomplished", "workflow-improvement", 12),
        ("L002", "Verification Status", "defect-pattern", 19),
        ("L003", "Technical Decisions", "architecture-decision", 23),
        ("L004", "Learnings", "defect-pattern", 38),
        ("L005", "Learnings", "tool-behavior", 41),
        ("L006", "Learnings", "workflow-improvement", 42),
    ]
    assert [item.content for item in found[:4]] == [
        "Found the root cause of the slow export: one query for each row",
        "Refunds | Partial | Nothing covers a refund in another currency",
        "**Keep money in cents**\n- **Decision**: Store integers.\n- **Rationale**: Floats drift.",
        "**Rounding twice is a bug**: `shop/pricing.py` lost a cent.\n- It rounded each line\n  - and then the total",
    ]


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + HANDOFF.encode(),
        HANDOFF.replace("\n", "\r\n").encode(),
        HANDOFF.replace("\n", "\r\n").encode("utf-16"),
        HANDOFF.encode().replace(b"Session 9", b"Sesi\xf3n 9"),
        HANDOFF.replace("\n- ", "\n* ").replace("* **Decision", "- **Decision").replace("* **Rat", "- **Rat").encode(),
        HANDOFF.replace("Technical Decisions", "3. Technical decisions:").encode(),
        HANDOFF.replace("# ", "#\xa0").replace("\n- ", "\n-\xa0").encode(),
    ],
    ids=["bom", "crlf", "utf-16", "latin-1", "stars", "heading", "pasted"],
)
def test_a_handoff_is_read_however_it_was_saved(project, saved):
    project.write("sessions/session_9_a.md", HANDOFF)
    clean = contents(project)
    project.write("sessions/session_9_a.md", saved)
    assert contents(project) == clean


@pytest.mark.parametrize(
    ("heading", "category"),
    [
        ("Defects & Lessons Learned", "defect-pattern"),
        ("Architecture Decisions", "architecture-decision"),
        ("Framework Observations", "framework-observation"),
        ("Critical Findings", "defect-pattern"),
        ("Hook Behavior", "framework-observation"),
        ("Key Patterns", "workflow-improvement"),
        ("Known bugs", "defect-pattern"),
        ("Odds and ends", "workflow-improvement"),
    ],
)
def test_a_memory_gives_its_bold_led_bullets_under_any_heading(project, heading, category):
    text = f"---\nname: scout\n---\n## {heading}\n\n- plain\n- **Bold**: and more\n  - below\n"
    project.write(".claude/agent-memory/scout/MEMORY.md", text)
    (item,) = items(project)
    assert (item.section, item.category, item.line) == (heading, category, 7)
    assert item.content == "**Bold**: and more\n- below"


@pytest.mark.parametrize("empty", ["None", "- None.", "_None_", "- N/A", "No blockers.", "- None this session", ""])
def test_an_empty_section_gives_nothing(project, empty):
    project.write(
        "sessions/session_1_a.md", f"## Blockers / Issues\n\n{empty}\n\n## Learnings\n\n- None of them fire\n"
    )
    assert contents(project) == ["None of them fire"]


@pytest.mark.parametrize("since", [9, "9", "session-9"])
def test_handoffs_go_by_number_and_since_leaves_memories_whole(project, since):
    for number in (100, 2, 10, 9):
        handoff(project, number, f"Note {number}")
    project.write("MEMORY.md", MEMORY)
    assert contents(project, since=since) == ["Note 9", "Note 10", "Note 100", "**Plan first**: it saves a rewrite."]


def test_named_sources_replace_the_usual_ones_and_a_plain_file_is_one_item(project):
    handoff(project, 1, "Left out")
    project.write("notes/🐘 retro.MD", "# Retro\n\nDeploy on Mondays.\n\n- Not on Fridays\n")
    project.write("notes/deep/known.md", "## Learnings\n\n- One\n- Two\n")
    project.write("notes/empty.md", "")
    project.write("notes/title.md", "# Only a title\n")
    project.write("todo.txt", "Keep branches short.")
    done = project.json("collect", "--sources", ".", "../todo.txt", cwd="notes")
    assert [(item["source"], item["content"]) for item in done["items"]] == [
        ("notes/deep/known.md", "One"),
        ("notes/deep/known.md", "Two"),
        ("notes/🐘 retro.MD", "# Retro\n\nDeploy on Mondays.\n\n- Not on Fridays"),
        ("todo.txt", "Keep branches short."),
    ]
    assert done["items"][2]["category"] == "workflow-improvement"
    assert items(project, sources=["notes/empty.md", "notes/title.md"]) == project.notes == []


def test_a_file_that_cannot_be_read_is_named_and_the_rest_works(project, tmp_path):
    handoff(project, 1, "Kept")
    project.write("sessions/session_2_huge.md", "## Learnings\n" + "- x\n" * 1_000_000)
    project.write("sessions/session_3_binary.md", b"\x89PNG" + bytes(range(256)))
    (tmp_path / "outside.md").write_text("## Learnings\n\n- Beyond\n")
    (project.root / "sessions/session_4_link.md").symlink_to(tmp_path / "outside.md")
    (project.root / "sessions/session_5_loop.md").symlink_to("session_5_loop.md")
    for sources in ([], ["sessions"]):
        project.notes.clear()
        assert contents(project, sources=sources) == ["Kept"]
        assert all(f"skipped sessions/session_{number}_" in "".join(project.notes) for number in (2, 3, 4, 5))


def test_only_the_command_line_may_name_a_source_elsewhere(project, tmp_path):
    (tmp_path / "MEMORY.md").write_text(MEMORY)
    with pytest.raises(HardwonError, match="outside the repository"):
        items(project, sources=["../MEMORY.md"])
    assert project.json("collect", "--sources", "../MEMORY.md")["total_items"] == 1


def test_the_file_has_the_collections_format_and_agrees_with_the_json(project):
    project.write("sessions/session_9_a.md", HANDOFF)
    project.write("MEMORY.md", MEMORY)
    printed = project.json("collect", "--since", "3", "--target", "test-audit", "--out", "out/found.md")
    report = project.read("out/found.md")
    header, listed = parsed(report)
    assert header == {key: printed[key] for key in header}
    assert header["run_slug"].startswith("test-audit-")
    assert (header["since"], header["total_items"], header["skill_types_detected"]) == (3, 7, ["general"])
    assert header["sources"] == {"session_handoffs": 1, "memory_files": 1, "custom_paths": 0}
    assert "\n# Collected Learnings — test-audit\n\n## Collection Summary\n\n|" in report
    assert "\n## Learning Items\n" in report
    keys = ("id", "source", "section", "category", "skill_relevance", "content")
    assert listed["items"] == [{key: item[key] for key in keys} for item in printed["items"]]
    assert items(project, sources=["out"]) == []


def test_awkward_text_stays_text_in_the_file_and_on_the_terminal(project):
    awkward = ["key: value # not a comment", "Run:\n  ```sh\n  make\n  ```", "数据库连接超时 'a' \"b\" \\n", "true"]
    for number in (1, 2):
        handoff(project, number, *awkward, "Escape \x1b[2J <script>alert(1)</script> | [x](y) everywhere")
    found = collect_learnings(project.workspace)
    report = render_collection(found)
    assert [item["content"] for item in parsed(report)[1]["items"]] == [item.content for item in found.items]
    assert "\\<script\\>alert(1)\\</script\\> \\|" in report
    assert "\x1b" not in report
    assert "\x1b" not in project.run("collect").stdout


def test_secrets_are_redacted_with_a_note(project):
    handoff(project, 1, "It needs API_KEY=q8Zr2LmX0vTb7NcY4hWs9KdE set")
    assert "q8Zr2" not in render_collection(collect_learnings(project.workspace))
    assert any("redacted 1 value" in note for note in project.notes)


def test_with_no_items_the_file_says_so(project):
    assert "No learning items found" in project.run("collect", "--out", "found.md").stdout
    assert "No learning items found in scanned sources" in project.read("found.md")
    assert parsed(project.read("found.md"))[1] == {"items": []}


def test_nothing_is_written_without_out_or_in_a_dry_run(project):
    handoff(project, 1, "Kept")
    before = project.snapshot()
    project.run("collect")
    assert "+total_items: 1" in project.run("collect", "--out", "found.md", "--dry-run").stdout
    assert project.snapshot() == before


def test_out_replaces_a_collection_but_no_other_file_and_follows_no_link_out(project, tmp_path):
    source = handoff(project, 1, "Kept")
    (project.root / "link.md").symlink_to(tmp_path / "outside.md")
    workspace = project.workspace
    write_collection(workspace, collect_learnings(workspace, since=2), "found.md")
    write_collection(workspace, collect_learnings(workspace), "found.md")
    assert "Kept" in project.read("found.md")
    for typed, message in ((source, "is not an earlier report"), ("link.md", "outside the repository")):
        with pytest.raises(HardwonError, match=message):
            write_collection(workspace, collect_learnings(workspace), typed)
    assert not (tmp_path / "outside.md").exists()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--since", "7d"], "Give a handoff's number"),
        (["--sources", "nowhere"], "nowhere: no such file"),
        (["--target", "test-audt"], "Did you mean test-audit?"),
        (["--draft", "L002"], "The items are L001 to L001"),
        (["--propose"], "needs --target"),
    ],
)
def test_a_wrong_call_says_how_to_mend_it(project, args, message):
    handoff(project, 1, "Kept")
    assert message in project.run("collect", *args, code=2).stderr
