import codecs
import datetime

import pytest
import yaml

from hardwon.documents.catalog import read_catalog
from hardwon.upkeep.audit import run_audit
from hardwon.upkeep.catalog import add_to_catalog, init_catalog
from hardwon.workspace.errors import HardwonError
from tests.project import Project

INDEX = ".hardwon/docs-index.yml"
REFUNDS = "# Refunds\n\nMoney goes back to the card that paid, through `shop/pay.py`. Never in cash.\n"
KEPT = """\
# Ours, señor.
schema_version: 1
source_of_truth_dir: "docs/"
entries:
  # Checked.
  - concept: "refunds"
    file: "docs/refunds.md"
    read_when: "paying money back"
    tags: [2025-10-24, 3.10, true, no]
    confidence: user_confirmed   # by the team
    last_verified: 2020-01-01
    custom: kept

# The end.
"""


def entries(project):
    return {entry.file: entry for entry in read_catalog(project.workspace).entries}


def test_init_describes_each_doc_and_confirms_none(project):
    project.write("shop/pay.py", "")
    project.write("docs/billing/refunds.md", REFUNDS)
    project.lesson("a-lesson")
    assert "+  - concept: refunds" in project.run("catalog", "init", "--dry-run").stdout
    assert INDEX not in project.snapshot()

    assert project.json("catalog", "init")["action"] == "created"
    today = datetime.date.today().isoformat()
    assert yaml.safe_load(project.read(INDEX)) == {
        "schema_version": 1,
        "last_updated": today,
        "source_of_truth_dir": "docs/",
        "entries": [
            {
                "concept": "refunds",
                "file": "docs/billing/refunds.md",
                "read_when": "working on refunds (money goes back to the card that paid, through shop/pay.py)",
                "tags": ["billing"],
                "related_code": ["shop/pay.py"],
                "confidence": "ai_categorized",
                "last_verified": today,
                "superseded_by": None,
            }
        ],
    }
    assert init_catalog(project.workspace).action == "unchanged"


def test_awkward_names_and_titles_give_a_valid_and_healthy_catalog(project):
    names = ["🐘.md", "my file.md", "my-file.md", "UPPER.MD", "a: b #1.md", "no.md", "a/README.md", "b/README.md"]
    for name in names:
        project.write(f"wiki/{name}", '# [Setup]: "one" #2 *and* the rest of a title\n')
    project.write("wiki/secret.md", "# Keys\n\nSet API_KEY=abc123def456 before you start the server.\n")
    project.write("wiki/windows.md", "# Café\r\n".encode("utf-16"))
    init_catalog(project.workspace, "wiki")
    written = yaml.safe_load(project.read(INDEX))["entries"]
    assert {each["file"] for each in written} == {f"wiki/{name}" for name in [*names, "secret.md", "windows.md"]}
    assert len({each["concept"] for each in written if isinstance(each["concept"], str)}) == len(written)
    assert "abc123def456" not in project.read(INDEX)
    assert entries(project)["wiki/windows.md"].read_when == "working on café"
    assert run_audit(project.workspace).audit.health_score == 100


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("latin-1"),
    ],
    ids=["plain", "notepad", "powershell", "latin-1"],
)
def test_an_addition_changes_no_other_byte(project, saved):
    project.write(INDEX, saved(KEPT))
    project.write("docs/refunds.md", REFUNDS)
    project.write("docs/tax.md", "# Tax\n")
    assert entries(project)["docs/refunds.md"].tags == ("2025-10-24", "3.10", "true", "no")
    add_to_catalog(project.workspace, "docs/tax.md", read_when="VAT: #1 worry", tags=["Sales Tax"])
    added = (
        '  - concept: tax\n    file: docs/tax.md\n    read_when: "VAT: #1 worry"\n    tags: [sales-tax]\n'
        f'    related_code: []\n    confidence: ai_categorized\n    last_verified: "{datetime.date.today()}"\n'
        "    superseded_by: null\n"
    )
    assert project.snapshot()[INDEX] == saved(KEPT.replace("custom: kept\n", f"custom: kept\n{added}"))


@pytest.mark.parametrize("text", ["", "schema_version: 1\n", "entries: []  # none\n", "entries:\nschema_version: 1"])
def test_an_empty_catalog_takes_its_first_entry(project, text):
    project.write(INDEX, text)
    add_to_catalog(project.workspace, project.write("docs/refunds.md", REFUNDS))
    assert [each["concept"] for each in yaml.safe_load(project.read(INDEX))["entries"]] == ["refunds"]


