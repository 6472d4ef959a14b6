"""The report as one HTML file with its styles, script and data, written where it was asked for."""

import base64
import hashlib
import json
from dataclasses import dataclass
from importlib import resources

import jinja2

from hardwon.mining import OutFile
from hardwon.report.content import PageContent, gather
from hardwon.workspace import Workspace

DEFAULT_NAME = "hardwon-report.html"

GENERATOR = '<meta name="generator" content="hardwon">'
_STYLES = ("base", "overview", "lessons", "prose")
_SCRIPTS = ("dom", "model", "search", "charts", "map", "overview", "code", "reader", "lessons", "pages", "app")


@dataclass(frozen=True)
class ReportResult:
    """The file, and how much is in it. `path` is from the root where it is inside the repository."""

    path: str
    url: str
    size: int
    lessons: int
    drifted: int
    guards: int
    candidates: int
    concepts: int
    proposals: int


def write_report(workspace: Workspace, out: str = DEFAULT_NAME, *, dry_run: bool = False) -> ReportResult:
    target = OutFile(workspace, out, GENERATOR, (".html", ".htm"))
    content = gather(workspace)
    page = render_page(content)
    target.write(page, dry_run=dry_run, generated=True)
    facts = content.facts
    return ReportResult(
        path=target.path,
        url=target.file.as_uri(),
        size=len(page.encode(errors="replace")),
        lessons=len(facts["lessons"]),
        drifted=sum(bool(lesson["drift"]) for lesson in facts["lessons"]),
        guards=sum(len(lesson["guards"]) for lesson in facts["lessons"]),
        candidates=len(facts["fixes"]),
        concepts=len(facts["concepts"]),
        proposals=len(facts["proposals"]),
    )


def render_page(content: PageContent) -> str:
    style = "\n".join(_asset(f"{name}.css") for name in _STYLES)
    script = "\n".join(['"use strict";', *(_asset(f"{name}.js") for name in _SCRIPTS)])
    # Should anything get past the escaping, the browser still runs this script alone and loads nothing.
    policy = f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; img-src data:"
    template = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined).from_string(_asset("page.html"))
    return template.render(
        generator=GENERATOR,
        policy=f"{policy}; base-uri 'none'; form-action 'none'",
        style=style,
        script=script,
        facts=content.facts,
        facts_json=_json(content.facts).replace("<", "\\u003c"),
        html_json=_json(content.html).replace("</", "<\\/"),  # every `<` in it starts one of the renderer's tags
    )


def _asset(name: str) -> str:
    return (resources.files("hardwon.report") / "assets" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
