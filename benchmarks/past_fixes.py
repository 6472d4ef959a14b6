"""Score the past fixes that `recall` offers, with real bug reports as the queries.

    python -m benchmarks.past_fixes --clones DIR --cases DIR [--sets NAME...]

A set is a file NAME.jsonl. Each case has its `repo` as OWNER__NAME, a `query`, and the ids of its `fixes`. The reports
are other people's writing, so none are included here. Each is also put to the other repositories, where nothing fits.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.dataset import Dataset, git, means
from hardwon import Repo


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", default=["past_fixes"], metavar="NAME")
    parser.add_argument("--misses", action="store_true", help="list the reports whose fix was not offered")
    dataset, args = Dataset.from_command_line(parser)
    cases = dataset.cases(*args.sets)
    queries = {name: [case["query"] for case in own] for name, own in cases.items()}
    total = defaultdict(list)
    for name, own in cases.items():
        values = defaultdict(list)
        with tempfile.TemporaryDirectory() as scratch:
            git(Path(scratch), "clone", "-q", "--shared", "--no-checkout", str(dataset.clone(name)), name)
            repo = Repo(Path(scratch, name))
            for case, query in zip(own, queries[name], strict=True):
                offered = repo.past_fixes(query)
                right = [fix.commit.startswith(tuple(case["fixes"])) for fix in offered]
                values["fix first"].append(any(right[:1]))
                values["fix offered"].append(any(right))
                values["only others offered"].append(bool(right) and not any(right))
                if args.misses and not any(right):
                    print(f"  {query.splitlines()[0][:100]!r}: {[fix.title for fix in offered]}")
            foreign = [query for other in queries if other != name for query in queries[other]]
            values["offers for another project's report"] = [bool(repo.past_fixes(query)) for query in foreign]
        print(f"{name}, {len(own)} reports: {means(values)}")
        for figure, flags in values.items():
            total[figure] += flags
    print(f"all: {means(total)}")


if __name__ == "__main__":
    main()
