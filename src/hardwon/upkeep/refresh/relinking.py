"""What becomes of the links to a lesson that goes."""

import posixpath
import re
from collections.abc import Sequence

from hardwon.documents.document import Document
from hardwon.documents.markdown import Outline
from hardwon.upkeep.drift.mentions import Mention, mentions
from hardwon.upkeep.drift.tree import readings
from hardwon.upkeep.refresh.entries import entry_end
from hardwon.upkeep.refresh.inbound import PROSE, Link, slug_of
from hardwon.upkeep.refresh.rewriting import address, replaced


def relinked(text: str, links: Sequence[Link], heir: str, titles: tuple[str, str] = ("", "")) -> str:
    """`text` with its `links` leading to `heir`. A label that was the first of `titles` becomes the second."""
    lines = replaced(text, ((link.mention, _address(link, heir, links)) for link in links)).split("\n")
    if all(titles) and not re.search(r"[\[\]<|\\]", titles[1]):
        for number in {link.mention.line for link in links}:
            lines[number] = lines[number].replace(f"[{titles[0]}](", f"[{titles[1]}](")
    return "\n".join(lines)


def _address(link: Link, heir: str, others: Sequence[Link]) -> str:
    mention = link.mention
    if mention.kind == "symbol":
        return slug_of(heir)
    if mention.kind == "path" and "/" not in mention.text:
        is_label = any(other.mention.kind == "link" and other.mention.line == mention.line for other in others)
        beside = posixpath.dirname(heir) == posixpath.dirname(link.target)
        if is_label or beside:
            return posixpath.basename(heir) if heir.endswith(f"/{slug_of(heir)}.md") else heir
    return address(mention, link.file, heir)


def unlinked(text: str, links: Sequence[Link], *, may_drop: bool) -> str:
    """`text` without its `links`: an entry that only lists one is dropped, and other links become their labels."""
    if not links or not links[0].file.lower().endswith(PROSE):
        return text
    lines = text.split("\n")
    for number in sorted({link.mention.line for link in links} - set(Outline(text).code_lines), reverse=True):
        own = [link for link in links if link.mention.line == number]
        listed = may_drop and not any(link.substantive for link in own)
        if listed and (end := entry_end(lines, [link.mention for link in own])):
            del lines[number:end]
        else:
            for link in sorted(own, key=lambda link: -link.mention.start):
                lines[number] = _as_label(lines[number], link.mention)
    return "\n".join(lines)


def _as_label(line: str, mention: Mention) -> str:
    before = re.search(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(\s*<?$", line[: mention.start])
    after = re.match(r"[^)]*\)", line[mention.end :])
    if mention.kind != "link" or not before or not after:
        return line
    return line[: before.start()] + before[1] + line[mention.end + after.end() :]


def rebased(document: Document, path: str) -> str:
    """A document's text with its relative links as they must be from `path`."""
    edits = []
    for mention in mentions(document) if posixpath.dirname(path) != posixpath.dirname(document.path) else ():
        relative = mention.text.startswith("../") or (mention.kind == "link" and not mention.text.startswith("/"))
        if relative and (places := readings(mention.target, document.path, link=True)):
            edits.append((mention, address(mention, path, places[0]) + "/" * mention.text.endswith("/")))
    return replaced(document.text, edits)
