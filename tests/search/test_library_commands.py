import shutil

import pytest

from hardwon import libraries
from hardwon.libraries import ledger, manage
from hardwon.search.index import sources
from hardwon.search.index.extract import library_records
from hardwon.workspace import places
from hardwon.workspace.errors import HardwonError
from tests.project import Project
from tests.search.git_server import serving
from tests.terminal import converse


@pytest.fixture
def platform(tmp_path):
    other = Project.create(tmp_path / "platform")
    other.lesson("pool-exhausted", problem="QueuePool limit of size 5 overflow 10 reached", solution="Close sessions.")
    other.write("src/pool.py", "SIZE = 5\n")
    other.commit()
    other.git("config", "uploadpack.allowFilter", "true")
    return other


def titles(project, name="platform"):
    return sorted(record.card.title for record in library_records(project.workspace, name))


def statuses(project):
    return {library.name: library.status for library in manage.list_libraries(project.workspace)}


def only_copy():
    (copy,) = ledger.copies().values()
    return copy.root


def test_add_list_sync_and_remove_from_the_command_line(project, platform):
    assert "Added platform: 1 lesson" in project.run("library", "add", "platform", platform.root.as_uri()).stdout
    (listed,) = project.json("library", "list")["libraries"]
    assert (listed["status"], listed["lessons"], listed["revision"]) == ("ready", 1, platform.git("rev-parse", "HEAD"))
    platform.lesson("second")
    platform.commit()
    assert "2 lessons, updated" in project.run("library", "sync").stdout
    project.run("library", "remove", "platform")
    assert project.snapshot() == {}
    assert not list(ledger.home().rglob("*.md"))
    assert ledger.accepted() == {}


def test_the_checkout_is_sparse_and_shallow(project, platform):
    platform.write("docs/solutions/runtime-errors/trace.png", b"\x89PNG")
    platform.commit()
    manage.add_library(project.workspace, "platform", platform.root.as_uri())
    copy = Project(only_copy())
    assert list(copy.snapshot()) == ["docs/solutions/runtime-errors/pool-exhausted.md"]
    assert copy.git("rev-list", "--count", "HEAD") == "1"
    assert f"?{platform.git('rev-parse', 'HEAD:src/pool.py')}" in copy.git(
        "rev-list", "--objects", "--missing=print", "HEAD"
    )


@pytest.mark.parametrize("through_git", [True, False])
@pytest.mark.parametrize(
    ("settings", "text", "folder"),
    [
        ("hardwon.toml", 'folder = "notes [old]"\n', "notes [old]"),
        ("pyproject.toml", '[tool.hardwon]\nfolder = "kb"\n', "kb"),
        (".compound-engineering/config.yaml", "docs_root: wiki\n", "wiki/solutions"),
        ("hardwon.toml", "not = = toml", "memory/solutions"),
    ],
)
def test_lessons_are_found_where_the_library_keeps_them(project, platform, through_git, settings, text, folder):
    platform.write(settings, text)
    platform.write(f"{folder}/deep/🐘 UPPER.MD", "# Elephant\r\n\r\nText\r\n".encode("utf-16"))
    platform.commit()
    manage.add_library(project.workspace, "platform", platform.root.as_uri() if through_git else str(platform.root))
    assert titles(project) == ["Elephant", "Pool exhausted"]


def test_a_folder_is_taken_as_it_is_on_disk_and_named_from_the_root(project, platform):
    platform.lesson("uncommitted")
    project.write("src/a.py", "")
    project.run("library", "add", "platform", "../../platform", cwd="src")
    assert project.read("hardwon.toml") == '[libraries]\nplatform = "../platform"\n'
    assert titles(project) == ["Pool exhausted", "Uncommitted"]


def test_a_folder_in_the_home_folder_is_written_without_the_users_name(project, isolated):
    Project.create(isolated / "notes", git=False).lesson("mine")
    manage.add_library(project.workspace, "mine", str(isolated / "notes"))
    assert 'mine = "~/notes"' in project.read("hardwon.toml")
    assert titles(project, "mine") == ["Mine"]