def test_an_entry_that_exists_is_never_confirmed_verified_or_changed(project):
    text = KEPT.replace("user_confirmed", "ai_categorized")
    project.write(INDEX, text)
    project.write("docs/refunds.md", REFUNDS)
    assert project.json("catalog", "add", "docs/refunds.md")["action"] == "unchanged"
    assert project.json("catalog", "add", "docs/refunds.md", "--tags", "new", code=1)["action"] == "exists"
    init_catalog(project.workspace, prune=True)
    assert project.read(INDEX) == text


def test_init_follows_a_move_and_prunes_only_the_unconfirmed(project):
    gone = "  - concept: draft\n    file: docs/a.md\n"
    gone += "  - concept: sure\n    file: docs/b.md\n    confidence: user_confirmed\n"
    text = KEPT.replace("  # Checked.\n", gone)
    project.write(INDEX, text)
    project.write("docs/refunds.md", REFUNDS)
    project.commit()
    project.git("mv", "docs/refunds.md", "docs/returns.md")
    project.commit()
    init_catalog(project.workspace)
    text = text.replace("docs/refunds.md", "docs/returns.md")
    assert project.read(INDEX) == text
    assert "the file is gone for draft. --prune drops such entries." in project.notes

    assert init_catalog(project.workspace, prune=True).dropped == ["draft"]
    assert project.read(INDEX) == text.replace("  - concept: draft\n    file: docs/a.md\n", "")


def test_specture_keeps_its_own_catalog_and_names_the_folder(project):
    project.write(".specture/conventions.md", "## 11. Docs\n\n- **Source of truth dir:** `Team Docs/`\n")
    project.write("Team Docs/refunds.md", REFUNDS)
    project.write("docs/other.md", "# Other\n")
    assert init_catalog(project.workspace).path == ".specture/docs-index.yml"
    assert list(entries(project)) == ["Team Docs/refunds.md"]


def test_it_works_from_a_subfolder_and_without_git(tmp_path):
    project = Project.create(tmp_path, git=False)
    project.write("hardwon.toml", "")
    project.write("docs/refunds.md", REFUNDS)
    project.run("catalog", "add", "refunds.md", cwd="docs")
    assert list(entries(project)) == ["docs/refunds.md"]


def test_what_is_not_a_doc_of_this_repository_is_refused(project, tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/notes.md").write_text("# Hidden\n")
    project.write("docs/refunds.md", REFUNDS)
    (project.root / "docs/link.md").symlink_to(tmp_path / "private/notes.md")
    (project.root / "docs/folder").symlink_to(tmp_path / "private")
    (project.root / "docs/loop").symlink_to(".")
    causes = {"../private/notes.md": "outside", "docs/link.md": "outside", "docs/none.md": "not a file"}
    for path, cause in (causes | {project.lesson("one"): "is a lesson"}).items():
        with pytest.raises(HardwonError, match=cause):
            add_to_catalog(project.workspace, path)
    with pytest.raises(HardwonError, match="outside"):
        init_catalog(project.workspace, "../private")
    init_catalog(project.workspace)
    assert list(entries(project)) == ["docs/refunds.md"]


def test_a_catalog_is_not_written_through_a_link_to_outside(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (project.root / ".hardwon").symlink_to(tmp_path / "elsewhere")
    project.write("docs/refunds.md", REFUNDS)
    with pytest.raises(HardwonError, match="outside"):
        init_catalog(project.workspace)
    assert not list((tmp_path / "elsewhere").iterdir())


@pytest.mark.parametrize(
    ("doc", "trigger"),
    [
        ("# How to deploy\n", "asking how to deploy"),
        ("# Stripe webhooks\n\nFrom Stripe.\n", "working on Stripe webhooks"),
        ("# Design Guide\n", "working on Design Guide"),
        ("---\napplies_when: [adding a carrier]\n---\n# Carriers\n", "adding a carrier"),
    ],
)
def test_a_trigger_completes_the_words_read_when(project, doc, trigger):
    assert add_to_catalog(project.workspace, project.write("docs/doc.md", doc)).added[0].read_when == trigger
