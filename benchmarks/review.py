"""Score hardwon on changes to real repositories: does it name the lesson when a mistake comes back, and only then?

    python -m benchmarks.review --clones DIR [--via hook|recall] [--misses]

undo      The lesson's fix, reversed in one file. Its lesson should be among the first three.
comment   A comment added to that same file. Nothing should be said.
mistake   A new file with the code that the lesson marks as wrong, without its comments and with its variables renamed.
          Its lesson should be among the first three.
remedy    A new file with the code that the lesson marks as right. Nothing should be `undone` or `repeated`.
ordinary  A real recent commit. These are unlabelled, and mostly deserve silence.

`--via hook` sends each hunk as an agent's edit, and `--via recall` takes the confident hits of `recall --diff`. Both
count every lesson that is named as an alarm. None of the repositories' code is run.
The last line printed is the figures as JSON.
"""

import argparse
import json
import re
import subprocess
import tempfile
import uuid
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.dataset import HARDWON, Case, Dataset, check_out, git, hook_context, means

_FOLDERS = {"yml": ".github/workflows", "sh": "scripts"}
_MAX_HUNKS = 3  # of each file

_Named = list[tuple[str, bool]]  # each lesson, the most important first, and whether it is named as an alarm


def stage_change(root: Path, case: Case) -> None:
    if case["kind"] == "ordinary":
        check_out(root, case["commit"])
        git(root, "reset", "-q", "--soft", "HEAD^")
    elif case["kind"] == "undo":
        patch = git(root, "diff-tree", "-p", "-U1", "--no-commit-id", case["fix"], "--", case["file"])
        git(root, "apply", "-R", stdin=patch)
    elif case["kind"] == "comment":
        file = root / case["file"]
        marker = b"#" if file.suffix in (".py", ".sh", ".zsh", ".rb", ".yml", ".yaml") else b"//"
        file.write_bytes(file.read_bytes() + b"\n" + marker + b" Reviewed for the next release.\n")
    else:
        first, last = case["lines"]
        lines = (root / case["lesson"]).read_text(encoding="utf-8").split("\n")[first - 1 : last]
        file = root / _FOLDERS.get(case["suffix"], "src") / f"added.{case['suffix']}"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(_disguised(lines), encoding="utf-8")
    git(root, "add", "-A")


def _disguised(lines: list[str]) -> str:
    code = "".join(re.sub(r"\s+(#|//) .*", "", line) + "\n" for line in lines if not re.match(r"\s*(#|//)", line))
    declared = re.findall(r"(?m)\b(?:const|let|var) +(?:mut +)?([a-z]\w*)|^\s*([a-z]\w*) +:?= ", code)
    for number, name in enumerate(dict.fromkeys(first or second for first, second in declared)):
        code = re.sub(rf"(?<![\w.'\"-]){name}(?![\w'\"-])", f"value{number}", code)
    return code


def _tool_calls(root: Path) -> Iterator[dict[str, Any]]:
    """The staged change as an agent would have made it."""
    names = git(root, "diff", "--cached", "--name-only", "--no-renames", "--diff-filter=AM", "-z").decode()
    for name in filter(None, names.split("\0")):
        diff = git(root, "diff", "--cached", "-U2", "--", name).decode(errors="replace")
        header, *hunks = re.split(r"(?m)^@@.*\n", diff)
        for hunk in hunks[:_MAX_HUNKS]:
            lines = hunk.splitlines(keepends=True)
            old, new = ("".join(line[1:] for line in lines if line[0] in signs) for signs in (" -", " +"))
            is_new = "\nnew file" in header
            edit = {"content": new} if is_new else {"old_string": old, "new_string": new}
            edit["file_path"] = str(root / name)
            yield {"tool_name": "Write" if is_new else "Edit", "tool_input": edit, "tool_response": {}}


def _hardwon(root: Path, *args: str) -> dict[str, Any]:
    done = subprocess.run([HARDWON, *args, "--json"], cwd=root, capture_output=True, encoding="utf-8")
    if done.returncode > 1:
        raise SystemExit(done.stderr.strip())
    return json.loads(done.stdout)


def via_review(root: Path) -> _Named:
    found = [each for each in _hardwon(root, "review")["findings"] if each["kind"] != "drift"]
    return [(each["lesson"], each["kind"] in ("undone", "repeated")) for each in found]


def via_hook(root: Path) -> _Named:
    _hardwon(root, "review")  # so that the history is read, which the hook leaves to the background
    event = {"hook_event_name": "PostToolUse", "session_id": uuid.uuid4().hex}
    context = "\n".join(hook_context(root, event | call) for call in _tool_calls(root))
    return [(path, True) for path in dict.fromkeys(re.findall(r"docs/solutions/[\w./-]+?\.md", context))]


def via_recall(root: Path) -> _Named:
    hits = _hardwon(root, "recall", "--diff", "--limit", "50")["hits"]
    return [(hit["path"], True) for hit in hits if hit["confident"]]


def judge(case: Case, named: _Named) -> tuple[dict[str, int], bool]:
    """Each figure that the case counts towards, and whether it went well."""
    kind, is_alarmed = case["kind"], any(is_alarm for _, is_alarm in named)
    if kind in ("undo", "mistake"):
        caught = (case["lesson"], True) in named[:3]
        return {f"{kind}_caught": caught}, caught
    if kind == "ordinary":
        return {"ordinary_alarmed": is_alarmed, "ordinary_lessons": len(dict(named))}, not named
    flagged = bool(named) if kind == "comment" else is_alarmed
    return {f"{kind}_flagged": flagged}, not flagged


def main() -> None:
    ways = {"review": via_review, "hook": via_hook, "recall": via_recall}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--via", choices=ways, default="review")
    parser.add_argument("--misses", action="store_true", help="print each case that went wrong")
    dataset, args = Dataset.from_command_line(parser)
    values = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for name, cases in dataset.cases("changes").items():
            root = dataset.full_repo(name, Path(scratch, name))
            for case in cases:
                check_out(root, dataset.commit(name))
                stage_change(root, case)
                lessons = ways[args.via](root)
                counted, went_well = judge(case, lessons)
                for figure, value in counted.items():
                    values[figure].append(value)
                if args.misses and not went_well:
                    print(f"miss {json.dumps(case)}: {lessons[:3]}")
    print(json.dumps(means(values)))


if __name__ == "__main__":
    main()
