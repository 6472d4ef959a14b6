import pytest

from hardwon.documents.glossary import read_glossary
from hardwon.upkeep.concepts.checking import check_concepts
from hardwon.upkeep.concepts.editing import add_concept, add_note, remove_concept
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.transaction import WriteMode
from tests.faults import assert_whole, kill_steps, run_killed

HOLD = "Stock set aside for a basket until it is paid for."


@pytest.fixture
def held(project):
    add_concept(project.workspace, "Hold", HOLD, avoid=["Reservation"], cluster="Stock")
    return project


def test_the_file_is_created_only_with_its_first_entry(project):
    project.run("concept", "list")
    project.run("concept", "check")
    assert "everyday computing word" in project.run("concept", "add", "Cache", "A store.", code=1).stdout
    assert "no concept yet" in project.run("concept", "add", "--ambiguity", "Two things.", code=2).stderr
    assert "+### Hold" in project.run("concept", "add", "Hold", HOLD, "--dry-run").stdout
    assert project.snapshot() == {}

    project.run("concept", "add", "Hold", HOLD, "--avoid", "Earmark,Claim", "--cluster", "Stock", "--rules", "It ends.")
    assert project.read("CONCEPTS.md").endswith(f"## Stock\n\n### Hold\n{HOLD}\n*Avoid:* Earmark, Claim\n\nIt ends.\n")
    assert [each["term"] for each in project.json("concept", "list", "claims")["concepts"]] == ["Hold"]
    assert project.json("concept", "add", "earmarks", "Another thing.", code=1)["action"] == "exists"

    project.run("concept", "remove", "hold")
    assert project.snapshot() == {}


@pytest.mark.parametrize("term", ["Hold", "HOLD", "holds", "Reservation", "reservations"])
def test_a_known_term_changes_only_with_update(held, term):
    before = held.snapshot()
    result = add_concept(held.workspace, term, "Something else.", force=True)
    assert (result.action, result.concept.term, held.snapshot()) == ("exists", "Hold", before)
    assert add_concept(held.workspace, term, HOLD).action == "unchanged"

    add_concept(held.workspace, term, "Something else.", update=True)
    assert held.read("CONCEPTS.md") == before["CONCEPTS.md"].decode().replace(HOLD, "Something else.")


@pytest.mark.parametrize(
    ("term", "definition", "code"),
    [
        ("cache", "Where prices wait.", "everyday-word"),
        ("Threads", "A line of work.", "everyday-word"),
        ("Pull request", "A change to be read.", "everyday-word"),
        ("Water", "What is sold.", "everyday-word"),
        ("Parcel", "One box. It is shipped.", "long-definition"),
        ("Parcel", "一个箱子。它被运送。", "long-definition"),
        ("Parcel", "One box, built in shop/shipping.py.", "file-path"),
        ("Parcel", "One box, listed under `~/.shop/parcels/<id>/`.", "file-path"),
        ("Parcel", "One box, made by pack_order.", "code-identifier"),
        ("Parcel", "One box, made by the ShippingService.", "code-identifier"),
        ("Parcel", "One box with a `weight`.", "code-identifier"),
        ("Parcel", "One box, since 2024-01-02.", "date"),
        ("Parcel", "One box, introduced in March 2024.", "date"),
        ("Parcel", "One box, owned by the logistics team.", "owner"),
        ("Parcel", "One box (ask @logistics).", "owner"),
        ("Parcel", "One box, questions to logistics@shop.io.", "owner"),
        ("Parcel", "One box, which leaves within 3 days.", "config-number"),
        ("Parcel", "One box of at most 12 things.", "config-number"),
        ("Parcel", "One box, new in v2.", "version-claim"),
        ("Parcel", "One box, currently stored as a row.", "version-claim"),
        ("Parcel", "One box, see #12.", "issue-link"),
        ("Parcel", "One box, as OPS-1384 says.", "issue-link"),
        ("Parcel", "One box, see https://example.com/issues/1.", "issue-link"),
        ("Stock hold", HOLD, "near-duplicate"),
        ("Hold (stock)", "What is kept back.", "near-duplicate"),
    ],
)
def test_a_fault_is_refused_by_name_unless_forced(held, term, definition, code):
    before = held.snapshot()
    result = add_concept(held.workspace, term, definition)
    assert (result.action, [fault.code for fault in result.faults]) == ("refused", [code])
    assert held.snapshot() == before

    assert add_concept(held.workspace, term, definition, force=True).action == "created"
    assert [finding.code for finding in check_concepts(held.workspace)] == [code]


