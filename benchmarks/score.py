"""Score hardwon on real lessons, through `Repo` and `hardwon hook` alone.

    python -m benchmarks.score recall|hook|overlap|drift|logs|reports --clones DIR [--misses]

Every repository is copied to a scratch folder first. The last line printed is the figures as JSON.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmarks.dataset import Dataset, commit_all, git, hook_context, means, query_text
from hardwon import Repo

Figures = dict[str, float]
OnMiss = Callable[[str], None]
_NOT_FOUND = 99


def recall(dataset: Dataset, scratch: Path, miss: OnMiss) -> Figures:
    """The share of queries with a relevant lesson first, and among the first five. Plans count where they are given."""
    flags = defaultdict(list)
    for name, cases in dataset.cases("recall", *filter(dataset.has, ["plans"])).items():
        root = dataset.lessons_repo(name, scratch / name)
        repo = Repo(root)
        for case in (case for case in cases if case["relevant"]):
            query, ignored = query_text(case, root), {*case.get("ignore", ())}
            hits = repo.recall(query, limit=len(ignored) + 10)
            rank = _rank((hit.path for hit in hits if hit.path not in ignored), case["relevant"])
            for limit in (1, 5):
                flags[f"{case['kind']}@{limit}"].append(rank <= limit)
            if rank > 5:
                miss(f"{name} {case['relevant'][0]}: {query[:120]!r}")
    return means(flags)


def hook(dataset: Dataset, scratch: Path, miss: OnMiss) -> Figures:
    """What the agent is told unasked: the right lesson when there is one, and nothing when there is none."""
    flags, ratios = defaultdict(list), defaultdict(list)
    for name, cases in dataset.cases("recall").items():
        root = dataset.lessons_repo(name, scratch / name)
        Repo(root).recall("build the index")
        for case in cases:
            side, query = "error" if "error" in case["kind"] else "prompt", query_text(case, root)
            started = time.perf_counter()
            context = _on_failure(root, query) if side == "error" else _on_prompt(root, query)
            answered = time.perf_counter()
            subprocess.run([sys.executable, "-c", "pass"], capture_output=True, check=True)
            ratios[f"{side}_time_vs_bare_python"].append((answered - started) / (time.perf_counter() - answered))
            if case["relevant"]:
                is_right = any(path in context for path in case["relevant"])
                flags[f"{side}_found"].append(is_right)
            else:
                is_right = not context
                flags[f"{side}_false_alarms"].append(not is_right)
            flags["over_2000_chars"].append(len(context) > 2000)
            if not is_right:
                miss(f"{name} {case['kind']}: {query[:120]!r}")
    return means(flags) | {name: round(statistics.median(each), 1) for name, each in ratios.items()}


def reports(dataset: Dataset, scratch: Path, miss: OnMiss) -> Figures:
    """People's own bug reports: is the linked one found, given unasked, and nothing given once it is taken away?"""

    def given(root: Path, prompt: str) -> set[str]:
        return set(re.findall(r"docs/solutions/[\w/-]+\.md", _on_prompt(root, prompt)))

    flags = defaultdict(list)
    for name, cases in dataset.cases("reports").items():
        root = dataset.lessons_repo(name, scratch / name)
        repo = Repo(root)
        for case in cases:
            rank = _rank((hit.path for hit in repo.recall(case["query"], limit=5)), case["relevant"])
            found = bool(given(root, case["query"]) & {*case["relevant"]})
            for figure, flag in {"@1": rank == 1, "@5": rank <= 5, "_unasked": found}.items():
                flags[case["kind"] + figure].append(flag)
            if not found:
                miss(f"{name} {case['relevant'][0]} rank {rank}: {case['query'][:120]!r}")
        for path in {path for case in cases for path in case["relevant"]}:
            (root / path).unlink()
        repo.recall("update the index")
        for case in cases:  # a lesson on a file that the report's own fix changed is no false alarm
            wrong = given(root, case["query"]) - {*case["same_files"]}
            flags["false_alarms"].append(bool(wrong))
            if wrong:
                miss(f"{name} false alarm {sorted(wrong)}: {case['query'][:120]!r}")
    return means(flags)


