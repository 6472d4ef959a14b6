"""A real repository for a test to work in."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from hardwon.workspace.reporter import Reporter
from hardwon.workspace.workspace import Workspace

HARDWON = shutil.which("hardwon", path=Path(sys.executable).parent)
ROOT = Path(__file__).parent.parent


class Project:
    def __init__(self, root):
        self.root = Path(root)
        self.notes = []

    @classmethod
    def create(cls, root, git=True):
        project = cls(root)
        project.root.mkdir(parents=True, exist_ok=True)
        if git:
            project.git("init", "--quiet")
        return project

    @property
    def workspace(self):
        """A new workspace, whose notes gather in `notes`."""
        return Workspace(self.root, Reporter(self.notes.append))

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def lesson(self, slug, title=None, *, problem="It broke.", solution="Mend it.", front="", body=""):
        """Write a valid autolearn lesson and return its path. `front` and `body` are added to it."""
        title = title or slug.replace("-", " ").capitalize()
        return self.write(
            f"docs/solutions/runtime-errors/{slug}.md",
            f"---\ntitle: {json.dumps(title, ensure_ascii=False)}\ndate: 2025-03-14\ncategory: runtime-errors\n"
            "module: core\ncomponent: core\nproblem_type: runtime_error\nseverity: medium\n"
            f"symptoms:\n  - {json.dumps(problem.splitlines()[0], ensure_ascii=False)}\n"
            f"root_cause: logic_error\nresolution_type: code_fix\n{front}---\n\n"
            f"# {title}\n\n## Problem\n\n{problem}\n\n## Solution\n\n{solution}\n{body}",
        )

    def git(self, *args, env=None):
        done = subprocess.run(
            ["git", *args], cwd=self.root, env=os.environ | (env or {}), capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self, message="Work", date=None):
        """Commit everything, and return the commit's id."""
        self.git("add", "--all")
        dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date} if date else None
        self.git("commit", "--quiet", "--allow-empty", "--message", message, env=dates)
        return self.git("rev-parse", "HEAD")

    def run(self, *args, stdin="", code=0, env=None, cwd=""):
        """Run the real executable, and check its exit status unless `code` is None."""
        done = subprocess.run(
            [HARDWON, *map(str, args)],
            cwd=self.root / cwd,
            env=os.environ | (env or {}),
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            capture_output=True,
            timeout=300,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback (most" not in done.stderr or "run" in args, done.stderr
        assert code in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)

    def snapshot(self):
        """Every file in the work tree, with its bytes."""
        files = (file for file in self.root.rglob("*") if ".git" not in file.relative_to(self.root).parts)
        return {file.relative_to(self.root).as_posix(): file.read_bytes() for file in files if file.is_file()}