@pytest.mark.parametrize(
    "definition",
    [
        "One box of an order, e.g. a crate, sent to the U.S. or elsewhere.",
        "A box that is paid for and/or packed, in UTF-8 labels, for B2B customers.",
        "A box that one carrier takes in two steps, paid by PayPal or on an iPhone.",
        "A box announced over GitHub to a Node.js listener.",
        "The box (or boxes) that a Hold becomes; it may be empty",
        "# of boxes in an order.",
        "Una caja de un pedido, p. ej. un cajón.",
    ],
)
def test_plain_definitions_pass_and_read_back(held, definition):
    result = add_concept(held.workspace, "Parcel", definition)
    assert (result.action, result.reason) == ("created", "")
    assert result.concept.definition == definition


def test_a_synonym_cannot_belong_to_two_concepts(held):
    result = add_concept(held.workspace, "Booking", "A slot for delivery.", avoid=["reservations"], force=True)
    assert (result.action, result.reason) == ("refused", "reservations already names Hold")


def test_an_entry_joins_the_cluster_whose_terms_it_names(held):
    add_concept(held.workspace, "Parcel", "One box of an order.", cluster="Shipping")
    assert add_concept(held.workspace, "Lapse", "The end of a Hold.").concept.cluster == "Stock"
    assert add_concept(held.workspace, "Pallet", "Many boxes.", cluster="stock").concept.cluster == "Stock"


@pytest.mark.parametrize(
    ("term", "definition", "cluster", "cause"),
    [
        (" ", "A thing.", "", "the term is empty"),
        ("Parcel", "", "", "needs a definition"),
        ("x" * 500, "A thing.", "", "over the limit"),
        ("Relationships", "How buyers relate.", "", "--relationship"),
        ("Parcel", "A box.", "Flagged ambiguities", "--ambiguity"),
        ("Parcel", "A box *Avoid:* crate", "", "--avoid"),
    ],
)
def test_unusable_input_names_its_cause(held, term, definition, cluster, cause):
    before = held.snapshot()
    with pytest.raises(HardwonError, match=cause):
        add_concept(held.workspace, term, definition, cluster=cluster, force=True)
    assert held.snapshot() == before


def test_text_cannot_add_an_entry_drive_a_terminal_or_store_a_secret(held):
    add_concept(held.workspace, "Parcel", "A box\n\n### Evil\n\x1b[2J with API_KEY=abc123def456", force=True)
    text = held.read("CONCEPTS.md")
    assert [each.term for each in read_glossary(held.workspace).concepts] == ["Hold", "Parcel"]
    assert "\x1b" not in text
    assert "abc123def456" not in text
    assert "redacted: secret value" in held.notes


def test_removing_needs_the_present_name_and_says_who_still_uses_it(held):
    add_concept(held.workspace, "Lapse", "The end of a Hold.")
    with pytest.raises(HardwonError, match="retired name of Hold"):
        remove_concept(held.workspace, "Reservation")
    with pytest.raises(HardwonError, match="Did you mean hold"):
        remove_concept(held.workspace, "Hodl")
    remove_concept(held.workspace, "Hold")
    assert held.notes[-1] == "Hold is still named by Lapse"


def test_a_note_has_the_same_faults(held):
    assert add_note(held.workspace, "ambiguity", "Settled in #12.").action == "refused"


