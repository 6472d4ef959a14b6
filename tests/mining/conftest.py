import pytest

from tests.mining.chat_server import serving


@pytest.fixture
def server(monkeypatch):
    """The user's model, behind a server on loopback."""
    with serving(monkeypatch) as running:
        yield running
