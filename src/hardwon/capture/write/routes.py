"""Drafts that are not lessons: a proposed edit to a skill, or a proposed decision."""

import datetime
import posixpath
import re
import textwrap
from typing import Literal

from hardwon.capture.outcome import Options, Outcome, write_change
from hardwon.capture.write.parts import joined
from hardwon.documents import decision, discovery, instructions, markdown, proposal
from hardwon.documents.document import Document
from hardwon.documents.draft import Draft
from hardwon.documents.locations import new_decisions_folder
from hardwon.documents.slug import kebab, slug_of
from hardwon.workspace.changes import Change, change_to
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import one_line
from hardwon.workspace.transaction import Transaction, WriteMode
from hardwon.workspace.workspace import Workspace


def route(workspace: Workspace, draft: Draft, options: Options) -> Outcome:
    """File a redacted draft whose route is `skill` or `decision`."""
    if not draft.title or not (draft.solution or draft.prevention):
        what = "what was decided" if draft.route == "decision" else "what to do differently"
        raise HardwonError(f"a draft with route {draft.route} needs a title, and a solution that says {what}")
    plan = _plan_decision if draft.route == "decision" else _plan_skill_edit
    kind: Literal["decision", "proposal"] = "decision" if draft.route == "decision" else "proposal"
    with Transaction(workspace, WriteMode(options.dry_run, options.commit)) as transaction:
        change, reason = plan(workspace, draft)
        if change.is_empty:
            return Outcome(action="unchanged", path=change.path, reason=reason, kind=kind)
        outcome = Outcome(action="updated" if change.before else "created", path=change.path, reason=reason, kind=kind)
        return write_change(outcome, transaction, change, f"Propose: {draft.title}", "extend")


def _no_change(workspace: Workspace, path: str) -> Change:
    source = workspace.read(path)
    return Change(path, source, source.text)


def _plan_skill_edit(workspace: Workspace, draft: Draft) -> tuple[Change, str]:
    target = _target_of(workspace, draft)
    if instructions.is_personal(workspace, target):
        raise HardwonError("is among an agent's personal files, which hardwon never writes", path=target)
    text = workspace.read(target).text if workspace.exists(target) else ""
    bullet = _bullet(draft)
    if one_line(bullet) in one_line(text):
        return _no_change(workspace, target), "It already says this."
    kind: proposal.Kind = "conventions" if instructions.is_conventions(target) else "skill"
    heading = "Conventions" if draft.problem_type == "convention" else "Lessons learned"
    edit = change_to(workspace, target, instructions.with_bullet(text, heading, bullet))
    symptoms = "\n".join(f"- {one_line(each)}" for each in draft.symptoms)
    rationale = joined(draft.problem, symptoms, draft.tried, draft.cause) or draft.title
    sources = [*draft.related, *draft.commits, *(path for path in draft.files if path != target)]
    filed = proposal.propose(workspace, kind, edit, rationale, sources, title=draft.title)
    short_id = proposal.short_id_of(filed.path)
    return filed, f"{target} changes only once a person runs `hardwon proposals approve {short_id}`."


def _target_of(workspace: Workspace, draft: Draft) -> str:
    """The one named, else the skill that the draft cites or has as its module, else the main instruction file."""
    if draft.target:
        return instructions.find_target(workspace, draft.target)
    cited = (path for path in draft.files if workspace.exists(path) and instructions.is_instructions(workspace, path))
    if path := next(cited, ""):
        return workspace.relative(path)
    usual = instructions.conventions_path if draft.problem_type == "convention" else instructions.instructions_path
    return instructions.skills(workspace).get(kebab(draft.module)) or usual(workspace)


def _bullet(draft: Draft) -> str:
    scope = f"Applies to: {'; '.join(map(one_line, draft.applies_when))}" if draft.applies_when else ""
    parts = [markdown.contained(part, 2) for part in (draft.solution, draft.prevention, scope) if part]
    is_prose = not any(re.search(r"(?m)^\s*(?:[-*+#>|<]|```|~~~|\d+[.)] )|\n\n", part) for part in parts)
    title = f"- **{_sentence(draft.title.replace('**', ''))}**"
    if is_prose:
        return " ".join([title, *(_sentence(one_line(part)) for part in parts)])
    return "\n\n".join([title, *(textwrap.indent(part, "  ") for part in parts)])


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?", ":", "。")) else f"{text}."


def _plan_decision(workspace: Workspace, draft: Draft) -> tuple[Change, str]:
    folder = new_decisions_folder(workspace)
    existing = [path for path in discovery.scan_folders(workspace, [folder]) if not decision.is_template(path)]
    title = re.sub(r"(?i)^ADR[- ]?\d+[:.]\s*", "", draft.title)
    slug, sections = slug_of(title, "decision"), _sections(draft)
    for path in sorted(existing):
        if re.sub(r"(?i)^(?:adr-)?\d+-", "", posixpath.basename(path)) == f"{slug}.md":
            earlier = decision.Decision(Document(path, workspace.read(path)))
            if one_line(markdown.contained(sections["Decision"], 2)) in one_line(earlier.document.text):
                return _no_change(workspace, path), "This decision is already recorded."
            workspace.reporter.note(f"{path} has the same title and another decision, and stays as it is")
    last = max(existing, key=lambda path: int(decision.number_of(path) or -1), default="")
    digits = decision.number_of(last)
    number = f"{int(digits or 0) + 1:0{max(len(digits), 3)}}"
    prefix = posixpath.basename(last).partition(digits)[0] if digits else ""
    text = decision.render_decision(number, title, sections, datetime.date.today())
    change = Change(f"{folder}/{prefix}{number}-{slug}.md", None, text)
    workspace.locate(change.path)
    return change, "It is Proposed until a person sets it to Accepted."


def _sections(draft: Draft) -> dict[str, str]:
    def listed(label: str, items: list[str]) -> str:
        return f"{label}\n\n" + "\n".join(f"- {one_line(item)}" for item in items) if items else ""

    cited = [*map(markdown.code_span, [*draft.files, *draft.commits]), *draft.related]
    parts = {
        "Context": [draft.problem, listed("Seen:", draft.symptoms), listed("References:", cited)],
        "Decision": [draft.solution or draft.prevention, draft.cause, listed("Applies to:", draft.applies_when)],
        "Alternatives Considered": [draft.tried, listed("Once accepted, this replaces:", draft.supersedes)],
        "Consequences": [draft.prevention if draft.solution else "", draft.examples],
    }
    own = {kebab(heading): heading for heading in parts}
    for heading, text in draft.sections.items():
        is_own = kebab(heading) in own
        parts[own.get(kebab(heading), "Consequences")].append(text if is_own else f"**{heading}:**\n\n{text}")
    return {heading: joined(*texts) for heading, texts in parts.items()}
