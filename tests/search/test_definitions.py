import pytest

from hardwon import Repo
from hardwon.search import Search


@pytest.mark.parametrize("query", ["Credit note", "credit notes", "what is a credit note?", "voucher"])
def test_a_concepts_name_puts_it_above_the_lessons_that_use_it(project, query):
    project.write("CONCEPTS.md", "# Concepts\n\n### Credit note\nA promise to pay back.\n*Avoid:* voucher\n")
    project.lesson("credit", "Credit note or voucher is lost", problem="A credit note, once a voucher, was lost.")
    first, second = Repo(project.root).recall(query)
    assert (first.kind, first.title, first.confident, second.kind) == ("concept", "Credit note", True, "lesson")


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("src/Pool.java", "class Pool {\n    public void drainAll(int count) {\n    }\n}\n"),
        ("src/pool.ts", "class Pool {\n  async drainAll(count: number): Promise<void> {\n  }\n}\n"),
        ("src/pool.c", "static int drainAll(struct pool *pool)\n{\n}\n"),
    ],
)
def test_a_file_brings_the_lesson_on_a_method_that_it_defines(project, path, code):
    lesson = project.lesson("drain", "Draining hangs", problem="`drainAll()` waits for ever.")
    project.write(path, code)
    project.write("src/caller.ts", "function stop() {\n  const drainAll = pool.drainAll\n  drainAll(1);\n}\n")
    search = Search(project.workspace)
    assert [(hit.path, hit.why) for hit in search.for_file(path)] == [(lesson, "cites drainAll")]
    assert search.for_file("src/caller.ts") == []
