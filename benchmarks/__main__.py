"""Measure hardwon's speed on generated repositories, and print a Markdown table of each figure and its target.

Times are of whole processes with bytecode cached. Short ones are medians, and long ones are single runs.
The model embeds the small corpus. The larger ones get random vectors in its cache, which are ranked in the same
time and memory; queries always go through the model. Needs Linux or macOS. Exits 1 if a row cannot be measured.
"""

import argparse
import compileall
import os
import platform
import sys
import tempfile
import time
from pathlib import Path

import hardwon
from benchmarks import agent_rows, plumbing, recall_rows, review_rows, upkeep_rows, workaround_rows
from benchmarks.bench import Bench
from benchmarks.measure import Clock, NotMeasuredError, Row

GROUPS = {
    group.__name__: group
    for group in (
        *(agent_rows.hook, agent_rows.prompt, agent_rows.mcp, agent_rows.libraries),
        *(recall_rows.recall, recall_rows.new_query, recall_rows.edited),
        *(recall_rows.first, recall_rows.warm, recall_rows.peers),
        *(upkeep_rows.guard, upkeep_rows.candidates, upkeep_rows.check),
        *(upkeep_rows.audit, upkeep_rows.drift, upkeep_rows.refresh, upkeep_rows.report),
        *(review_rows.review, workaround_rows.workarounds, plumbing.plumbing),
    )
}


def _arguments() -> argparse.Namespace:
    listing = "".join(f"\n  {name:11} {group.__doc__}" for name, group in GROUPS.items())
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog=f"groups of rows:{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("groups", nargs="*", metavar="GROUP", help="the rows to measure (all)")
    add("--sizes", nargs=3, type=int, default=(400, 4_000, 40_000), metavar="N", help="the corpora (400 4000 40000)")
    add("--scale", type=float, default=1, help="multiply every size, as by 0.02 for a quick trial")
    add("--repeats", type=int, default=15, metavar="N", help="the runs behind a median (15)")
    add("--cpu", action="store_true", help="count a process's processor time, for a busy machine")
    add("--embed-all", action="store_true", help="embed every corpus with the model")
    add("--folder", type=Path, help="keep the repositories and the cache here, and use them again")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"there is no group {min(unknown)}: choose from {', '.join(GROUPS)}")
    if min(*arguments.sizes, arguments.scale, arguments.repeats) <= 0:
        parser.error("--sizes, --scale and --repeats must be over 0")
    if list(arguments.sizes) != sorted(arguments.sizes):
        parser.error("--sizes must go from small to large")
    return arguments


def main() -> int:
    arguments, failed = _arguments(), False
    compileall.compile_dir(Path(hardwon.__file__).parent, quiet=2)
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"{machine}; {'processor' if arguments.cpu else 'wall-clock'} time.\n")
    print("| Work | Measured | Target | |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory(prefix="hardwon-bench-", ignore_cleanup_errors=True) as scratch:
        folder, clock = (arguments.folder or Path(scratch)).resolve(), Clock(arguments.repeats, arguments.cpu)
        bench = Bench(folder, arguments.sizes, arguments.scale, clock, embed_all=arguments.embed_all)
        for name in arguments.groups or GROUPS:
            started = time.monotonic()
            try:
                for row in GROUPS[name](bench):
                    print(row, flush=True)
            except NotMeasuredError as error:
                failed = True
                print(Row(name, f"not measured: {error}".replace("|", "\\|")), flush=True)
            print(f"{name} took {time.monotonic() - started:.0f} s", file=sys.stderr)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
