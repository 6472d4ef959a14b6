from hardwon.workspace.git_log import read_log


def test_a_log_gives_each_commits_message_and_files_whatever_their_names(project):
    project.write(":odd\nname", "text\n")
    first = project.commit("Start\n\n:looks like a change\n\x01and like a commit", date="2024-05-06T10:00:00Z")
    (project.root / ":odd\nname").rename(project.root / "café.txt")
    project.commit("Move")
    project.commit("Nothing")
    empty, moved, start = read_log(project.workspace.git, "HEAD", renames=True)
    assert (empty.subject, empty.files, moved.parents) == ("Nothing", [], [first])
    assert [change[:3] for change in moved.changes] == [("R", "café.txt", ":odd\nname")]
    assert (start.id, str(start.date), start.files) == (first, "2024-05-06", [":odd\nname"])
    assert (start.author, start.body) == ("Test <test@example.com>", ":looks like a change\n\x01and like a commit\n")
    assert [each.subject for each in read_log(project.workspace.git, paths=["café.txt"], changes=False)] == ["Move"]
