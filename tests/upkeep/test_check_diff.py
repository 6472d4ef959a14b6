"""`check --diff` reports only what a change brought."""

from hardwon.upkeep import run_check

CUT = "related_pr: PR #685\n"


def brought(repo, base, **options):
    return {(each.path, each.code) for each in run_check(repo.workspace, diff=base, **options).findings}


def test_old_findings_stay_quiet_though_their_lesson_is_edited_or_moved(repo):
    edited, moved = repo.citing("edited", "Wait.", front=CUT), repo.citing("moved", "Go.", front=CUT)
    repo.citing("untouched", "Stay.", front=CUT)
    base = repo.commit()
    assert repo.run("check", "--diff").stdout == "Nothing new since HEAD.\n"
    repo.move(moved, moved.replace("moved", "renamed"))
    repo.write(edited, repo.read(edited).replace("module:", "summary: TypeError: bad\nmodule:"))
    new = repo.citing("new", "Run.", front=CUT)
    assert brought(repo, base) == {(edited, "unquoted-colon"), (new, "value-cut")}
    repo.commit()
    assert brought(repo, "HEAD") == set()
    repo.run("check", "--diff", base, code=1)


def test_a_branch_answers_for_the_drift_and_broken_links_that_it_caused_and_no_others(repo):
    pay, cart = repo.citing("pay", "See `src/pay.py`."), repo.citing("cart", "See `src/cart.py`.")
    linking, linked = repo.citing("linking", "See [it](linked.md)."), repo.citing("linked", "Wait.")
    repo.commit()
    repo.move("src/cart.py", "src/basket.py")
    repo.git("branch", "base")
    repo.move("src/pay.py", "src/billing.py")
    repo.remove(linked)
    assert brought(repo, "base") == {(linking, "link-broken")}
    assert brought(repo, "base", drift=True) == {(pay, "drift-path"), (linking, "drift-link")}
    assert cart in {each.doc for each in run_check(repo.workspace, drift=True).drift}


def test_an_unknown_base_is_named(repo):
    repo.commit()
    assert "nowhere" in repo.run("check", "--diff", "nowhere", code=2).stderr