def test_a_bare_repository_and_an_empty_one(project, platform, tmp_path):
    platform.git("clone", "--quiet", "--bare", ".", str(tmp_path / "bare.git"))
    empty = Project.create(tmp_path / "empty")
    manage.add_library(project.workspace, "platform", str(tmp_path / "bare.git"))
    manage.add_library(project.workspace, "empty", empty.root.as_uri())
    assert "has no lessons" in project.notes[-1]
    empty.lesson("first")
    empty.commit()
    assert [(each.lessons, each.changed) for each in manage.sync_libraries(project.workspace)] == [
        (1, False),
        (1, True),
    ]


@pytest.mark.parametrize("through_git", [True, False])
def test_the_stamp_changes_only_when_a_sync_brings_news(project, platform, through_git):
    manage.add_library(project.workspace, "platform", platform.root.as_uri() if through_git else str(platform.root))
    first = sources.scan(project.workspace)
    manage.sync_libraries(project.workspace)
    platform.git("rm", "--quiet", "-r", "docs")
    platform.lesson("newer")
    platform.commit()
    assert sources.scan(project.workspace) == first
    manage.sync_libraries(project.workspace)
    assert sources.scan(project.workspace) != first
    assert titles(project) == ["Newer"]
    assert list(only_copy().parent.iterdir()) == [only_copy()]


def test_an_unreachable_library_keeps_its_last_copy_and_the_others_go_on(project, platform, tmp_path):
    with serving(tmp_path) as server:
        manage.add_library(project.workspace, "platform", f"{server.url}/platform/.git")
    manage.add_library(project.workspace, "folder", str(platform.root))
    platform.lesson("second")
    lines = project.run("library", "sync", code=1).stdout
    assert "unreachable, keeps its copy" in lines
    assert "2 lessons, updated" in lines
    assert titles(project) == ["Pool exhausted"]


def test_a_library_that_cannot_be_fetched_is_not_added(project, tmp_path):
    for address in (str(tmp_path / "nowhere"), (tmp_path / "nowhere").as_uri()):
        with pytest.raises(HardwonError, match="the library gone was not added"):
            manage.add_library(project.workspace, "gone", address)
    assert (project.snapshot(), ledger.accepted(), ledger.copies()) == ({}, {}, {})


@pytest.mark.parametrize("damage", ["folder", "lesson", "ledger"])
def test_sync_mends_a_damaged_cache(project, platform, damage):
    manage.add_library(project.workspace, "platform", platform.root.as_uri())
    if damage == "folder":
        shutil.rmtree(places.cache_home())
    elif damage == "lesson":
        shutil.rmtree(only_copy() / "docs")
    else:
        (ledger.home() / "copies.json").write_text('{"x": [1')
    if damage != "lesson":
        assert statuses(project) == {"platform": "not_synced"}
        libraries.note_unused(project.workspace)
        assert "without the library platform" in project.notes[-1]
    manage.sync_libraries(project.workspace)
    assert titles(project) == ["Pool exhausted"]


def test_settings_keep_their_comments_and_line_ends(project, platform):
    before = '[project]\r\nname = "x"  # ours\r\n\r\n[tool.hardwon]\r\ndialect = "compound"  # agreed\r\n'
    project.write("pyproject.toml", before)
    manage.add_library(project.workspace, "platform", "../platform")
    assert project.read("pyproject.toml") == f'{before}\r\n[tool.hardwon.libraries]\r\nplatform = "../platform"\r\n'
    manage.remove_library(project.workspace, "platform")
    assert project.snapshot() == {"pyproject.toml": before.encode()}


def test_the_lessons_folder_itself_may_be_named_unless_it_is_ours(project, platform):
    library, _ = manage.add_library(project.workspace, "platform", "../platform/docs/solutions")
    assert (library.lessons, titles(project)) == (1, ["Pool exhausted"])
    assert "QueuePool" in project.run("show", "platform:pool-exhausted").stdout
    project.lesson("ours")
    with pytest.raises(HardwonError, match="is this repository"):
        manage.add_library(project.workspace, "again", "docs/solutions")


