import json
import shutil
import subprocess
import sys
from pathlib import Path

import hardwon

ROW = 'Field("platforms", "names", "Where it happens.", ("os",), flags=("--platform",)),'
LESSON = "docs/solutions/best-practices/quote-paths.md"


def test_a_new_field_is_one_row_of_the_table(project, tmp_path_factory, monkeypatch):
    copy = tmp_path_factory.mktemp("source")
    shutil.copytree(Path(hardwon.__file__).parent, copy / "hardwon")
    table = copy / "hardwon/documents/fields.py"
    table.write_text(table.read_text().replace("_ROWS = (", f"_ROWS = ({ROW}", 1))
    monkeypatch.setenv("PYTHONPATH", str(copy))

    def run(*args):
        done = subprocess.run(
            [sys.executable, "-m", "hardwon", *args], cwd=project.root, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "Where it happens." in run("capture", "--help")
    draft = {"title": "Quote paths", "problem_type": "best_practice", "module": "build", "severity": "low"}
    draft |= {"problem": "A space splits a path.", "solution": "Put quotes around it.", "verified": True}
    project.write("draft.json", json.dumps(draft | {"os": "haiku, TODO"}))
    run("capture", "draft.json")
    assert "platforms:\n  - haiku\n---" in project.read(LESSON)
    assert LESSON in run("recall", "haiku", "--json")

    project.write(LESSON, project.read(LESSON).replace("platforms:\n  - haiku", "platforms: haiku, plan9"))
    run("check", "--fix")
    assert "platforms: [haiku, plan9]" in project.read(LESSON)