def overlap(dataset: Dataset, scratch: Path, miss: OnMiss) -> Figures:
    """Precision and recall of the level `high`, and how often the duplicate is offered at all."""
    flags = defaultdict(list)
    for name, cases in dataset.cases("overlap").items():
        repo = Repo(dataset.lessons_repo(name, scratch / name))
        for case in cases:
            matches, duplicates = repo.overlap(case["draft"])[:3], case["duplicate_of"]
            is_high = bool(matches) and matches[0].level == "high"
            is_right = is_high and matches[0].path in duplicates
            if is_high:
                flags["precision"].append(is_right)
            if duplicates:
                flags["recall"].append(is_right)
                flags["offered"].append(any(each.path in duplicates and each.level != "low" for each in matches))
            if (is_high or duplicates) and not is_right:
                miss(f"{name} {duplicates}: {case['draft']['title']}")
    return means(flags)


def drift(dataset: Dataset, scratch: Path, miss: OnMiss) -> Figures:
    """Precision and recall over the labelled references. It needs each repository's whole history."""
    flags, seconds = defaultdict(list), 0.0
    for name, cases in dataset.cases("drift").items():
        repo = Repo(dataset.full_repo(name, scratch / name))
        started = time.perf_counter()
        found = {(each.doc, each.reference.removesuffix("()")) for each in repo.drift()}
        seconds += time.perf_counter() - started
        for case in cases:
            is_flagged = (case["doc"], case["reference"].removesuffix("()")) in found
            has_drifted = case["label"] != "fine"
            if is_flagged:
                flags["precision"].append(has_drifted)
            if has_drifted:
                flags["recall"].append(is_flagged)
            if is_flagged != has_drifted:
                miss(f"{name} {case['doc']} `{case['reference']}` is {case['label']}: {case['why']}")
    return means(flags) | {"seconds": round(seconds, 1)}


def logs(dataset: Dataset, scratch: Path, miss: OnMiss) -> Figures:
    """Files of many entries, with no settings: words from an entry must bring that entry, by its line and its text."""
    flags = defaultdict(list)
    for number, row in enumerate(dataset.table("logs")):
        text = git(dataset.clone(row["folder"]), "show", f"{row['commit']}:{row['path']}").decode()
        root = scratch / str(number)
        (root / row["path"]).parent.mkdir(parents=True)
        (root / row["path"]).write_text(text, encoding="utf-8")
        repo, lines = Repo(commit_all(root)), text.split("\n")
        starts = [n for n, line in enumerate(lines, 1) if re.match(row["entry_starts"], line)]
        for first, after in list(zip(starts, [*starts[1:], len(lines) + 1], strict=True))[:20]:
            entry = re.split(row["entry_also_ends"] or r"\Z", "\n".join(lines[first - 1 : after - 1]))[0]
            words = entry.split()
            hits = repo.recall(" ".join(words[len(words) // 3 :][:16]), limit=1)
            quoted = re.findall(r"\w{5,}", hits[0].fix) if hits else []
            is_inside = bool(quoted) and first <= getattr(hits[0], "line", 0) < after
            is_right = is_inside and sum(word in entry for word in quoted) >= 0.9 * len(quoted)
            flags[f"{row['folder']}/{row['path']}"].append(is_right)
            if not is_right:
                miss(f"{row['folder']} {row['path']}:{first}")
    by_file = means(flags)
    return by_file | means({"entry@1": list(by_file.values())})


def _rank(paths: Iterable[str], relevant: list[str]) -> int:
    return next((rank for rank, path in enumerate(paths, 1) if path in relevant), _NOT_FOUND)


def _on_prompt(root: Path, prompt: str) -> str:
    return hook_context(root, {"session_id": uuid.uuid4().hex, "hook_event_name": "UserPromptSubmit", "prompt": prompt})


def _on_failure(root: Path, output: str) -> str:
    event = {"session_id": uuid.uuid4().hex, "hook_event_name": "PostToolUseFailure", "error": f"Exit code 1\n{output}"}
    return hook_context(root, event | {"tool_name": "Bash", "tool_use_id": "t1", "tool_input": {"command": "./run"}})


def main() -> None:
    tasks = {task.__name__: task for task in (recall, hook, reports, overlap, drift, logs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("--misses", action="store_true", help="print each case that went wrong")
    dataset, args = Dataset.from_command_line(parser)

    def miss(case: str) -> None:
        if args.misses:
            print("miss", case)

    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(tasks[args.task](dataset, Path(scratch), miss)))


if __name__ == "__main__":
    main()