def test_dry_runs_write_nothing_and_contact_nobody(project, platform, tmp_path):
    with serving(tmp_path) as server:
        url = f"{server.url}/platform/.git"
        assert f'+platform = "{url}"' in project.run("library", "add", "platform", url, "--dry-run").stdout
        assert project.snapshot() == {}
        project.write("hardwon.toml", f'[libraries]\nplatform = "{url}"\n')
        assert "Would fetch platform" in project.run("library", "sync", "--accept", "--dry-run").stdout
        assert "-platform = " in project.run("library", "remove", "platform", "--dry-run").stdout
        assert server.requests == []
    assert statuses(project) == {"platform": "not_accepted"}


def test_a_name_or_an_address_is_used_once(project, platform):
    manage.add_library(project.workspace, "platform", "../platform")
    assert manage.add_library(project.workspace, "platform", str(platform.root))[1].is_empty
    for name, address, cause in [
        ("platform", platform.root.as_uri(), "is already ../platform"),
        ("twin", "../platform", "already the library platform"),
        ("me", ".", "is this repository"),
        ("../x", "../platform", "cannot name a library"),
    ]:
        with pytest.raises(HardwonError, match=cause):
            manage.add_library(project.workspace, name, address)
    with pytest.raises(HardwonError, match="Did you mean platform"):
        manage.remove_library(project.workspace, "platfrom")


def test_removing_a_library_leaves_it_to_another_repository_that_uses_it(project, platform, tmp_path):
    second = Project.create(tmp_path / "second")
    for each in (project, second):
        manage.add_library(each.workspace, "platform", "../platform")
    manage.remove_library(project.workspace, "platform")
    assert libraries.copies_in_use(project.workspace) == {}
    assert titles(second) == ["Pool exhausted"]


@pytest.mark.parametrize(("answer", "code", "status"), [("y", 0, "ready"), ("", 1, "not_accepted")])
def test_on_a_terminal_sync_shows_the_address_and_asks(project, platform, answer, code, status):
    project.write("hardwon.toml", '[libraries]\nplatform = "../platform"\n')
    ended, screen = converse(project, ["library", "sync"], [("[y/N]", answer)])
    assert "platform at ../platform" in screen
    assert (ended, statuses(project)) == (code, {"platform": status})


def test_a_lesson_opens_by_the_path_that_a_hit_shows_or_by_its_slug(project, platform):
    manage.add_library(project.workspace, "platform", "../platform")
    (record,) = library_records(project.workspace, "platform")
    assert record.card.path == "platform:docs/solutions/runtime-errors/pool-exhausted.md"
    for name in (record.card.path, "platform:pool-exh"):
        origin, lesson = libraries.open_lesson(project.workspace, name)
        assert (origin, lesson.path, lesson.subfolders) == ("platform", record.card.path, ["runtime-errors"])
    with pytest.raises(HardwonError, match=r"no lesson is called .TypeError: bad operand.(?! in the library)"):
        libraries.open_lesson(project.workspace, "TypeError: bad operand")
    with pytest.raises(HardwonError, match="no lesson is called 'zzz' in the library platform"):
        libraries.open_lesson(project.workspace, "platform:zzz")


def test_a_librarys_lesson_in_a_folder_of_its_own_is_marked_when_superseded(project, tmp_path):
    other = type(project).create(tmp_path / "folders")
    other.write("docs/solutions/old-way/README.md", "# Walrus cache is cold\n\n## Solution\n\nWarm the walrus.\n")
    other.lesson("new-way", front="supersedes: [docs/solutions/old-way/README.md]\n")
    other.commit()
    project.run("library", "add", "folders", other.root)
    new, old = project.json("recall", "walrus cache")["hits"][:2]
    assert (new["path"].endswith("/new-way.md"), old["status"]) == (True, "superseded")
