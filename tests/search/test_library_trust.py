import json
import os

import pytest

from hardwon import libraries
from hardwon.libraries import ledger, manage
from hardwon.libraries.address import require_safe_address
from hardwon.search.index.extract import library_records
from hardwon.workspace.errors import HardwonError
from tests.project import Project
from tests.search.git_server import serving


@pytest.fixture
def platform(tmp_path):
    other = Project.create(tmp_path / "platform")
    other.lesson("pool-exhausted")
    other.commit()
    return other


def name_it(project, address, name="platform"):
    project.write("hardwon.toml", f"[libraries]\n{json.dumps(name)} = {json.dumps(address)}\n")


def sync_accepting(project):
    return manage.sync_libraries(project.workspace, accept=lambda library: True)


def entries(project):
    return library_records(project.workspace, "platform")


def test_only_an_accepted_library_is_contacted_and_only_by_sync(project, platform, tmp_path):
    with serving(tmp_path) as server:
        name_it(project, f"{server.url}/platform/.git")
        assert "not accepted" in project.run("library", "sync", code=1).stdout
        assert (server.requests, libraries.copies_in_use(project.workspace)) == ([], {})
        project.run("library", "sync", "--accept")
        assert server.requests
        server.requests.clear()
        manage.list_libraries(project.workspace)
        assert libraries.open_lesson(project.workspace, entries(project)[0].card.path)
        assert server.requests == []


def test_acceptance_is_tied_to_the_address(project, platform, tmp_path):
    manage.add_library(project.workspace, "platform", platform.root.as_uri())
    with serving(tmp_path) as server:
        name_it(project, f"{server.url}/platform/.git")
        assert [each.status for each in manage.sync_libraries(project.workspace)] == ["not_accepted"]
        assert (server.requests, libraries.copies_in_use(project.workspace)) == ([], {})


def test_acceptance_is_tied_to_where_a_link_leads(project, platform, tmp_path):
    private = Project.create(tmp_path / "private", git=False)
    private.lesson("private")
    (project.root / "shared").symlink_to(platform.root)
    name_it(project, "./shared")
    sync_accepting(project)
    (project.root / "shared").unlink()
    (project.root / "shared").symlink_to(private.root)
    assert [each.status for each in manage.sync_libraries(project.workspace)] == ["not_accepted"]


def test_another_user_must_accept_even_what_the_cache_holds(project, platform, tmp_path, monkeypatch):
    manage.add_library(project.workspace, "platform", "../platform")
    monkeypatch.setenv("HARDWON_CONFIG_DIR", str(tmp_path / "colleague"))
    assert libraries.copies_in_use(project.workspace) == {}
    with pytest.raises(HardwonError, match="not in use here"):
        libraries.open_lesson(project.workspace, "platform:pool-exhausted")


@pytest.mark.parametrize(
    "address",
    [
        "",
        "--upload-pack=true",
        "ext::true",
        "fd::7",
        "helper://example.com/x",
        "ssh://-oOption/x",
        "ssh://%2doOption/x",
        "git@-oOption:x",
        "example.com:-x",
        "https://example.com/a\nb",
        "../a\0b",
    ],
)
def test_what_git_could_take_for_an_option_or_a_program_is_refused(address):
    with pytest.raises(HardwonError, match="is not a library's address"):
        require_safe_address(address)


@pytest.mark.parametrize(
    "address",
    [
        "https://example.com/acme/platform.git",
        "https://acme@example.com:8443/acme/My%20Project/_git/platform",
        "https://example.com:8443/@acme/platform",
        "ssh://git@example.com:2222/~acme/platform",
        "git@example.com:acme/platform.git",
        "alias:platform",
        "file:///srv/my lessons",
        "../a folder/with:colon",
    ],
)
def test_ordinary_addresses_pass(address):
    assert require_safe_address(address) is None


def test_an_invalid_address_in_the_settings_is_never_run_even_with_accept(project, tmp_path):
    ran = tmp_path / "ran"
    project.git("config", "--global", "protocol.ext.allow", "always")
    name_it(project, f"ext::touch {ran}")
    assert [each.status for each in sync_accepting(project)] == ["invalid"]
    assert (ran.exists(), ledger.accepted()) == (False, {})
    manage.remove_library(project.workspace, "platform")
    assert project.snapshot() == {}


