"""Hits as people read them."""

import re
import textwrap
from collections.abc import Sequence

from hardwon.cli import output
from hardwon.cli.output import bold, dim, say, styled
from hardwon.search import Hit


def show_hits(hits: Sequence[Hit], *, err: bool = False) -> None:
    for number, hit in enumerate(hits):
        if number:
            say(err=err)
        show_hit(hit, err=err)


def show_hit(hit: Hit, *, err: bool = False) -> None:
    labels = ["" if hit.kind == "lesson" else hit.kind, hit.origin and f"from {hit.origin}", hit.status]
    marks = [styled(f" [{label}]", fg="yellow" if label == hit.status else "magenta") for label in labels if label]
    say(bold(hit.title), *marks, err=err)
    say("  ", output.path(hit.location), err=err)
    say("  ", dim(hit.why if hit.confident else f"{hit.why} (a weak match)"), err=err)
    for warning in hit.warnings:
        say("  ", styled(f"warning: {warning}", fg="yellow"), err=err)
    show_excerpt(hit.fix, err=err)
    for line in hit.explanation:
        say("  ", dim(line), err=err)


def show_excerpt(text: str, *, err: bool = False) -> None:
    for line in text.splitlines():
        for row in _rows(line):
            say(dim("  │ "), row, err=err)


def _rows(line: str) -> list[str]:
    if line.startswith("  "):  # code
        return [line]
    bullet = re.match(r"(?:[-*+]|\d+[.)]) ", line)
    hanging = " " * (bullet.end() if bullet else 0)
    return textwrap.wrap(
        line, output.width() - 4, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False
    )
