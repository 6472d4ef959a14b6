import pytest

from hardwon.analysis.diffs import parse_diff, patched
from hardwon.analysis.file_kinds import is_test_file, kind_of


def test_a_diff_from_git_gives_each_files_paths_and_numbered_lines(project):
    files = {"a b.sql": "one\n-- note\nthree\n", "gone.txt": "bye\n", "old.txt": "kept\n" * 9, 'é"x.txt': "x"}
    for path, text in files.items():
        project.write(path, text)
    project.commit()
    project.write("a b.sql", "one\n++ more\nthree\n")
    project.write('é"x.txt', "y")
    project.write("new.bin", "\0\1")
    project.git("mv", "old.txt", "moved here.txt")
    project.git("rm", "gone.txt")
    project.git("add", "-A")
    found = {(each.old_path, each.new_path): each.hunks for each in parse_diff(project.git("diff", "--cached", "-M"))}
    lines = {paths: [line for hunk in hunks for line in hunk.lines()] for paths, hunks in found.items()}
    assert lines == {
        ("a b.sql", "a b.sql"): [(" ", 1, "one"), ("-", 2, "-- note"), ("+", 2, "++ more"), (" ", 3, "three")],
        ("gone.txt", ""): [("-", 1, "bye")],
        ("old.txt", "moved here.txt"): [],
        ("", "new.bin"): [],
        ('é"x.txt', 'é"x.txt'): [("-", 1, "x"), ("+", 1, "y")],
    }


def test_a_plain_diff_with_windows_line_ends_may_be_cut_off():
    diff = "--- one\t2026\n+++ one\n@@ -3 +3,0 @@ def f():\n-a\r\n--- two\n+++ two\n@@ -1,9 +1,9 @@\n+b\r\n"
    one, two = parse_diff(diff)
    assert (one.path, one.hunks[0].heading, one.hunks[0].removed) == ("one", "def f():", ["a"])
    assert (two.path, two.hunks[0].added) == ("two", ["b"])


def test_an_edited_diff_applies_whatever_its_counts_say():
    assert patched("a\nb\n", "@@ -2 +2 @@\n-b\n+c\n+d\n\\ No newline at end of file\n") == "a\nc\nd"


@pytest.mark.parametrize(
    "path", ["tests/a.py", "a_test.go", "a.spec.ts", "src/CartTest.java", "cli.bats", "test-fs.js"]
)
def test_a_test_file_is_one_for_guards_and_for_history(path):
    assert is_test_file(path)
    assert kind_of(path) == "test"


@pytest.mark.parametrize("path", ["src/latest.py", "src/Contest.java", "docs/test-plan.md"])
def test_a_name_that_only_contains_the_word_is_no_test(path):
    assert not is_test_file(path)