@pytest.mark.parametrize(
    "form",
    [
        "http://me:{secret}@{host}/x",
        "http://me:a/{secret}@{host}/x",
        "http://{secret}@{host}/x",
        "http://{host}/x?t={secret}",
    ],
)
def test_a_credential_is_neither_written_nor_printed(project, tmp_path, form):
    secret = "ghp_" + "aB3d" * 6
    with serving(tmp_path) as server:
        url = form.format(secret=secret, host=server.url.removeprefix("http://"))
        with pytest.raises(HardwonError, match="holds a credential") as refusal:
            manage.add_library(project.workspace, "platform", url)
        assert project.snapshot() == {}
        name_it(project, url)
        assert secret not in f"{refusal.value} {sync_accepting(project)}"
        assert server.requests == []


def test_git_does_the_access_control(project, platform, tmp_path, isolated):
    with serving(tmp_path, login="me:opensesame") as server:
        url = f"{server.url}/platform/.git"
        assert "terminal prompts disabled" in project.run("library", "add", "platform", url, code=2).stderr
        (isolated / ".git-credentials").write_text(server.url.replace("//", "//me:opensesame@") + "\n")
        project.git("config", "--global", "credential.helper", "store")
        assert manage.add_library(project.workspace, "platform", url)[0].lessons == 1
    assert "opensesame" not in project.read("hardwon.toml")


def test_a_plain_file_server_will_do(project, platform, tmp_path):
    platform.git("update-server-info")
    with serving(tmp_path, plain=True) as server:
        assert manage.add_library(project.workspace, "platform", f"{server.url}/platform/.git")[0].lessons == 1


@pytest.mark.parametrize("through_git", [True, False])
def test_nothing_outside_a_library_is_read(project, platform, tmp_path, through_git):
    outside = Project.create(tmp_path / "outside", git=False)
    secret = outside.root / outside.lesson("private-matter")
    (platform.root / "docs/solutions/link.md").symlink_to(secret)
    (platform.root / "docs/solutions/folder").symlink_to(secret.parent)
    platform.write("hardwon.toml", f"folder = {json.dumps(str(secret.parent))}\n")
    platform.commit()
    manage.add_library(project.workspace, "platform", platform.root.as_uri() if through_git else "../platform")
    assert [record.card.title for record in entries(project)] == ["Pool exhausted"]
    assert not any(file.is_symlink() for file in ledger.home().rglob("*"))
    (copy,) = ledger.copies().values()
    for name in (str(secret), os.path.relpath(secret, copy.root)):
        with pytest.raises(HardwonError, match="no lesson is called"):
            libraries.open_lesson(project.workspace, f"platform:{name}")


def test_a_library_sets_off_no_filter_or_hook(project, platform, tmp_path):
    platform.write(".gitattributes", "*.md filter=media\n")
    platform.commit()
    ran, hook = tmp_path / "ran", tmp_path / "hooks" / "post-index-change"
    hook.parent.mkdir()
    hook.write_text(f"#!/bin/sh\ntouch {ran}\n")
    hook.chmod(0o755)
    project.git("config", "--global", "filter.media.smudge", f"touch {ran}; cat")
    project.git("config", "--global", "core.hooksPath", str(hook.parent))
    assert manage.add_library(project.workspace, "platform", platform.root.as_uri())[0].lessons == 1
    assert not ran.exists()


def test_a_librarys_own_libraries_are_not_followed(project, platform, tmp_path):
    with serving(tmp_path) as server:
        name_it(platform, f"{server.url}/further", "further")
        platform.commit()
        manage.add_library(project.workspace, "platform", platform.root.as_uri())
        manage.sync_libraries(project.workspace)
        assert (server.requests, list(libraries.copies_in_use(project.workspace))) == ([], ["platform"])


def test_a_library_brings_no_guards_and_says_nothing_of_this_repositorys_files(project, platform):
    guard = "guards:\n  - regex: eval\n    paths: ['**']\n    message: No.\nsupersedes: pool-exhausted.md\n"
    platform.lesson("strict", front=guard, solution="Edit `src/pool.py` and `make_pool()`.")
    platform.write("docs/solutions/huge.md", "x" * 3_000_000)
    manage.add_library(project.workspace, "platform", "../platform")
    _, new = entries(project)
    assert not any([new.card.guards, new.paths, new.symbols])
    project.lesson("pool-exhausted")
    hits = project.json("recall", "pool exhausted")["hits"]
    statuses = {hit["origin"]: hit["status"] for hit in hits if hit["path"].endswith("pool-exhausted.md")}
    assert statuses == {"": "", "platform": "superseded"}
