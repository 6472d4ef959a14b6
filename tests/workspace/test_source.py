import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.workspace.source import Source
from tests.documents.typed import examples

TEXT = "# Café\n\nIt’s “slow” — old\n"
UNICODE = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("bom", "codec"), [("", "cp1252"), *((bom, codec) for bom in ("", "\ufeff") for codec in UNICODE)]
)
def test_a_file_reads_clean_and_is_edited_as_it_was_saved(bom, codec, newline):
    def saved(text):
        return (bom + text.replace("\n", newline)).encode(codec)

    source, edited = Source(saved(TEXT)), TEXT.replace("old", "néw\nline")
    assert source.text == TEXT
    assert source.encode(edited) == saved(edited)


@examples
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_utf_8_is_never_misread(text):
    assert Source(text.encode()).text == text


def test_a_stray_byte_leaves_the_rest_as_it_is():
    assert Source("问题 — caf".encode() + b"\xe9 \xc3\xa9\n").text == "问题 — café é\n"


def test_a_windows_1252_file_takes_any_character():
    data = Source(TEXT.encode("cp1252")).encode(TEXT + "a → é\n")
    assert data.startswith(TEXT.encode("cp1252"))
    assert Source(data).text == TEXT + "a → é\n"
