import html

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hardwon.documents import escape, slug_of_path, without_fences
from tests.documents.typed import examples


@pytest.mark.parametrize(
    "text",
    [
        "a\n```py\ncode\n```\nb",
        "a\n  ~~~\n  ```\n  code\n  ~~~\nb",
        "a\n````\n```\ncode\n```\n````\nb",
        "a\nb\n```\ncut off",
    ],
)
def test_fenced_code_is_taken_out(text):
    assert without_fences(text).split() == ["a", "b"]


def test_a_code_span_is_not_a_fence():
    assert without_fences("```x``` fails\nb") == "```x``` fails\nb"


@examples
@given(st.text("a_*`[]()<>&~|\\!;#", min_size=1))
def test_escaped_text_is_shown_as_typed(text):
    shown = MarkdownIt("commonmark").enable("strikethrough").renderInline(escape(text))
    assert shown == html.escape(text)


@pytest.mark.parametrize("path", ["Pool", "a/Pool.md", "a/Pool.MD", "a/Pool/README.md", "a/Pool/index.md"])
def test_the_slug_of_a_path(path):
    assert slug_of_path(path) == "Pool"