def test_commits_hold_the_glossary_alone_and_say_their_op(held):
    held.commit()
    held.write("other.txt", "staged")
    held.git("add", "other.txt")
    for args, op in [
        (("add", "Claim", "Stock that is spoken for."), "extend"),
        (("add", "Claim", "Stock spoken for.", "--update"), "correct"),
        (("merge", "Claim", "--into", "Hold"), "purge"),
    ]:
        held.run("concept", *args, "--commit")
        assert held.git("show", "--format=%b", "--name-only").split() == ["Op:", op, "CONCEPTS.md"]
    assert "*Avoid:* Reservation, Claim\n" in held.read("CONCEPTS.md")


def test_a_glossary_linked_within_the_repository_is_edited_and_committed_where_it_is(held):
    held.git("add", "--all")
    held.git("mv", "CONCEPTS.md", "words.md")
    (held.root / "CONCEPTS.md").symlink_to("words.md")
    held.commit()
    add_concept(held.workspace, "Parcel", "One box.", how=WriteMode(commit=True))
    assert "### Parcel" in held.git("show", "HEAD:words.md")
    assert (held.root / "CONCEPTS.md").is_symlink()


@pytest.mark.parametrize("exists", [True, False])
def test_a_glossary_that_leads_outside_is_neither_read_nor_written(project, tmp_path, exists):
    outside = tmp_path / "outside.md"
    if exists:
        outside.write_text("### Private\nHidden.\n")
    (project.root / "CONCEPTS.md").symlink_to(outside)
    for call in (read_glossary, lambda workspace: add_concept(workspace, "Hold", HOLD)):
        with pytest.raises(HardwonError, match="outside the repository"):
            call(project.workspace)
    assert outside.read_text() == "### Private\nHidden.\n" if exists else not outside.exists()


def test_a_killed_addition_leaves_the_old_file_or_the_new(held):
    args, old = ("concept", "add", "Parcel", "One box."), held.snapshot()
    new = {"CONCEPTS.md": old["CONCEPTS.md"] + b"\n### Parcel\nOne box.\n"}
    for step in kill_steps(held, *args, count=3):
        run_killed(held, *args, step=step)
        assert_whole(held, old, new)


def test_check_finds_duplicates_gaps_and_terms_that_nobody_defines(project):
    project.write(
        "CONCEPTS.md",
        "## Stock\n\n### Hold\nStock kept for a Basket in a Docker image on Monday.\n*Avoid:* Claim\n\n"
        "### Holds\nKept stock.\n\n### Claim\nWhat a buyer asks.\n\n### Waybill\n\n### Waybil\nWhat lists the Holds.\n",
    )
    found = project.json("concept", "check", code=1)["findings"]
    assert [(each["line"], each["code"]) for each in found] == [
        (3, "undefined-term"),
        (7, "duplicate-term"),
        (10, "duplicate-term"),
        (13, "no-definition"),
        (15, "near-duplicate"),
    ]
    assert "leans on Basket" in found[0]["message"]
    project.run("concept", "check", "--ignore", "undefined-term,duplicate-term,no-definition,near-duplicate")
    assert "Did you mean undefined-term" in project.run("concept", "check", "--ignore", "undefined", code=2).stderr


def test_check_finds_retired_synonyms_in_the_prose_of_lessons_only(held):
    add_concept(held.workspace, "Reservation Fee", "What a Hold costs.")
    used = held.lesson("used", solution="Release both reservations.")
    held.lesson("code", solution="Call `reservation` in shop/reservation.py.\n\n```\nreservation\n```")
    held.lesson("longer", solution="Refund the reservation fee.")
    [finding] = check_concepts(held.workspace)
    assert (finding.path, finding.code, finding.fix) == (used, "retired-synonym", "Say Hold.")
    assert held.read(used).split("\n")[finding.line - 1] == "Release both reservations."
