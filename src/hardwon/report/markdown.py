"""Markdown as HTML in which text stays text: no raw HTML, no script in a link, and nothing that loads."""

import functools
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from hardwon.report.privacy import Origin

_WEB = re.compile(r"(?i)https?://")
_SCHEME = re.compile(r"(?i)[a-z][\w+.-]*:|[/\\]{2}|~")


class LessonIds:
    """The name of each lesson in the page's links: its slug, or its key where two share one."""

    def __init__(self, slugs: Mapping[str, str]) -> None:
        by_slug: dict[str, list[str]] = {}
        for path, slug in slugs.items():
            by_slug.setdefault(slug.lower(), []).append(path)
        self._only = {slug: paths[0] for slug, paths in by_slug.items() if len(paths) == 1}
        self.ids = {path: slug if slug.lower() in self._only else path for path, slug in slugs.items()}

    def lesson_at(self, target: str, source: str) -> str:
        """The path of the lesson that `target`, in the file `source`, means; empty if it is none."""
        for path in (_beside(source, target), target.lstrip("/"), _beside(source, f"{target}/README.md")):
            if path in self.ids:
                return path
        name = posixpath.basename(target).lower()
        return self._only.get(name.removesuffix(".md"), "") if name.endswith(".md") or "." not in target else ""


@dataclass
class _Rendering:
    source: str
    lesson_ids: LessonIds
    origin: Origin
    linked: list[str] = field(default_factory=list)
    closers: list[str] = field(default_factory=list)  # of the links that are open

    def link(self, target: str) -> tuple[str, str]:
        """The tags around a link's text. Where it cannot be followed from the page, the text stands alone."""
        if target.startswith("#"):
            return f'<a href="#" data-heading="{escape(unquote(target[1:]))}">', "</a>"
        is_local = not _SCHEME.match(target)
        path = unquote(re.split("[#?]", target)[0])
        if is_local and path.lower().endswith((".md", "/")) and (opener := self.to_lesson(path)):
            return opener, "</a>"
        inside = path.lstrip("/") if path.startswith("/") else _beside(self.source, path)
        url = self.origin.link_to(inside) if is_local and not inside.startswith("..") else target
        if _WEB.match(url):
            return f'<a href="{escape(url)}" rel="noopener noreferrer nofollow" target="_blank">', "</a>"
        return "<span>", "</span>"

    def to_lesson(self, target: str) -> str:
        path = self.lesson_ids.lesson_at(target, self.source)
        if not path:
            return ""
        self.linked.append(path)
        return f'<a href="#/lessons/{quote(self.lesson_ids.ids[path], safe="", errors="replace")}">'


class HtmlRenderer:
    """Renders text that has been redacted."""

    def __init__(self, lesson_ids: LessonIds, origin: Origin) -> None:
        self._lesson_ids, self._origin = lesson_ids, origin

    def render(self, text: str, source: str) -> tuple[str, list[str]]:
        """The HTML of Markdown from the file `source`, and the lessons that it links to."""
        rendering = _Rendering(source, self._lesson_ids, self._origin)
        text = text.replace("\xa0", " ")  # pasted from a web page, it would keep `#` from making a heading
        return _parser().render(text, {"rendering": rendering}), rendering.linked


def _beside(source: str, target: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), target))


class _Renderer(RendererHTML):
    """Each method renders the tokens of its name."""

    def link_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        opener, closer = env["rendering"].link(str(tokens[idx].attrs["href"]))
        env["rendering"].closers.append(closer)
        return str(opener)

    def link_close(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return str(env["rendering"].closers.pop())

    def image(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        """A picture cannot be redacted, and a remote one would tell its host who is reading."""
        token, rendering = tokens[idx], env["rendering"]
        opener, closer = ("", "") if rendering.closers else rendering.link(str(token.attrs["src"]))
        return f'{opener}<span class="picture">Image{escape(token.content and ": " + token.content)}</span>{closer}'

    def code_inline(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        text, rendering = tokens[idx].content, env["rendering"]
        opener = rendering.to_lesson(text) if text.lower().endswith(".md") and not rendering.closers else ""
        return f"{opener}<code>{escape(text, quote=False)}</code>{opener and '</a>'}"

    def th_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        """A cell's alignment is a class, since the page's policy forbids inline styles."""
        token = tokens[idx]
        side = str(token.attrs.get("style", "")).removeprefix("text-align:")
        return f'<{token.tag} class="{side}">' if side else f"<{token.tag}>"

    td_open = th_open


@functools.cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}, renderer_cls=_Renderer).enable(["table", "strikethrough"])
