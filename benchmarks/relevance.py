"""How well `hardwon collect` judges which skills a learning item could improve.

    python benchmarks/relevance.py CORPUS [--model]

CORPUS holds a checkout of each repository that relevance-labels.tsv names, as a folder `owner__name`:
QBall-Inc/the-bulwark at c2fa729 and Akram012388/niotebook_v0.2 at f519fa7. Their own skills are not scored.
The 240 items are a random sample, model-labelled before the judge was written; the held-out half was not tuned on.
"""

import argparse
import csv
import re
from pathlib import Path

from hardwon.mining.collect.collection import collect
from hardwon.mining.collect.skills import BUILT_IN, GENERAL
from hardwon.mining.model.settings import require_model
from hardwon.workspace.workspace import Workspace

KEYWORDS = {
    "test-audit": r"(?i)\b(tests?|testing|mock\w*|assert\w*|fixtures?)\b",
    "code-review": r"(?i)\b(review\w*|security|standards?|type.safety|lint\w*)\b",
}


def judged(corpus: Path, rows: list[dict[str, str]], with_model: bool) -> dict[str, dict[tuple[str, ...], set[str]]]:
    """For each judge, the built-in types of each item that is still extracted."""
    answers: dict[str, dict[tuple[str, ...], set[str]]] = {"hardwon": {}, "keywords": {}}
    for repository in sorted({row["repository"] for row in rows}):
        workspace = Workspace(corpus / repository)
        workspace.root = workspace.start  # a folder that is no git repository, even if it lies in one
        found = collect(workspace, model=require_model(workspace, "--model") if with_model else None)
        print(f"{repository}: {len(found.items)} items, judged by {found.judges}")
        for item in found.items:
            key = (repository, item.source, str(item.line))
            by_words = {name for name, pattern in KEYWORDS.items() if re.search(pattern, item.content)}
            answers["hardwon"][key] = set(found.relevance[item.id].skills) & BUILT_IN.keys() or {GENERAL}
            answers["keywords"][key] = by_words or {GENERAL}
    return answers


def report(name: str, pairs: list[tuple[set[str], set[str]]]) -> None:
    cells = []
    for kind in BUILT_IN:
        right = sum(kind in label and kind in answer for label, answer in pairs)
        said, wanted = (sum(kind in pair[side] for pair in pairs) for side in (1, 0))
        cells.append(f"{kind} precision {right}/{said} recall {right}/{wanted}")
    agreed = sum(label - {GENERAL} == answer - {GENERAL} for label, answer in pairs)
    print(f"  {name:9} {'; '.join(cells)}; both specific types right {agreed}/{len(pairs)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", action="store_true", help="judge by the configured model, not by embeddings")
    arguments = parser.parse_args()
    with Path(__file__).with_name("relevance-labels.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    answers = judged(arguments.corpus, rows, arguments.model)
    for part in ("tuning", "held-out"):
        labels = {
            (row["repository"], row["source"], row["line"]): set(row["skills"].split(","))
            for row in rows
            if row["set"] == part
        }
        keys = [key for key in labels if key in answers["hardwon"]]
        print(f"{part}: {len(keys)} of its {len(labels)} items were extracted")
        for name, given in answers.items():
            report(name, [(labels[key], given[key]) for key in keys])
        report("general", [(labels[key], {GENERAL}) for key in keys])


if __name__ == "__main__":
    main()
