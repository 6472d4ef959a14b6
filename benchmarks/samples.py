"""Labelled cases as samples for `fit`: the features that the product itself computes for each candidate lesson."""

import hashlib
import json
import os
import random
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import hardwon
from benchmarks.dataset import Case, Dataset, query_text
from benchmarks.duplicate_samples import draft_candidates, neighbour_candidates
from hardwon.documents import discovery
from hardwon.search import IndexView, Search, parse_query
from hardwon.search.answers import matches_for
from hardwon.search.confidence import model_name
from hardwon.workspace import JsonCache, Workspace, places

HOOK_LIMIT = 2  # the lessons that the hook gives at once
REAL_LESSONS = "real lessons as drafts"
TITLE_ALONE = "title alone"
_SMALL_SIZES = (10, 10, 1)  # a draw of ten is noisy, so there are two
_FOREIGN_QUERIES = 20


class Candidate(NamedTuple):
    is_right: bool
    features: dict[str, float]


class Sample(NamedTuple):
    """One case, put to one model."""

    model: str
    group: str  # the set and its variant, by which figures are reported
    repos: list[str]  # those that its lessons and its text come from
    has_answer: bool
    candidates: list[Candidate]
    lexical: list[dict[str, float]]  # for a prompt, its features by words alone: they decide whether it is embedded
    is_doubtful: bool = False  # a lesson that its labels do not name may still be a fair answer


_Measured = tuple[str, list[Candidate], list[dict[str, float]]]  # the `model`, `candidates` and `lexical` of a sample


def _measure_query(search: Search, case: Case) -> Iterator[_Measured]:
    """As the hook does it: a failure is known to be output, and a prompt's kind is guessed."""
    query = parse_query(case["query"], output=True if "error" in case["kind"] else None)
    unlabelled = {*case.get("ignore", ()), *case.get("same_files", ())} - {*case["relevant"]}

    def candidates(view: IndexView, semantic: bool) -> list[Candidate] | None:
        vectors = search.semantic(view) if semantic else None
        if semantic and vectors is None:
            return None
        return [
            Candidate(match.card.path in case["relevant"], match.features._asdict())
            for match in matches_for(view, query, vectors, HOOK_LIMIT)
            if match.card.kind == "lesson" and match.card.path not in unlabelled
        ]

    lexical = search.with_index(lambda view: candidates(view, False), None) or []
    yield model_name(query.form, semantic=False), lexical, []
    if (semantic := search.with_index(lambda view: candidates(view, True), None)) is not None:
        gate = [] if query.is_output else [each.features for each in lexical]
        yield model_name(query.form, semantic=True), semantic, gate


def _measure_draft(search: Search, case: Case) -> Iterator[_Measured]:
    for model, candidates in draft_candidates(search, case).items():
        yield model, list(map(Candidate._make, candidates)), []


def samples_of(dataset: Dataset, name: str) -> list[Sample]:
    """For the cases in `name`.jsonl. They are cached until the cases, the lessons or the product's code change."""
    samples, code = [], _code_digest()
    with tempfile.TemporaryDirectory() as scratch:
        by_repo = dataset.cases(name)
        roots = {repo: dataset.lessons_repo(repo, Path(scratch, repo)) for repo in by_repo}
        cases = [_normalized(case, roots[repo]) for repo, own in by_repo.items() for case in own]
        for repo, root in roots.items():
            files = [(file.relative_to(root).as_posix(), file.read_bytes()) for file in sorted(root.rglob("*.md"))]
            key = hashlib.sha256(repr((code, cases, files)).encode()).hexdigest()
            cache = JsonCache(places.cache_home() / "fit" / f"{name}-{repo}.json")
            if (rows := cache.load().get(key)) is None:
                rows = json.loads(json.dumps(list(_extract(name, repo, root, cases))))
                cache.save({key: rows})
            for sample in map(Sample._make, rows):
                samples.append(sample._replace(candidates=list(map(Candidate._make, sample.candidates))))
    return samples


def _normalized(case: Case, root: Path) -> Case:
    return case | ({"relevant": case["duplicate_of"]} if "draft" in case else {"query": query_text(case, root)})


