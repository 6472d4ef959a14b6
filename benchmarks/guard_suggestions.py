"""The guards that a repository's latest fix commits suggest, listed to be judged, and then counted."""

import argparse
from collections import Counter

from hardwon.guards.suggest import Topic, suggest_from
from hardwon.guards.trees import change_of
from hardwon.mining.history.commits import read_commits
from hardwon.workspace.workspace import Workspace


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", help="a clone with its history")
    parser.add_argument("fixes", type=int, help="how many fix commits to try")
    given = parser.parse_args()
    workspace = Workspace(given.clone)
    fixes = [each for each in read_commits(workspace.git, "HEAD") if each.message.is_fix and not each.is_trivial]
    counts: Counter[str] = Counter()
    for commit in fixes[::-1][: given.fixes]:
        step = change_of(workspace, commit.id)
        found = suggest_from([step], Topic(commit.message.title, commit.message.body), today=step.after)
        counts.update(["fixes", *["with a proved guard"] * bool(found), *(f"{each.guard.kind}s" for each in found)])
        for each in found:
            print(f"{commit.id[:8]} {commit.message.subject}\n    {each.guard.rule}: {each.reason}")
    print(", ".join(f"{count} {what}" for what, count in counts.items()))


if __name__ == "__main__":
    main()
