import yaml
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hardwon.documents import markdown, splice, yaml_text
from hardwon.documents.document import Document
from hardwon.documents.frontmatter import Frontmatter
from hardwon.documents.lesson import Lesson
from hardwon.documents.slug import slug_of
from hardwon.workspace.source import Source
from tests.documents.typed import examples, frontmatters, values

texts = st.one_of(values, st.text())
_BLOCKS = [
    *("", "", "prose", "# One", "## Two ##", " ### Three", "#tag", "===", "---", "***", "```", "```py", "````", "~~~"),
    *("  ```", "- item", "- ```", "1. step", "   more", "    code", "\tcode", "> quote", "> # Quoted", "<!--", "-->"),
    *("<div>", "</div>", "<pre>", "</pre>", "| a | b |", "``` a`b"),
]
bodies = st.lists(st.sampled_from(_BLOCKS), max_size=12).map("\n".join)


@examples
@given(st.one_of(st.binary(), st.builds("---\n{}{}\n{}".format, frontmatters, values, bodies).map(str.encode)))
def test_any_file_is_a_lesson_with_a_title(data):
    lesson = Lesson(Document("docs/solutions/any.md", Source(data)))
    assert lesson.to_dict()["title"]
    assert all(0 <= fault.line < len(lesson.document.front.lines) for fault in lesson.document.front.faults)


@examples
@given(texts, st.lists(texts, min_size=1, max_size=3))
@example("a", ["users'", "'a #1,!"])
@example("a", ['12"', "#,=] #"])
def test_what_is_written_reads_back_the_same_here_and_in_pyyaml(text, items):
    written = yaml_text.dump_yaml({"title": text, "symptoms": items, "tags": tuple(items), "nested": [{"note": text}]})
    expected = {"title": text, "symptoms": items, "tags": items, "nested": [{"note": text}]}
    front = Frontmatter(f"---\n{written}---\n")
    assert yaml.safe_load(written) == expected
    assert (front.values, front.faults) == (expected, [])


@examples
@given(frontmatters)
def test_frontmatter_without_faults_parses_with_pyyaml(typed):
    front = Frontmatter(f"---\nfirst: field\n{typed}---\n")
    if not front.faults:
        assert yaml.load(f"first: field\n{typed}", yaml.BaseLoader).keys() == front.values.keys()


@examples
@given(frontmatters, frontmatters, st.one_of(texts, st.lists(texts, min_size=1, max_size=2)), bodies)
def test_a_splice_changes_only_its_target(above, below, value, body):
    before, after = f"---\nfirst: field\n{above}", f"last: field\n{below}---\n\n{body}"
    text = f"{before}status:\n  - old\n{after}"
    if Frontmatter(text).values.get("status") != ["old"]:  # a quote that was opened above has swallowed it
        return
    assert splice.set_field(text, "status", value) == before + yaml_text.dump_yaml({"status": value}) + after
    assert splice.remove_field(text, "status") == before + after
    assert splice.extend_field(text, "status", ["new"]) == f"{before}status:\n  - old\n  - new\n{after}"


@examples
@given(bodies)
def test_the_outline_is_the_commonmark_parsers(body):
    tokens = MarkdownIt("commonmark").parse(body)
    outline = markdown.Outline(body)
    headings = [(int(each.tag[1]), each.map[0]) for each in tokens if each.type == "heading_open" and not each.level]
    assert [(each.level, each.line) for each in outline.headings] == headings
    assert [each.start for each in outline.fences] == [each.map[0] for each in tokens if each.tag == "code"]


@examples
@given(bodies)
def test_contained_text_leaves_the_next_section_standing(body):
    outline = markdown.Outline(f"## First\n\n{markdown.contained(body, 2)}\n\n## Next\n")
    assert [each.text for each in outline.headings if each.level <= 2] == ["First", "Next"]


@examples
@given(texts)
def test_any_title_gives_a_safe_file_name(title):
    slug = slug_of(title)
    assert 0 < len(slug.encode()) <= 100
    assert not set(slug) & set('/\\:*?"<>|. \0')
