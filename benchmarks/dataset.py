"""The labelled cases, and the real lessons that they are about. Shared by the scorers and by `fit`."""

import argparse
import csv
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

Case = dict[str, Any]
CASES = Path(__file__).with_name("cases")
HARDWON = str(Path(sys.executable).with_name("hardwon"))
_LESSON_PATHS = ("docs/solutions", "CONCEPTS.md")


class Dataset:
    """Cases come from the first of `cases` that has their file, and lessons from `corpus` or else from `clones`."""

    def __init__(self, cases: Sequence[Path], corpus: Sequence[Path], clones: Path | None, only: str) -> None:
        self._cases, self._corpus, self._clones, self._only = [*cases, CASES], corpus, clones, only

    @classmethod
    def from_command_line(cls, parser: argparse.ArgumentParser) -> tuple[Self, argparse.Namespace]:
        folders: dict[str, Any] = {"type": Path, "metavar": "DIR", "action": "append", "default": []}
        parser.add_argument("--clones", type=Path, metavar="DIR", help="clones of the sources, each named OWNER__NAME")
        parser.add_argument("--corpus", **folders, help="folders of lessons named OWNER__NAME, used before --clones")
        parser.add_argument("--cases", **folders, help="case files, used before those of benchmarks/cases")
        parser.add_argument("--only", default="", metavar="NAME", help="only repositories with this in their name")
        parser.formatter_class = argparse.RawDescriptionHelpFormatter
        args = parser.parse_args()
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
        return cls(args.cases, args.corpus, args.clones, args.only), args

    def has(self, name: str) -> bool:
        return any((folder / f"{name}.jsonl").is_file() for folder in self._cases)

    def cases(self, *names: str) -> dict[str, list[Case]]:
        """By repository. A query may be a list of parts, for `query_text` to join."""
        grouped = defaultdict(list)
        for name in names:
            for line in self._file(f"{name}.jsonl").read_bytes().splitlines():
                case = json.loads(line)
                if self._only in case["repo"]:
                    grouped[case["repo"]].append(case)
        return dict(grouped)

    def table(self, name: str) -> list[dict[str, str]]:
        with self._file(f"{name}.tsv").open(encoding="utf-8", newline="") as file:
            return [row for row in csv.DictReader(file, delimiter="\t") if self._only in row["folder"]]

    def commit(self, repo: str) -> str:
        commits = {row["folder"]: row["commit"] for row in self.table("sources")}
        return commits.get(repo) or sys.exit(f"{repo} is not in sources.tsv: give its lessons with --corpus.")

    def clone(self, repo: str) -> Path:
        if self._clones is None or not (self._clones / repo).is_dir():
            sys.exit(f"No clone of {repo.replace('__', '/')}: give --clones DIR, with one in DIR/{repo}.")
        return (self._clones / repo).resolve()

    def lessons_repo(self, repo: str, root: Path) -> Path:
        """Make `root` a new git repository that holds only the lessons and the glossary of `repo`."""
        if folder := next((each / repo for each in self._corpus if (each / repo).is_dir()), None):
            shutil.copytree(folder, root, copy_function=shutil.copyfile)
            for copied, _, _ in os.walk(root):
                os.chmod(copied, 0o755)  # the original may be read-only
        else:
            clone, commit = self.clone(repo), self.commit(repo)
            paths = git(clone, "ls-tree", "--name-only", commit, *_LESSON_PATHS).decode().split()
            with tarfile.open(fileobj=io.BytesIO(git(clone, "archive", commit, *paths))) as archive:
                archive.extractall(root, filter="data")
        return commit_all(root)

    def full_repo(self, repo: str, root: Path) -> Path:
        """Make `root` a checkout of `repo` with its history, at the commit that the cases were labelled on."""
        git(root.parent, "clone", "-q", "--shared", "--no-checkout", str(self.clone(repo)), str(root))
        check_out(root, self.commit(repo))
        return root

    def _file(self, name: str) -> Path:
        found = next((folder / name for folder in self._cases if (folder / name).is_file()), None)
        return found or sys.exit(f"No {name}: give the folder that holds it with --cases.")


def query_text(case: Case, root: Path) -> str:
    """Where a query repeats a message that a lesson quotes, the case holds only its place: file, line and columns."""

    def quotation(file: str, line: int, start: int, end: int) -> str:
        return (root / file).read_text(encoding="utf-8").split("\n")[line - 1][start:end]

    query = case["query"]
    return query if isinstance(query, str) else "".join(p if isinstance(p, str) else quotation(*p) for p in query)


def git(root: Path, *args: str, stdin: bytes | None = None) -> bytes:
    command = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", "-C", str(root), *args]
    done = subprocess.run(command, input=stdin, capture_output=True)
    if done.returncode:
        sys.exit(f"git {args[0]} failed in {root}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def commit_all(root: Path) -> Path:
    for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Add the lessons"]):
        git(root, *step)
    return root


def check_out(root: Path, commit: str) -> None:
    """A partial clone may lack its largest files, which are left out."""
    objects = git(root, "rev-list", "--objects", "--missing=print", "--no-walk", commit).decode().splitlines()
    absent = {line[1:] for line in objects if line[0] == "?"}
    files = (each.split("\t") for each in git(root, "ls-tree", "-r", "-z", commit).decode().split("\0") if each)
    excluded = "".join(f"!/{path}\n" for about, path in files if about.split()[2] in absent)
    git(root, "config", "core.sparseCheckout", "true")
    (root / ".git/info").mkdir(exist_ok=True)
    (root / ".git/info/sparse-checkout").write_text(f"/*\n{excluded}", encoding="utf-8")
    git(root, "checkout", "-q", "-f", commit)


def hook_context(root: Path, event: dict[str, Any], env: dict[str, str] | None = None) -> str:
    """What `hardwon hook` tells the agent about an event of Claude Code."""
    payload = json.dumps(event | {"cwd": str(root), "transcript_path": ""})
    done = subprocess.run(
        [HARDWON, "hook"], cwd=root, env=env, input=payload, capture_output=True, encoding="utf-8", check=True
    )
    return json.loads(done.stdout or "{}").get("hookSpecificOutput", {}).get("additionalContext", "")


def means(values: dict[str, list[Any]]) -> dict[str, float]:
    """Each figure as the mean of its cases' values, which for flags is a share."""
    return {name: round(sum(each) / len(each), 3) for name, each in sorted(values.items()) if each}
