"""The one HTML file: its shell, styles, script and data."""

import base64
import hashlib
import json
from importlib import resources

import jinja2

from hardwon.report.content import Content

GENERATOR = '<meta name="generator" content="hardwon">'
_STYLES = ("base", "overview", "lessons", "prose")
_SCRIPTS = ("dom", "model", "search", "charts", "map", "overview", "code", "reader", "lessons", "pages", "app")


def render_page(content: Content) -> str:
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
