"""Tools that recall, capture, check and refresh lessons, and run their guards."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field, WithJsonSchema

from hardwon.agents.mcp.sizes import page
from hardwon.agents.mcp.tool import (
    Commit,
    DryRun,
    Limit,
    Offset,
    Record,
    Texts,
    plain_schema,
    record,
    require_none,
    require_one,
)
from hardwon.analysis import safe_text, visible_text
from hardwon.capture import OnDuplicate
from hardwon.documents import Draft, Finding
from hardwon.repo import Repo
from hardwon.workspace import map_texts, to_json

_CHUNK = 1_000  # characters of a lesson that one step of `offset` stands for
# The library reads the draft, as it does a file's: it knows the keys' other names, and names every fault at once.
GivenDraft = Annotated[Record, WithJsonSchema(plain_schema(Draft.model_json_schema()))]
Paths = Annotated[Texts, Field(description="Files or folders. By default, all.")]
Codes = Annotated[Texts, Field(description="Just these findings: codes, or their first word.")]
Outcome = Literal["keep", "update", "consolidate", "replace", "delete"]


def recall(
    repo: Repo,
    text: Annotated[str, Field(description="An error or raw output as it was printed, or a task in plain words.")] = "",
    file: Annotated[str, Field(description="A file or folder: get the lessons that cite it or its symbols.")] = "",
    diff: Annotated[str, Field(description="HEAD for uncommitted work, another revision, or a range A..B.")] = "",
    limit: Limit = 5,
) -> Record:
    """Search this repository's lessons, glossary, catalogued docs and decisions. Call it before debugging an error or
    planning a change. Give one of text, file and diff.

    Hits come best first, each with its fix in a few lines. Only a hit that is `confident` is likely to apply. `status`
    and `warnings` say when it may be out of date, and `origin` when it is another repository's. `show` opens a
    hit of any `kind`. If no lesson applies to the text, `past_fixes` has matching commits, which nobody has checked.
    """
    require_one(text=text, file=file, diff=diff)
    if not text.strip():
        hits = repo.recall_file(file, limit) if file.strip() else repo.recall_diff(diff, limit)
        return {"hits": hits, "past_fixes": []}
    hits = repo.recall(text, limit)
    return {"hits": hits, "past_fixes": repo.past_fixes(text, unless=hits)[:limit]}


def show(
    repo: Repo,
    name: Annotated[str, Field(description="A hit's path, a slug, or a part of one slug. A library's is NAME:SLUG.")],
    offset: Offset = 0,
) -> Record:
    """Read one lesson whole: the problem, what did not work, the fix and why it works. Read it before relying on a hit.

    A decision or another doc opens by its path. A very long one comes in parts.
    """
    lesson, origin, warnings = repo.show(name)
    whole = safe_text(visible_text(lesson.text), repo.workspace.settings.allow)  # a page's end could cut a secret
    chunks = [whole[start : start + _CHUNK] for start in range(0, len(whole), _CHUNK)]
    part = page("text", chunks, offset, len(chunks))
    text = {"text": "".join(part["text"]), "next_offset": part["next_offset"]}
    return {**map_texts(to_json(lesson), visible_text), "origin": origin, "warnings": warnings, **text}


def capture(
    repo: Repo,
    draft: GivenDraft,
    on_duplicate: Annotated[OnDuplicate | None, Field(description="What to do if it repeats a lesson.")] = None,
    into: Annotated[str, Field(description="Add the draft to this lesson.")] = "",
    library: Annotated[str, Field(description="Write it to this library, if it holds for other repositories.")] = "",
    auto: Annotated[bool, Field(description="The user did not ask for it. Needs `score` and `verified`.")] = False,
    force: Annotated[bool, Field(description="Keep it in spite of a low score, because the user asked.")] = False,
    wait: Annotated[float, Field(ge=0, le=50, description="Seconds to queue behind another writer.")] = 5,
    commit: Commit = False,
    dry_run: DryRun = False,
) -> Record:
    """Write a solved, verified and non-trivial problem down as a lesson. It validates the draft, redacts secrets, looks
    for overlap and chooses the file. Never invent a cause.

    A bug needs title, problem_type, module, severity, symptoms, root_cause, resolution_type, problem and solution.
    `route` skill files a proposal instead, and decision a Proposed ADR. Each of `guards` has `paths` (globs), `message`
    and one of `pattern` (ast-grep, with `language`), `regex` and `test`.

    Heed `action`. `refused`: `reason` names all that must change. `duplicate`: nothing was written; read the lesson at
    `path`, then call again with on_duplicate append (a further case), overwrite (a correction) or create (another
    problem). `skipped` and `unchanged` need nothing more. `tier` full: expand the lesson from `related`.
    """
    outcome = repo.capture(
        draft, on_duplicate=on_duplicate, into=into, library=library, auto=auto, force=force, wait=wait, commit=commit,
        dry_run=dry_run,
    )  # fmt: skip
    return record(outcome)


def _findings_page(findings: Sequence[Finding], offset: int, limit: int) -> Record:
    """Errors come first, since most repositories have pages of warnings."""
    ordered = sorted(findings, key=lambda finding: finding.severity != "error")
    return page("findings", ordered, offset, limit) | {"by_code": _counts(findings)}


def _counts(findings: Sequence[Finding]) -> dict[str, int]:
    return dict(Counter(finding.code for finding in findings).most_common())


def check(
    repo: Repo,
    paths: Paths = (),
    drift: Annotated[bool, Field(description="Also find references to code that has moved or gone.")] = False,
    only: Codes = (),
    limit: Limit = 30,
    offset: Offset = 0,
) -> Record:
    """Find what is broken in the lessons. Call it after editing one by hand.

    Errors lose or garble data; warnings are departures from the dialect, broken links, secrets and drift. Each finding
    has its file, line and fix. `repair` mends those that are `fixable`.
    """
    report = repo.check(paths, drift=drift, only=only)
    return _findings_page(report.findings, offset, limit) | {"lessons": report.lessons}


def repair(repo: Repo, paths: Paths = (), only: Codes = (), dry_run: DryRun = False) -> Record:
    """Make the mechanical repairs to lessons' frontmatter that `check` calls fixable: quotes, case, lists and dates.

    `left` counts the findings that need an edit by hand.
    """
    report = repo.check(paths, fix=True, dry_run=dry_run, only=only)
    left = [finding for finding in report.findings if not finding.fixable]
    return {"fixed": report.fixed, "diff": report.diff, "left": _counts(left)}


def guard(
    repo: Repo,
    paths: Paths = (),
    diff: Annotated[str, Field(description="Only what is new since this revision (HEAD), or in a range A..B.")] = "",
    prove: Annotated[str, Field(description="Instead, test this lesson's guards against its fix.")] = "",
    against: Annotated[str, Field(description="With prove: the fix's commit or range, if the lesson has none.")] = "",
    limit: Limit = 30,
    offset: Offset = 0,
) -> Record:
    """Find code that breaks a lesson's guard. Call it with diff HEAD before committing. Each finding names the `lesson`
    that explains it.

    With `prove`, a guard is proved if it fires on the code before the lesson's fix and is silent after it.
    """
    if prove:
        require_none("with prove", paths=paths, diff=diff)
        proofs = repo.prove_guards(prove, against=against)
        failed = [proof.finding() for proof in proofs if proof.verdict != "proved"]
        return _findings_page(failed, offset, limit) | {"guards": len(proofs), "proofs": proofs}
    require_none("without prove", against=against)
    done = repo.guard(paths, diff=diff or None)
    return _findings_page(done.findings, offset, limit) | {"guards": done.guards, "files": done.files, "proofs": None}


def refresh(
    repo: Repo,
    scope: Annotated[str, Field(description="A folder, module, tag, lesson or words. By default, everything.")] = "",
    limit: Limit = 8,
    offset: Offset = 0,
) -> Record:
    """Find the lessons and concepts that may no longer be true. Nothing is written.

    Each gets an outcome (keep, update, consolidate, replace or delete) with its confidence, open questions and evidence
    from git, old and current code included. Those that need work come first. Judge them, then call `apply_refresh`.
    """
    report = repo.refresh(scope)
    lessons = sorted(report.lessons, key=lambda each: (each.outcome == "keep", not each.questions))
    concepts = [] if offset else [each for each in report.concepts if scope or each.outcome != "keep"]
    counts = Counter(each.outcome for each in lessons)
    return record(report) | page("lessons", lessons, offset, limit, concepts=concepts, by_outcome=counts)


def apply_refresh(
    repo: Repo,
    scope: Annotated[str, Field(description="With outcome, one lesson or concept. Without, as for `refresh`.")] = "",
    outcome: Annotated[Outcome | None, Field(description="Your decision.")] = None,
    into: Annotated[str, Field(description="With consolidate: the one that stays.")] = "",
    successor: Annotated[Record | None, Field(description="With replace: a draft, as for `capture`.")] = None,
    commit: Commit = False,
    dry_run: DryRun = False,
) -> Record:
    """Carry out a refresh. It rewrites, merges and deletes lessons, though never content that git does not hold.

    With `outcome`, it carries out that decision and repoints links; a keep is remembered until the evidence changes.
    Without, it does what is safe in the whole scope and marks doubtful lessons stale. What was not done, and why, is
    under `recommended`.
    """
    if outcome:
        return record(repo.decide(scope, outcome, into=into, successor=successor, commit=commit, dry_run=dry_run))
    require_none("without outcome", into=into, successor=successor)
    report = repo.refresh(scope)
    if report.message:
        repo.workspace.reporter.note(report.message)
    return record(repo.apply_refresh(report, commit=commit, dry_run=dry_run))
