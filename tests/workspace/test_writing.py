import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.workspace import changes
from hardwon.workspace.errors import BusyError, HardwonError
from hardwon.workspace.locks import named_lock
from hardwon.workspace.logs import append_record
from hardwon.workspace.source import Source
from tests.documents.saved import SAVED
from tests.documents.typed import examples

HOLDER = """
import sys
from hardwon.workspace.locks import named_lock
from hardwon.workspace.workspace import Workspace
with named_lock(Workspace(), "it", "it", 0):
    print(flush=True)
    sys.stdin.read()
"""


def write(project, texts):
    return changes.apply(project.workspace, [changes.change_to(project.workspace, *each) for each in texts.items()])


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_an_edit_keeps_the_encoding_and_line_ends(project, save):
    project.write("a.md", save("café\nold\n"))
    write(project, {"a.md": "café\nnew\nnaïve\n"})
    assert project.snapshot() == {"a.md": save("café\nnew\nnaïve\n")}


@examples
@given(st.lists(st.sampled_from([b"a", b"b", b"\xe9", "é".encode(), b"\x81", b"\n", b"\r\n", b"\r"])).map(b"".join))
def test_untouched_lines_keep_their_exact_bytes(rest):
    source = Source(b"old\n" + rest)
    edited = source.encode(source.text.replace("old", "new"))
    assert edited.endswith(rest)
    assert Source(edited).text == source.text.replace("old", "new")


def test_a_write_keeps_permissions_and_links(project):
    project.write("real.md", "old")
    (project.root / "real.md").chmod(0o640)
    (project.root / "link.md").symlink_to("real.md")
    write(project, {"link.md": "new"})
    assert (project.read("real.md"), (project.root / "real.md").stat().st_mode & 0o777) == ("new", 0o640)


def test_nothing_is_written_if_a_file_changed_meanwhile(project):
    planned = [changes.change_to(project.workspace, path, "ours") for path in ("a.md", "b.md")]
    project.write("b.md", "theirs")
    with pytest.raises(HardwonError, match=r"b\.md: changed while"):
        changes.apply(project.workspace, planned)
    assert project.snapshot() == {"b.md": b"theirs"}


def test_nothing_is_written_through_a_link_that_leads_outside(project, tmp_path):
    (project.root / "docs").symlink_to(tmp_path)
    with pytest.raises(HardwonError, match="leads outside"):
        write(project, {"docs/a.md": "text"})
    assert not (tmp_path / "a.md").exists()


def test_nothing_is_deleted_unless_the_writes_succeed(project):
    project.write("old.md", "old")
    project.write("file", "")
    with pytest.raises(HardwonError, match="cannot be written"):
        write(project, {"old.md": None, "file/new.md": "new"})
    assert project.read("old.md") == "old"


def test_a_diff_is_one_that_git_applies(project):
    project.write("a.md", "one\ntwo")
    project.write("gone.md", "x\n")
    texts = {"a.md": "one\n\x0cthree", "gone.md": None, "new.md": "y\n"}
    diff = changes.diff_of(changes.change_to(project.workspace, *each) for each in texts.items())
    project.workspace.git.run("apply", stdin=diff)
    assert project.snapshot() == {path: text.encode() for path, text in texts.items() if text}


def test_a_lock_names_its_holder_and_dies_with_it(project):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER], cwd=project.root, **pipes) as holder:
        holder.stdout.readline()
        with (
            pytest.raises(BusyError, match=rf"process {holder.pid}.*it\.lock"),
            named_lock(project.workspace, "it", "it", 0),
        ):
            pass
        holder.kill()
    with named_lock(project.workspace, "it", "it", 0):
        assert project.snapshot() == {}


def test_a_log_fails_open_and_survives_a_torn_line(project):
    reporter = project.workspace.reporter
    project.write("log", '{"torn')
    append_record(project.root / "log", {"a": 1}, reporter)
    append_record(project.root / "log" / "under-a-file", {"a": 1}, reporter)
    assert json.loads(project.read("log").split("\n")[1]) == {"a": 1}
    assert len(project.notes) == 1


def test_git_holds_only_what_is_committed_as_it_is(project):
    git, path = project.workspace.git, project.write("a.md", "one")
    assert not git.holds(path)
    project.commit()
    assert git.holds(path)
    assert git.blobs(["HEAD:none", "HEAD:a.md"]) == {"HEAD:a.md": b"one"}
    project.write(path, "two")
    assert not git.holds(path)


def test_reading_a_diff_runs_no_program_that_the_repository_names(project):
    project.write(".gitattributes", "* diff=own\n")
    project.commit()
    for setting in ("diff.own.command", "diff.own.textconv", "core.fsmonitor"):
        project.git("config", setting, "touch ran; cat")
    project.write(".gitattributes", "* diff=own\n# edited\n")
    assert "+# edited" in project.workspace.git.diff()
    assert not os.path.exists(project.root / "ran")
