import pytest

from hardwon import Repo
from hardwon.search.engine import Search
from hardwon.upkeep.catalog import add_to_catalog, init_catalog
from hardwon.upkeep.concepts.editing import add_concept

RECORD = "docs/decisions/001-ledger.md"
DECISION = "## Decision\n\nKeep an immutable ledger of payouts.\n"


@pytest.fixture
def known(project):
    project.lesson("fonts", problem="The invoice font is missing.")
    add_concept(project.workspace, "Waybill", "The paper that travels with a box.", avoid=["Docket"])
    add_concept(project.workspace, "连接池", "可复用的数据库连接。")
    project.write("shop/pay/card.py", "")
    project.write("docs/my refunds.md", "# Refunds\n")
    when = "reversing a chargeback"
    add_to_catalog(
        project.workspace, "docs/my refunds.md", read_when=when, tags=["billing"], related_code=["shop/pay/**"]
    )
    return project


def found(project, query):
    return [(hit.kind, hit.path) for hit in Repo(project.root).recall(query) if hit.confident]


@pytest.mark.parametrize(("query", "term"), [("waybill", "Waybill"), ("dockets", "Waybill"), ("连接池", "连接池")])
def test_a_concept_is_found_by_its_term_or_a_retired_synonym(known, query, term):
    hit = Repo(known.root).recall(query)[0]
    assert (hit.kind, hit.path, hit.title, hit.confident) == ("concept", "CONCEPTS.md", term, True)


@pytest.mark.parametrize("query", ["reversing a chargeback", "billing", "shop/pay"])
def test_a_doc_is_found_by_its_trigger_tags_and_code(known, query):
    assert found(known, query) == [("doc", "docs/my refunds.md")]


def test_a_doc_is_found_for_a_file_under_its_glob(known):
    assert [hit.path for hit in Search(known.workspace).for_file("shop/pay/card.py")] == ["docs/my refunds.md"]


def test_the_next_call_follows_an_edit_or_a_deletion(known):
    assert found(known, "billing")
    (known.root / "docs/my refunds.md").unlink()
    known.write("CONCEPTS.md", known.read("CONCEPTS.md").replace("Docket", "Chit"))
    assert found(known, "billing") == found(known, "docket") == []
    assert found(known, "chit") == [("concept", "CONCEPTS.md")]


@pytest.mark.parametrize(
    ("head", "is_found"),
    [
        ("# Payouts\n\n## Status\n\nAccepted\n", True),
        ("# Payouts\n\n## Status\n\n`Supersedes ADR-000`\n", True),
        ("---\nstatus: accepted\n---\n# Payouts\n", True),
        ("# Payouts\n\n- **Estado:** Aceptada\n", True),
        ("# Payouts\n", True),
        ("# Payouts\n\n## Status\n\nProposed — awaiting team confirmation\n", False),
        ("# Payouts\n\n## Status\n\nAccepted\n\nSuperceded by ADR-002\n", False),
        ("# Payouts\n\nStatus: Rejected\n", False),
        ("# Payouts\n\n> This is a draft.\n", False),
    ],
)
def test_only_decisions_in_force_are_found(known, head, is_found):
    known.write(RECORD, f"{head}\n{DECISION}")
    assert found(known, "immutable ledger of payouts") == [("decision", RECORD)] * is_found


def test_a_catalogued_decision_is_found_once_and_only_when_accepted(known):
    known.write(RECORD, f"# Immutable ledger\n\n## Status\n\nProposed\n\n{DECISION}")
    init_catalog(known.workspace)
    add_to_catalog(known.workspace, RECORD)
    known.write(".hardwon/docs-index.yml", known.read(".hardwon/docs-index.yml").replace("[decisions]", "[treasury]"))
    assert found(known, "immutable ledger") == found(known, "treasury") == []
    known.write(RECORD, known.read(RECORD).replace("Proposed", "Accepted"))
    assert [path for _, path in found(known, "immutable ledger") + found(known, "treasury")] == [RECORD, RECORD]


def test_a_broken_catalog_costs_a_note_and_the_rest_is_found(known):
    known.write(".hardwon/docs-index.yml", "entries:\n  - file: a: b\n")
    done = known.run("recall", "docket")
    assert "Say Waybill, not Docket." in done.stdout
    assert ".hardwon/docs-index.yml:2" in done.stderr


def test_nothing_outside_the_repository_is_found(project, tmp_path):
    (tmp_path / "adr").mkdir()
    (tmp_path / "adr/001-private.md").write_text(f"# Zanzibar\n\n### Zanzibar\nPrivate.\n\n{DECISION}")
    project.write(".hardwon/docs-index.yml", "entries:\n  - {file: ../adr/001-private.md, read_when: zanzibar}\n")
    project.write(".adr-dir", "../adr")
    (project.root / "adr").symlink_to(tmp_path / "adr")
    (project.root / "CONCEPTS.md").symlink_to(tmp_path / "adr/001-private.md")
    assert Repo(project.root).recall("zanzibar") == []
