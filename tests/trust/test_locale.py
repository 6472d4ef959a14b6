import pytest


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_pipes_carry_utf8_whatever_the_locale(project, encoding):
    project.lesson("cache", "缓存 is never cleared")
    found = project.run("recall", "-", stdin="缓存 is never cleared", env={"PYTHONIOENCODING": encoding})
    assert "缓存 is never cleared" in found.stdout
