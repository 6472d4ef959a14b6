"""A change that awaits a person's approval, as a Markdown file that can be read in a pull request."""

import hashlib
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from hardwon.analysis import diffs, secrets
from hardwon.documents import markdown, yaml_text
from hardwon.documents.document import Document
from hardwon.documents.slug import slug_of
from hardwon.workspace.changes import Change, change_to
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import one_line, shorten
from hardwon.workspace.workspace import Workspace

FOLDER = ".hardwon/proposals"

# skill: a skill or an instruction file. guard: the `guards` of a lesson. lesson: a new one that a model drafted.
Kind = Literal["skill", "catalog", "conventions", "guard", "lesson"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Proposal:
    """`base` is the fingerprint of the text that `diff` was made for, and is empty where `target` is to be created."""

    id: str
    kind: Kind
    target: str
    title: str
    rationale: str
    sources: tuple[str, ...]
    base: str
    diff: str

    @property
    def path(self) -> str:
        return f"{FOLDER}/{self.id}.md"

    def render(self) -> str:
        front = {"kind": self.kind, "target": self.target, "base": self.base or None, "sources": list(self.sources)}
        parts = (
            f"---\n{yaml_text.dump_yaml(front)}---",
            f"# {self.title}",
            markdown.contained(self.rationale, 1),
            "## Diff",
            markdown.code_block(self.diff, "diff"),
        )
        return "\n\n".join(filter(None, parts)) + "\n"


def fingerprint(text: str) -> str:
    """Of the text and not its bytes, so that it holds in a clone with other line ends."""
    return "sha256:" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def propose(
    workspace: Workspace, kind: Kind, change: Change, rationale: str, sources: Sequence[str] = (), *, title: str = ""
) -> Change:
    """The change that files `change` as a proposal, leaving its target untouched.

    The same edit always goes to the same file, so the result is empty if it already waits, and replaces one that
    was made for an older target. The words about it are redacted here; the edit is taken as it is.
    """
    if change.after is None or change.after == (change.before.text if change.before else ""):
        raise HardwonError("a proposal must add or alter text", path=change.path)
    workspace.locate(change.path)
    allow = workspace.settings.allow
    rationale, title, *cited = (secrets.redact(text, allow)[0].strip() for text in (rationale, title, *sources))
    title = shorten(one_line(title or rationale.partition("\n")[0]), 120) or f"Edit {one_line(change.path)}"
    diff = change.diff()
    digest = fingerprint("\n".join([kind, change.path, *filter(lambda line: line[1:], diffs.changed_lines(diff))]))[-6:]
    name = _pending_id(workspace, digest) or f"{'-'.join(slug_of(title, kind).split('-')[:6])}-{digest}"
    base = fingerprint(change.before.text) if change.before else ""
    proposal = Proposal(name, kind, change.path, title, rationale, tuple(dict.fromkeys(cited)), base, diff)
    if workspace.locate(proposal.path).is_symlink():  # writing it would edit what it leads to, unapproved
        raise HardwonError("is a link", path=proposal.path, fix="Remove it.")
    return change_to(workspace, proposal.path, proposal.render())


def _pending_id(workspace: Workspace, digest: str) -> str:
    return next((name for name in proposal_ids(workspace) if name.endswith(f"-{digest}")), "")


def proposal_ids(workspace: Workspace) -> list[str]:
    if not workspace.holds(FOLDER):
        workspace.reporter.note(f"{FOLDER}: leads outside the repository, and is not read")
        return []
    return sorted(file.stem for file in workspace.locate(FOLDER).glob("*.md") if file.name != "README.md")


def id_of(path: str) -> str:
    """The name by which the `proposals` command knows the file at `path`."""
    return posixpath.basename(path).removesuffix(".md")


def short_id_of(path: str) -> str:
    """The end of that name, which is enough to type."""
    return id_of(path).rpartition("-")[2]


def read_proposal(workspace: Workspace, name: str) -> Proposal:
    """The proposal with this id. Nothing that it claims has been checked."""
    path = f"{FOLDER}/{name}.md"
    document = Document(path, workspace.read(path))
    front, outline, heading = document.front, document.outline, document.title_heading
    kind = next((kind for kind in KINDS if kind == front.text("kind")), None)
    if kind is None:
        raise HardwonError(f"kind is {front.text('kind')!r}", path=path, fix=f"It must be one of {', '.join(KINDS)}.")
    if not front.text("target"):
        raise HardwonError("names no target", path=path)
    fence = next((fence for fence in reversed(outline.fences) if fence.language == "diff"), None)
    if fence is None:
        raise HardwonError("holds no diff", path=path)
    above = "\n".join(outline.lines[heading.start if heading else 0 : fence.start])
    return Proposal(
        id=name,
        kind=kind,
        target=front.text("target"),
        title=heading.text if heading else name,
        rationale=above.strip().removesuffix("## Diff").strip(),
        sources=tuple(front.texts("sources")),
        base=front.text("base"),
        diff=f"{fence.code}\n",
    )