def _extract(name: str, repo: str, root: Path, cases: list[Case]) -> Iterator[Sample]:
    search = Search(Workspace(root))
    lessons = {path: (root / path).read_bytes() for path in sorted(discovery.scan(search.workspace))}
    if any("draft" in case for case in cases):
        for by_model in neighbour_candidates(search):
            for model, rows in by_model.items():
                yield Sample(
                    model, f"{name}, {REAL_LESSONS}", [repo, repo], False, list(map(Candidate._make, rows)), []
                )
    for number, (variant, kept, chosen) in enumerate(_variants(repo, list(lessons), cases)):
        for path, data in lessons.items():
            if path not in kept:
                (root / path).unlink(missing_ok=True)
            elif not (root / path).exists():
                (root / path).write_bytes(data)
        # A new folder gets a new index. In the old one, deleted lessons would still count in the term frequencies.
        root = root.rename(root.with_name(f"{repo} {number}"))
        search = Search(Workspace(root))
        for case in chosen:
            relevant = [path for path in case["relevant"] if path in kept and case["repo"] == repo]
            measure = _measure_draft if "draft" in case else _measure_query
            group = ", ".join(filter(None, [name, case.get("cut"), variant]))
            doubtful = _is_doubtful(case, repo, relevant)
            for model, candidates, lexical in measure(search, case | {"relevant": relevant}):
                yield Sample(model, group, [repo, case["repo"]], bool(relevant), candidates, lexical, doubtful)


def _is_doubtful(case: Case, repo: str, kept_answers: list[str]) -> bool:
    """A plan cites only some lessons that apply, a cut report may have lost its point, and an answer that was removed
    may have a fair second choice. Only reports say which those are, in `same_files`.
    """
    if "draft" in case or case["repo"] != repo:
        return False
    lost_its_answer = bool(case["relevant"]) and not kept_answers and "same_files" not in case
    return lost_its_answer or case["kind"] == "plan" or "cut" in case


def _cuts(report: Case) -> list[Case]:
    """People also send one line, or a long message without a title."""
    title, _, body = report["query"].partition("\n")
    return [report | {"query": title, "cut": TITLE_ALONE}, report | {"query": body, "cut": "without its title"}]


def _variants(repo: str, lessons: list[str], cases: list[Case]) -> Iterator[tuple[str, set[str], list[Case]]]:
    """Each variant's name, the lessons that it keeps, and the cases that are put to them."""
    chance = random.Random(repo)
    own = [case for case in cases if case["repo"] == repo]
    answers = sorted({path for case in own for path in case["relevant"]} & {*lessons})
    cuts = [cut for case in own if "same_files" in case for cut in _cuts(case)]
    yield "all lessons", {*lessons}, own + cuts
    if foreign := [case for case in cases if case["repo"] != repo and "query" in case]:
        yield "others' queries", {*lessons}, chance.sample(foreign, min(_FOREIGN_QUERIES, len(foreign)))
    if lost := [case for case in own + cuts if case["relevant"] and "query" in case and case["kind"] != "plan"]:
        yield "answers removed", {*lessons} - {*answers}, lost
    sizes = dict.fromkeys(_SMALL_SIZES) if any("draft" in case for case in own) else _SMALL_SIZES
    for size in (size for size in sizes if size < len(lessons)):
        kept = chance.sample(answers, min((size + 1) // 2, len(answers)))
        kept += chance.sample([path for path in lessons if path not in kept], size - len(kept))
        yield f"{size} of the lessons", {*kept}, own


def _code_digest() -> str:
    """Of the code that the features depend on. The weights are left out, so that pasting new ones keeps the cache."""
    package = Path(hardwon.__file__).parent
    files = [file for name in ("analysis", "documents", "search", "capture") for file in (package / name).rglob("*.py")]
    code = "".join(
        file.read_text(encoding="utf-8")
        for file in [*sorted(files), *sorted(Path(__file__).parent.glob("*samples.py"))]
    )
    embeddings = os.environ.get("HARDWON_EMBEDDINGS", "")
    return hashlib.sha256((embeddings + re.sub(r"LogisticModel\([^()]*\)", "", code)).encode()).hexdigest()
