from tests.interface import interface, pinned


def test_the_public_interface_keeps_all_that_was_released(tmp_path):
    now = interface(tmp_path)
    assert sorted(pinned() - now) == [], "programs depend on these"
    assert sorted(now - pinned()) == [], "pin them: python -m tests.interface >> tests/interface.txt"
