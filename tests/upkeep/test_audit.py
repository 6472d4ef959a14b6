import datetime
import json

import pytest

from hardwon.upkeep.audit import run_audit
from hardwon.workspace.errors import HardwonError
from tests.faults import run_read_only

INDEX, LOGS = ".hardwon/docs-index.yml", ".hardwon/logs"
TODAY = datetime.date.today()


def entry(name, age=0, **keys):
    verified = (TODAY - datetime.timedelta(age)).isoformat()
    return {"concept": name, "file": f"docs/{name}.md", "read_when": f"about {name}", "last_verified": verified} | keys


def catalog(project, *entries, missing=(), index=INDEX, folder="docs/"):
    items = "".join(f"  - {json.dumps(each)}\n" for each in entries)
    project.write(index, f"schema_version: 1\nsource_of_truth_dir: {folder}\nentries:\n{items}")
    for each in entries:
        if each["concept"] not in missing:
            project.write(each["file"], f"# {each['concept']}\n\nWhat there is to say about {each['concept']}.\n")


def audit(project):
    return run_audit(project.workspace).audit


def test_every_finding_is_scored_logged_and_reported_and_nothing_else_is_written(project):
    eight = "when you change how an order is paid"
    catalog(
        project,
        entry("gone"),
        entry("one", read_when=f"{eight} by card", tags=["a", "b"]),
        entry("two", read_when=f"{eight} in cash", tags=["b", "a"]),
        entry("other-tags", read_when=eight, tags=["a"]),
        entry("other-words", read_when=eight.replace("paid", "sent"), tags=["a", "b"]),
        *(entry(f"day-{age}", age) for age in (180, 181, 365, 366)),
        entry("malformed", last_verified="YYYY-MM-DD"),
        entry("ambiguous", last_verified="03/04/2025"),
        entry("undated", last_verified=None),
        missing=["gone"],
    )
    project.write("docs/new.md", "# New\n")
    project.write("docs/decisions/001-x.txt", "")
    project.lesson("a-lesson")
    before = project.snapshot()

    line = project.json("audit")
    assert (line.pop("previous_score"), line.pop("report")) == (None, f"{LOGS}/last-audit.md")
    assert "high and medium" in line.pop("advice")[0]
    assert json.loads(project.read(f"{LOGS}/audit-history.jsonl")) == line
    assert datetime.datetime.fromisoformat(line.pop("ts")).tzinfo
    assert line == {
        "total_entries": 12,
        "orphans": [{"concept": "gone", "file": "docs/gone.md"}],
        "duplicates": [{"group": ["one", "two"]}],
        "stale": {"180d": ["day-181", "day-365"], "365d": ["day-366"]},
        "uncovered": ["docs/new.md"],
        "unknown_age": ["malformed", "ambiguous", "undated"],
        "health_score": 100 - 10 - 5 - 3 - 2 * 1 - 2,
    }
    page = project.read(f"{LOGS}/last-audit.md")
    assert page.startswith(f"# Knowledge Index Audit — {TODAY}\n\n**Health score: 78/100.**")
    assert "| Stale | low | 2 | 2 |" in page
    assert page.index("High severity") < page.index("`gone`: `docs/gone.md` is missing") < page.index("Medium severity")
    assert {path: data for path, data in project.snapshot().items() if not path.startswith(LOGS)} == before

    project.run("audit", "--fail-under", 78)
    assert "under the 79" in project.run("audit", "--fail-under", 79, code=1).stderr
    assert len(project.read(f"{LOGS}/audit-history.jsonl").splitlines()) == 3
    assert project.read(f"{LOGS}/last-audit.md") == page


@pytest.mark.parametrize(
    ("points", "advice", "rebuild"),
    [
        (14, "one to three months", False), (15, "high and medium", False), (30, "high and medium", False),
        (31, "high and medium", True), (40, "high and medium", True), (41, "Significant drift", True),
        (101, "Significant drift", True),
    ],
)  # fmt: skip
def test_the_advice_follows_the_score(project, points, advice, rebuild):
    catalog(project, *(entry(f"doc-{number}", 200) for number in range(points)))
    found = audit(project)
    assert found.health_score == max(0, 100 - points)
    assert advice in found.verdict
    assert ("Rebuild the catalog" in project.read(f"{LOGS}/last-audit.md")) == rebuild


def test_many_uncovered_docs_suggest_capturing(project):
    catalog(project)
    for number in range(5):
        assert not audit(project).suggestions
        project.write(f"docs/{number}.md", "")
    audit(project)
    assert "hardwon capture" in project.read(f"{LOGS}/last-audit.md")


def test_an_orphan_says_where_git_moved_it(project):
    catalog(project, entry("refunds"))
    project.commit()
    for old, new in (("docs/refunds.md", "docs/returns.md"), ("docs/returns.md", "RETURNS.md")):
        project.git("mv", old, new)
        project.commit()
    assert "refunds: docs/refunds.md moved to RETURNS.md" in project.run("audit").stdout


def test_specture_has_its_own_logs_which_are_not_docs(project):
    catalog(project, entry("one"), index=".specture/docs-index.yml")
    assert run_audit(project.workspace).report == "docs/.specture-meta/last-audit.md"
    assert audit(project).health_score == 100
    assert len(project.read("docs/.specture-meta/audit-history.jsonl").splitlines()) == 2


