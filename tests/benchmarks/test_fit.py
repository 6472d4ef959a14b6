import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.dataset import query_text
from benchmarks.fit import SHIPPED, fit_all
from benchmarks.samples import Candidate, Sample
from tests.project import Project

PROBLEMS = {
    "ledger": "The ledger rounds refunds twice, so invoices lose a cent at midnight.",
    "upload": "Uploading a thumbnail stalls while the resizer holds its mutex.",
    "socket": "The gateway drops websocket heartbeats after a certificate rotation.",
}
UNRELATED = "Translate the ledger brochure and the thumbnail captions for the gateway launch."


def run(module, *args):
    command = [sys.executable, "-m", f"benchmarks.{module}", *map(str, args)]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def made_up(tmp_path):
    """Options that name clones of two small repositories, and cases on them."""
    recall, overlap, sources = [], [], ["folder\tcommit"]
    for repo in ("acme__shop", "acme__till"):
        project = Project.create(tmp_path / "clones" / repo)
        for slug, problem in PROBLEMS.items():
            path = project.lesson(slug, problem=problem, solution=f"Serialise the {slug}.")
            recall.append({"repo": repo, "kind": "symptom", "query": f"why is it that {problem}", "relevant": [path]})
            draft = {"title": slug, "problem": problem, "solution": f"Serialise the {slug}."}
            overlap.append({"repo": repo, "draft": draft, "duplicate_of": [path]})
        recall.append({"repo": repo, "kind": "none-task", "query": UNRELATED, "relevant": []})
        overlap.append({"repo": repo, "draft": {"title": "Brochure", "problem": UNRELATED}, "duplicate_of": []})
        project.commit()
        sources.append(f"{repo}\tHEAD")
    (tmp_path / "sources.tsv").write_text("\n".join(sources))
    for name, cases in {"recall": recall, "overlap": overlap}.items():
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, cases)))
    return "--cases", tmp_path, "--clones", tmp_path / "clones"


def test_the_weights_are_refitted_and_scored_with_each_repository_left_out(made_up):
    first = run("fit", *made_up, "--json")
    assert first["models"].keys() == {"prose_lexical", "duplicate_lexical"}
    assert first["models"]["prose_lexical"]["weights"].keys() == SHIPPED["prose_lexical"].weights.keys()
    left_out = first["figures"]["left out"]
    assert left_out["duplicate_lexical: overlap, all lessons: recall"] == 1
    assert left_out["prose_lexical: recall, all lessons: false_alarms"] == 0
    assert run("fit", *made_up, "--json") == first  # now from the cache


def test_the_scorer_rebuilds_the_lessons_from_clones(made_up):
    assert run("score", "recall", *made_up) == {"symptom@1": 1, "symptom@5": 1}


def test_a_fit_finds_the_feature_that_tells_right_from_wrong_and_keeps_to_the_false_alarms():
    def sample(cosine, is_right):
        features = dict.fromkeys(SHIPPED["prose_semantic"].weights, 0) | {"cosine": cosine}
        return Sample("prose_semantic", "", ["shop"], is_right, [Candidate(is_right, features)], [])

    wrong, right = [sample(n / 20, False) for n in range(10)], [sample(n / 20, True) for n in range(6, 20)]
    model = fit_all(wrong + right, false_alarms={"prose_semantic": 0.2})["prose_semantic"]
    assert model.weights["cosine"] > 5
    assert model.weights["problem_share"] == 0
    assert sum(model.log_odds(each.candidates[0].features) >= 0 for each in wrong) == 2


def test_a_query_takes_its_quotations_from_the_lesson(tmp_path):
    (tmp_path / "a.md").write_text("# Title\nIt says `pool is empty`.\n")
    assert query_text({"query": ["Error: ", ["a.md", 2, 9, 22], "!"]}, tmp_path) == "Error: pool is empty!"
