import pytest

from hardwon.documents.draft_file import parse_draft
from hardwon.workspace.errors import HardwonError

DRAFT = {"title": "Slow start", "solution": "Run:\n\n```sh\nmake\n```"}
YAML = "title: Slow start\nsolution: |-\n  Run:\n\n  ```sh\n  make\n  ```\n"
JSON = '{"title": "Slow start", "solution": "Run:\\n\\n```sh\\nmake\\n```"}\n'
MARKDOWN = f"---\ntitle: Slow start\n---\n\n## Solution\n\n{DRAFT['solution']}\n"


@pytest.mark.parametrize(
    ("extension", "text"),
    [
        *(("yaml", form.format(YAML)) for form in ("{}", "---\n{}", "---\n{}---\n", "---\n{}...", "```yaml\n{}```\n")),
        *(("json", form.format(JSON)) for form in ("{}", "\n```json\n{}```")),
        *(("md", form.format(MARKDOWN)) for form in ("{}", "\n\n{}", "````markdown\n{}````\n")),
    ],
)
def test_a_draft_reads_the_same_with_marks_or_a_fence_around_it(extension, text):
    assert parse_draft(text) == parse_draft(text, f"draft.{extension}") == DRAFT


def test_an_error_inside_a_fence_keeps_its_line():
    with pytest.raises(HardwonError, match=r"draft\.yaml:4: title is given twice"):
        parse_draft("```yaml\n---\ntitle: One\ntitle: Two\n```\n", "draft.yaml")