@pytest.mark.parametrize(
    ("conventions", "uncovered"),
    [
        ("## 11. Docs\n\n- **Source of truth dir:** wiki/\n", "wiki/a.md"),
        ("## 11. Docs\r\n\r\nsource_of_truth_dir: wiki\r\n", "wiki/a.md"),
        ("## 11. Docs\n\n- **Source of truth dir:** [a folder, such as `wiki/`]\n", "docs/b.md"),
        ("## 10. Other\n\n- **Source of truth dir:** wiki/\n\n## 11. Docs\n", "docs/b.md"),
    ],
)
def test_section_11_of_the_conventions_overrides_the_folder(project, conventions, uncovered):
    catalog(project, index=".specture/docs-index.yml")
    project.write(".specture/conventions.md", conventions)
    project.write("wiki/a.md", "")
    project.write("docs/b.md", "")
    assert audit(project).uncovered == [uncovered]


def test_a_catalog_typed_on_windows_reads_like_any_other(project):
    text = f"entries:\r\n- concept: one\r\n  file: .\\docs\\one.md\r\n  last_verified: {TODAY:%b %d, %Y}\r\n"
    project.write(INDEX, text.encode("utf-16"))
    project.write("docs/one.md", "")
    found = audit(project)
    assert (found.total_entries, found.health_score, found.unknown_age) == (1, 100, [])


def test_with_no_catalog_it_says_how_to_make_one(project):
    assert "hardwon catalog init" in project.run("audit", code=2).stderr
    assert project.snapshot() == {}


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)) + "entries: *a40\n"


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("entries:\n  - file: a.md\n    read_when: when: this\n", ":3: .*in quotes"),
        ("entries:\n  - file: a.md\n\t- file: b.md\n", r":\d: .*tab"),
        ("entries:\n<<<<<<< HEAD\n  - file: a.md\n=======\n>>>>>>> main\n", r":\d: .*merge conflict"),
        ("entries:\n  - file: a.md\n  - concept: b\n", ":3: the entry b names no file"),
        ("entries:\n  - a.md\n", ":2: an entry is not a mapping"),
        ("schema_version: 1\nentries: none yet\n", ":2: entries is not a list"),
        ("schema_version: 2\nentries: []\n", ":1: schema_version is 2"),
        ("entries:\n  - file: a.md\nentries:\n  - file: b.md\n", ":3: .*twice"),
        ("- file: a.md\n", ":1: is not a catalog"),
        (BOMB, ".*alias"),
        ("entries: " + "[" * 10_000, ":1: .*nest"),
    ],
    ids=range(11),
)
def test_a_broken_catalog_gets_its_line_and_cause(project, text, error):
    project.write(INDEX, text)
    with pytest.raises(HardwonError, match=f"^{INDEX}{error}"):
        audit(project)
    assert list(project.snapshot()) == [INDEX]


def test_names_stay_text_in_the_terminal_and_the_report(project):
    catalog(project, entry("<script>\x1b[2J{0}", file="docs/`x`.md"), missing=["<script>\x1b[2J{0}"])
    assert "<script>\\x1b[2J{0}: docs/`x`.md is missing" in project.run("audit").stdout
    assert "- `<script>\\x1b[2J{0}`: `` docs/`x`.md `` is missing" in project.read(f"{LOGS}/last-audit.md")


def test_nothing_outside_the_repository_is_looked_at(project, tmp_path):
    (tmp_path / "private.md").write_text("")
    files = {"up": "../private.md", "absolute": str(tmp_path / "private.md")}
    catalog(project, *(entry(name, file=file) for name, file in files.items()), missing=files)
    project.commit()
    assert [each.concept for each in audit(project).orphans] == ["up", "absolute"]
    catalog(project, folder="../")
    with pytest.raises(HardwonError, match="not a path inside the repository"):
        audit(project)


@pytest.mark.parametrize("log", ["audit-history.jsonl", "last-audit.md"])
@pytest.mark.parametrize("target", ["../../docs/one.md", "../../../outside.md"])
def test_a_log_that_is_a_link_is_not_written(project, log, target):
    catalog(project, entry("one"))
    link = project.root / LOGS / log
    link.parent.mkdir()
    (link.parent / target).write_text("Mine.\n")
    link.symlink_to(target)
    assert audit(project).health_score == 100
    assert link.read_text() == "Mine.\n"
    assert "not written" in project.notes[-1]


def test_logs_that_cannot_be_written_cost_a_note_and_a_dry_run_writes_none(project):
    catalog(project, entry("one"))
    before = project.snapshot()
    assert "+# Knowledge Index Audit" in project.run("audit", "--dry-run").stdout
    done = run_read_only(project, "audit", folder=".hardwon")
    assert (done.returncode, project.snapshot()) == (0, before)
    assert "Health 100/100" in done.stdout
    assert "cannot be written" in done.stderr


def test_the_summary_counts_the_entries_that_nobody_confirmed(project):
    project.write("docs/one.md", "# One\n")
    project.run("catalog", "init")
    assert "Not yet confirmed by a person: 1 of 1 entry." in project.run("audit").stdout
