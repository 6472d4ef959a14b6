"""A scan is reused until something that it depends on changes."""

import shutil

from hardwon.upkeep import find_drift
from hardwon.upkeep.drift.scanner import DriftScanner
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
