import pytest

from tests.capture.drafts import DEADLOCK, capture

KEY = "-----BEGIN RSA PRIVATE KEY-----\nMIIEowIBAAKCAQEAq7Zk3\nb9Xw2Lr5T\n-----END RSA PRIVATE KEY-----"
SECRETS = [
    ("API_KEY=q7Zk3b9Xw2Lr5T", "q7Zk3b9Xw2Lr5T", "secret value"),
    ("Authorization: Bearer q7Zk3b9Xw2Lr5T", "q7Zk3b9Xw2Lr5T", "bearer token"),
    (KEY, "q7Zk3", "private key"),
    ("postgres://app:q7Zk3b9X@db.internal/shop", "q7Zk3b9X", "URL password"),
    ("written to quokka@shop-mail.io", "quokka", "e-mail address"),
    ("/home/quokka/shop/app.py", "quokka", "home folder name"),
    ("C:\\Users\\quokka\\shop", "quokka", "home folder name"),
]


def stored(project, home):
    """All that is on disk, the cache and git's folder included."""
    files = [*project.root.rglob("*"), *home.rglob("*")]
    return b" ".join(file.name.encode() + file.read_bytes() for file in files if file.is_file()).lower()


@pytest.mark.parametrize(("text", "secret", "kind"), SECRETS)
def test_a_secret_in_any_part_is_stored_nowhere_and_is_named(project, isolated, text, secret, kind):
    parts = {key: f"{DEADLOCK[key]} {text}" for key in ("title", "problem", "solution")}
    parts |= {"symptoms": [text], "related": [text], "sections": {"Log": text}, "fields": {"note": [text]}}
    outcome = capture(project, DEADLOCK | parts | {"verified": text}, commit=True)
    assert set(outcome.redacted) == {kind}
    assert secret.lower().encode() not in stored(project, isolated)
    assert secret.lower() not in project.git("log", "--patch").lower()


def test_a_further_case_is_redacted_too(project):
    path = capture(project, DEADLOCK).path
    outcome = capture(project, {"problem": "It hung with API_KEY=q7Zk3b9Xw2Lr5T set."}, into=path)
    assert outcome.redacted == ["secret value"]
    assert "It hung with API_KEY=[REDACTED] set." in project.read(path)


def test_harmless_look_alikes_stay(project):
    harmless = (
        "See task-queue-interruption-recovery-notes, commit 3f2a9c1e7b5d4f60a8c2e1d3b4a5968778695a4b, "
        "git@github.com:acme/shop.git, dev@example.com, API_KEY=<your-key> and TOKEN=${TOKEN}."
    )
    outcome = capture(project, DEADLOCK | {"problem": harmless})
    assert outcome.redacted == []
    assert harmless in project.read(outcome.path)


def test_the_settings_allow_a_value(project):
    project.write("hardwon.toml", 'allow = ["*@shop-mail.io"]\n')
    outcome = capture(project, DEADLOCK | {"problem": "Write to ops@shop-mail.io, not quokka@other-mail.io."})
    assert "Write to ops@shop-mail.io, not [EMAIL]." in project.read(outcome.path)
