"""How well `hardwon collect` judges which skills a learning item could improve.

    python benchmarks/relevance.py CORPUS [--sets NAME...] [--model]

CORPUS holds a checkout of each repository that relevance-labels.tsv names, as a folder `owner__name`, at the commits
in cases/sources.tsv. The labels name an item by its file and line, and hold none of its text.

All samples are random, and were model-labelled before any judge's answer to them was seen. `tuning` and `held-out` are
items of handoffs and memories, where nine in ten are `general`. `rules-tuning` and `rules-held-out` are bullets under
Prevention in the lessons of four other repositories each, where the two specific types are common.
"""

import argparse
import csv
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from hardwon.documents.document import Document
from hardwon.mining.collect.collection import collect_learnings
from hardwon.mining.collect.extract import blocks_of
from hardwon.mining.collect.skills import BUILT_IN, GENERAL
from hardwon.mining.model.settings import require_model
from hardwon.workspace.workspace import Workspace, read_file

SETS = ("tuning", "rules-tuning", "held-out", "rules-held-out")
KEYWORDS = {
    "test-audit": r"(?i)\b(tests?|testing|mock\w*|assert\w*|fixtures?)\b",
    "code-review": r"(?i)\b(review\w*|security|standards?|type.safety|lint\w*)\b",
}


def labelled(corpus: Path, part: str) -> Iterator[tuple[str, set[str]]]:
    """The text and the labels of each item of one set."""
    with Path(__file__).with_name("relevance-labels.tsv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["set"] == part]
    for row in rows:
        body = Document(row["source"], read_file(corpus / row["repository"] / row["source"])).front.body
        first, *rest = (block for block in blocks_of(body) if block.start + 1 >= int(row["line"]))
        text = first.text
        if first.shape == "heading":
            end = next((block.start for block in rest if 0 < block.level <= first.level), None)
            text = "\n".join([f"**{text.replace('**', '')}**", *body.split("\n")[first.end : end]]).strip()
        yield text, set(row["skills"].split(","))


def judged(texts: list[str], with_model: bool) -> list[set[str]]:
    """By hardwon, in a repository that has one note for each text, and no skills of its own."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "hardwon.toml").touch()
        for number, text in enumerate(texts):
            Path(folder, f"{number:04}.md").write_text(text, encoding="utf-8")
        workspace = Workspace(folder)
        found = collect_learnings(
            workspace, sources=["."], model=require_model(workspace, "--model") if with_model else None
        )
    print(f"judged by {found.judges}")
    answers = {item.source: set(found.relevance[item.id].skills) for item in found.items}
    return [answers.get(f"{number:04}.md", {GENERAL}) for number in range(len(texts))]


def report(name: str, labels: list[set[str]], answers: list[set[str]]) -> None:
    pairs, cells = list(zip(labels, answers, strict=True)), []
    for kind in BUILT_IN:
        right = sum(kind in label and kind in answer for label, answer in pairs)
        said, wanted = (sum(kind in pair[side] for pair in pairs) for side in (1, 0))
        cells.append(f"{kind} precision {right}/{said} recall {right}/{wanted}")
    agreed = sum(label - {GENERAL} == answer - {GENERAL} for label, answer in pairs)
    print(f"  {name:9} {'; '.join(cells)}; both specific types right {agreed}/{len(pairs)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--model", action="store_true", help="judge by the configured model, not by embeddings")
    arguments = parser.parse_args()
    for part in arguments.sets:
        texts, labels = map(list, zip(*labelled(arguments.corpus, part), strict=True))
        print(f"{part}: {len(texts)} items, ", end="", flush=True)
        report("hardwon", labels, judged(texts, arguments.model))
        by_words = [{name for name, pattern in KEYWORDS.items() if re.search(pattern, text)} for text in texts]
        report("keywords", labels, [names or {GENERAL} for names in by_words])
        report("general", labels, [{GENERAL}] * len(texts))


if __name__ == "__main__":
    main()
