"""A scan is reused until something that it depends on changes."""

import shutil
import time

import pytest

from hardwon.upkeep import drift_warnings, find_drift, known_drift
from hardwon.upkeep.drift.known import LONG_HISTORY, drift_cache
from hardwon.upkeep.drift.scanner import DriftScanner
from hardwon.workspace.locks import named_lock
from tests.upkeep.aging import PAY


def test_after_each_kind_of_change_the_cached_scan_gives_what_a_cold_one_does(repo, tmp_path):
    repo.citing("pay", f"`charge_card()` in `src/pay.py`:\n\n```python\n{PAY}```\n\nSee [[faxes]] and `lib/tax.py`.")
    faxes = repo.citing("faxes", "See `legacy/fax/` and `add_item()`.")
    repo.write("app/lib/tax.py", "RATE = 7\n")
    start = repo.commit()
    changes = [
        lambda: repo.write("src/pay.py", "def charge_card(order):\n    queue.put(order)\n"),
        repo.commit,
        lambda: repo.write("src/again.py", PAY),
        lambda: repo.move("legacy/fax", "src/fax"),
        lambda: repo.remove("src/cart.py"),
        lambda: repo.write("src/basket.py", "add_item(cart, 3)\n"),
        lambda: repo.remove("app"),
        lambda: repo.remove(faxes),
        lambda: repo.git("reset", "--quiet", "--hard", start),
    ]
    last, cache = find_drift(repo.workspace), repo.workspace.cache_dir
    for change in changes:
        change()
        warm = find_drift(repo.workspace)
        shutil.move(cache, tmp_path / "warm")
        assert warm == find_drift(repo.workspace) != last
        shutil.rmtree(cache)
        shutil.move(tmp_path / "warm", cache)
        last = warm


def test_only_the_lessons_that_a_commit_concerns_are_scanned_again(repo, monkeypatch):
    pay, _ = repo.citing("pay", "See `src/pay.py`."), repo.citing("cart", "See `src/cart.py`.")
    repo.commit()
    repo.drift()
    scanned, scan = [], DriftScanner._scan
    monkeypatch.setattr(DriftScanner, "_scan", lambda self, paths: scanned.extend(paths) or scan(self, paths))
    repo.write("src/tax.py", "RATE = 7\n")
    repo.commit()
    assert (repo.drift(), scanned) == ({}, [])
    repo.move("src/pay.py", "src/billing.py")
    assert (repo.drift(), scanned) == ({"src/pay.py": "src/billing.py"}, [pay])


def test_neither_a_lost_commit_nor_a_new_file_of_entries_has_other_lessons_scanned_again(repo, monkeypatch):
    repo.commit()
    pay = repo.citing("pay", "Fixed in abc1234.")
    repo.write("docs/postmortems/outage.md", "# Outage\n\nThe disk filled.\n")
    repo.commit()
    assert repo.drift() == {"abc1234": None}
    scanned, scan = [], DriftScanner._scan
    monkeypatch.setattr(DriftScanner, "_scan", lambda self, paths: scanned.extend(paths) or scan(self, paths))
    repo.write("docs/postmortems/leak.md", "# Leak\n\nThe pool ran dry.\n")
    repo.commit()
    assert (repo.drift(), scanned) == ({"abc1234": None}, ["docs/postmortems/leak.md"])
    repo.write("src/tax.py", "RATE = 7\n")
    landed = repo.commit("Charge once\n\n(cherry picked from commit abc1234)")
    assert (repo.drift(), scanned[1:]) == ({"abc1234": landed[:7]}, [pay])


@pytest.fixture
def long_history(repo):
    """A lesson whose file has moved, and one whose function has gone."""
    lessons = repo.citing("pay", "See `src/pay.py`."), repo.citing("cart", "Call `add_item()`.")
    repo.commit()
    for _ in range(LONG_HISTORY):
        repo.git("commit", "--quiet", "--allow-empty", "--message", "Work")
    repo.write("src/cart.py", "")
    repo.move("src/pay.py", "src/billing.py")
    return lessons


def wait_for_the_scan(repo):
    deadline = time.monotonic() + 60
    while drift_cache(repo.workspace, "background").load() and time.monotonic() < deadline:
        time.sleep(0.05)


def test_among_many_lessons_a_recall_scans_its_own_at_once_and_the_rest_in_the_background(repo):
    repo.write("src/pay.py", "def charge():\n    pass\n")
    lessons = [repo.citing(f"pay-{number}", "See `src/pay.py`.") for number in range(101)]
    repo.commit()
    repo.move("src/pay.py", "src/billing.py")
    for lesson in lessons[:2]:
        assert "moved to src/billing.py" in drift_warnings(repo.workspace, [lesson])[lesson][0]
    wait_for_the_scan(repo)
    assert "moved to src/billing.py" in known_drift(repo.workspace, lessons)[lessons[-1]][0]


def test_on_a_long_history_the_scan_goes_on_in_the_background_and_covers_every_lesson(repo, long_history):
    pay, cart = long_history
    drift_warnings(repo.workspace, [pay])
    wait_for_the_scan(repo)
    found = known_drift(repo.workspace, long_history)
    assert "moved to src/billing.py" in found[pay][0]
    assert "add_item" in found[cart][0]
    assert drift_warnings(repo.workspace, long_history) == found
    assert not drift_cache(repo.workspace, "background").load()


def test_on_a_long_history_recall_answers_although_no_scan_finishes(repo, long_history):
    with named_lock(repo.workspace, "drift", "the scan for drift", 0):
        assert drift_warnings(repo.workspace, long_history) == {}


def test_where_git_refuses_check_says_so_once_and_does_not_call_the_lessons_clean(repo):
    repo.citing("pay", "See `src/pay.py`.")
    repo.commit()
    repo.remove("src/pay.py")
    done = repo.run("check", "--only", "drift", env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}, code=1)
    assert done.stderr.count("safe.directory") == 1
    assert done.stdout == "The check is incomplete: drift was not looked for.\n"
