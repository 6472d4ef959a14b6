import pytest

from tests.upkeep.aging import Aging


@pytest.fixture
def repo(tmp_path):
    return Aging.create(tmp_path / "repo").stocked()
