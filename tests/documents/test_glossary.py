import codecs

import pytest

from hardwon.documents import glossary_edit
from hardwon.documents.glossary import Glossary, read_glossary
from hardwon.documents.glossary_names import key_of
from hardwon.upkeep.concepts.editing import add_concept, add_note, merge_concepts, remove_concept

STYLES = {
    "h3": (
        "# Concepts\n\n<!-- keep -->\n\n## Relationships\n\n- A Parcel has a Hold.\n\n## Stock\n\n"
        "### Hold\nStock set aside.  \n*Avoid:* Reservation, Earmark\n\nIt lapses.\n\n### Parcel\nOne café box.\n\n"
        '## Flagged ambiguities\n\n- "Hold" meant two things.\n',
        "### Waybill\nThe paper on a box.\n",
    ),
    "h2": (
        "# Concepts\n\n## Hold\n\nStock set aside.\n_Avoid_: Reservation, Earmark\n\nIt lapses.\n\n"
        "## Parcel\n\nOne café box.\n",
        "## Waybill\n\nThe paper on a box.\n",
    ),
    "bold": (
        "# Concepts\n\n## Stock\n\n**Hold** — Stock set aside.\n*Avoid:* Reservation, Earmark\n\nIt lapses.\n\n"
        "**Parcel** — One café box.\n",
        "**Waybill** — The paper on a box.\n",
    ),
    "list": (
        "# Concepts\n\n- **Hold**: Stock set aside.\n  *Avoid:* Reservation, Earmark\n\n  It lapses.\n"
        "- **Parcel**: One café box.\n",
        "- **Waybill**: The paper on a box.\n",
    ),
}
SAVED = {
    "plain": lambda text: text.encode(),
    "notepad": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "latin-1": lambda text: text.replace("—", "-").encode("latin-1"),
}


def facts(glossary):
    return [(each.term, each.definition, each.avoid, each.rules) for each in glossary.concepts]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("style", STYLES)
def test_each_style_is_read_and_an_addition_changes_no_other_byte(project, style, saved):
    text, entry = STYLES[style]
    project.write("CONCEPTS.md", SAVED[saved](text))
    assert facts(read_glossary(project.workspace)) == [
        ("Hold", "Stock set aside.", ("Reservation", "Earmark"), "It lapses."),
        ("Parcel", "One café box.", (), ""),
    ]

    add_concept(project.workspace, "Waybill", "The paper on a box.")
    gap = "" if style == "list" else "\n"
    assert project.snapshot()["CONCEPTS.md"] == SAVED[saved](text.replace("box.\n", f"box.\n{gap}{entry}"))

    remove_concept(project.workspace, "Waybill")
    assert project.snapshot()["CONCEPTS.md"] == SAVED[saved](text)


@pytest.mark.parametrize("style", STYLES)
def test_an_update_changes_only_what_was_given(project, style):
    text = STYLES[style][0]
    project.write("CONCEPTS.md", text)
    add_concept(project.workspace, "holds", "Stock kept back.", avoid=["Claim", "earmarks"], update=True)
    assert project.read("CONCEPTS.md") == text.replace("set aside", "kept back").replace("Earmark", "Earmark, Claim")


@pytest.mark.parametrize("style", STYLES)
def test_a_merge_carries_names_and_rules_over(project, style):
    project.write("CONCEPTS.md", STYLES[style][0])
    merge_concepts(project.workspace, "Hold", "Parcel")
    assert facts(read_glossary(project.workspace)) == [
        ("Parcel", "One café box.", ("Hold", "Reservation", "Earmark"), "It lapses.")
    ]


@pytest.mark.parametrize("style", STYLES)
def test_notes_are_added_once_and_are_never_terms(project, style):
    project.write("CONCEPTS.md", STYLES[style][0])
    before = facts(read_glossary(project.workspace))
    for action in ("updated", "unchanged"):
        assert add_note(project.workspace, "ambiguity", "**Box**: once meant a Parcel.").action == action
        assert add_note(project.workspace, "relationship", "An order has many Parcels.").action == action
    glossary = read_glossary(project.workspace)
    assert facts(glossary) == before
    assert glossary.notes("ambiguity")[-1] == "**Box**: once meant a Parcel."
    assert glossary.notes("relationship")[-1] == "An order has many Parcels."


def test_a_heading_in_a_code_fence_is_no_term():
    glossary = Glossary.of_text("## Stock\n\n### Hold\nStock set aside.\n\n```\n### Fake\n**Bold** — no\n```\n")
    assert [concept.term for concept in glossary.concepts] == ["Hold"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Policy", "policies"), ("Batch", "BATCHES"), ("Status", "statuses"), ("Ref Map", "RefMaps"),
        ("Person", "people"), ("Conexión", "conexiones"), ("check-in", "Check ins"), ("Address", "addresses"),
    ],
)  # fmt: skip
def test_case_plural_and_accent_name_one_concept(one, other):
    assert key_of(one) == key_of(other)


@pytest.mark.parametrize(
    ("one", "other"), [("Plan", "Plane"), ("C", "C++"), ("C", "C#"), ("连接", "连接池"), ("🐘", "🐍")]
)
def test_other_words_do_not(one, other):
    assert key_of(one) != key_of(other)


def test_a_heading_of_several_names_is_found_by_each():
    glossary = Glossary.of_text("## SKU (Stock Keeping Unit)\n\nOne product.\n\n## Cart / Basket\n\nWhat is chosen.\n")
    found = [glossary.find(name).line for name in ("skus", "stock keeping unit", "cart", "Baskets")]
    assert found == [1, 1, 5, 5]


ASIDES = ["<!-- reviewed -->", "<!-- why -->", "[ref]: https://example.com/x"]
FURTHER = ["A second paragraph.", "```\n[code]: stays\n```", "| a | b |"]
CROWDED = "# Concepts\n\n### Crate\nA box.\n\n### Waybill\nA paper.\n{}\n\nOld rule. {}\n*Avoid:* docket\n\n{}\n\n{}\n"
CROWDED = CROWDED.format(*ASIDES[:2], "\n\n".join(FURTHER), ASIDES[2])


def test_an_update_replaces_only_the_definition_and_the_first_paragraph_of_rules():
    glossary = Glossary.of_text(CROWDED)
    text = glossary_edit.with_changes(glossary, glossary.require("Waybill"), "A label.", ["slip"], "New rule.")
    expected = CROWDED.replace("A paper.", "A label.").replace("Old rule. ", "New rule.\n")
    assert text == expected.replace("docket", "docket, slip")


def test_a_removed_entry_leaves_its_link_definitions_and_comments():
    glossary = Glossary.of_text(CROWDED)
    text = glossary_edit.without(glossary, glossary.require("Waybill"))
    assert text == "# Concepts\n\n### Crate\nA box.\n\n" + "\n".join(ASIDES) + "\n"
    assert Glossary.of_text(text).require("Crate").rules == ""
