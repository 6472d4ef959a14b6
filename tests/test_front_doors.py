import importlib
import subprocess
import sys
from pathlib import Path

import pytest

import hardwon
from hardwon.exports import exported_names

DOORS = [file for file in Path(hardwon.__file__).parent.glob("*/__init__.py") if "lazy_exports" in file.read_text()]


@pytest.mark.parametrize("door", DOORS, ids=lambda door: door.parent.name)
def test_every_export_is_the_thing_itself(door):
    package = importlib.import_module(f"hardwon.{door.parent.name}")
    for name, module in exported_names(door).items():
        assert getattr(package, name) is getattr(importlib.import_module(module), name)
        assert name not in [each.stem for each in door.parent.iterdir()], "a submodule would hide it once imported"


def test_a_front_door_imports_only_what_is_asked_for():
    script = "import sys; from hardwon.documents import lesson_folders; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "hardwon.documents.discovery" in loaded
    assert not {"yaml", "pydantic", "hardwon.documents.lesson"} & {*loaded}
