"""A full-text index of the fixes in git: each one's message, the tests that it added and the code that it changed.

It is a cache, built on first use and then extended by the new commits alone.
"""

import contextlib
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import tantivy

from hardwon.analysis.diffs import FileDiff
from hardwon.analysis.file_kinds import kind_of
from hardwon.analysis.tokens import content_terms
from hardwon.mining.history.commits import ParsedCommit, read_commits, read_diffs
from hardwon.workspace.cache import JsonCache
from hardwon.workspace.locks import file_lock
from hardwon.workspace.workspace import Workspace

FIELDS = ("message", "tests", "code")
_VERSION = 3  # raise it with any change to what is indexed
_WAIT_SECONDS = 600
_MAX_TIPS = 30
_MAX_FILES = 12  # a commit with more is no one fix, and is known by its message alone
_MAX_DIFFS = 1200  # diffs are slow to read, so older fixes are known by their messages and paths alone
_MAX_CHARACTERS = 3000  # of each field
_CHANGE_LOG = re.compile(r"(?i)(?:^|/)\.?(?:change(?:s|log|set)|news|history|release.?notes)\b")
_OTHER_WORK = re.compile(
    r"(?i)(?:[\w./-]+: *)?(?:add|implement|introduce|support|refactor|move|rename|deprecate|drop|clean|simplif|extract"
    r"|doc|release|prepare|port|migrate|upgrade|type|annotate)"
)


def open_fix_index(workspace: Workspace, head: str, *, afresh: bool = False) -> tantivy.Index:
    """The index, with every fix that `head` has. It may also hold fixes of other branches."""
    folder = workspace.cache_dir / f"fixes-{_VERSION}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with file_lock(folder.with_suffix(".lock"), "the index of fixes", _WAIT_SECONDS):
        record, boundary = JsonCache(folder / "tips.json"), _shallow_boundary(workspace)
        known = {} if afresh else record.load()
        tips: list[str] = known.get("tips", []) if known.get("boundary") == boundary else []
        if not tips:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        index = _open(folder)
        if head not in tips:
            _add_fixes(workspace, index, head, tips)
            record.save({"tips": [head, *tips][:_MAX_TIPS], "boundary": boundary})
    return index


def fix_index_in_memory(workspace: Workspace, head: str) -> tantivy.Index:
    index = _open(None)
    _add_fixes(workspace, index, head, [])
    return index


def _open(folder: Path | None) -> tantivy.Index:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("id", stored=True, tokenizer_name="raw", index_option="basic")
    builder.add_bytes_field("subject", stored=True, indexed=False)
    for field in FIELDS:
        builder.add_text_field(field, stored=True, tokenizer_name="whitespace", index_option="freq")
    index = tantivy.Index(builder.build(), str(folder) if folder else None)
    index.config_reader("manual")
    return index


def _shallow_boundary(workspace: Workspace) -> str:
    """Where a shallow clone's history ends. When that moves, there are new commits behind the indexed ones."""
    file = workspace.root / workspace.git.run("rev-parse", "--git-path", "shallow").rstrip("\n")
    with contextlib.suppress(FileNotFoundError):
        return file.read_text(encoding="ascii")
    return ""


def _add_fixes(workspace: Workspace, index: tantivy.Index, head: str, tips: Sequence[str]) -> None:
    commits = read_commits(workspace.git, "--ignore-missing", head, *(f"^{tip}" for tip in tips))
    fixes = {commit.id: commit for commit in commits if _may_be_a_fix(commit)}
    if not fixes:
        return
    if len(fixes) > _MAX_DIFFS:
        workspace.reporter.note(f"indexing {len(fixes):,} past fixes, once")
    writer = index.writer(32_000_000, 1)
    for commit, diffs in _with_diffs(workspace, fixes):
        if tips:  # after an interruption, or from a branch whose tip is forgotten
            writer.delete_documents_by_term("id", commit.id)
        texts = dict(zip(FIELDS, _texts(commit, diffs), strict=True))
        terms = {field: " ".join(content_terms(text[:_MAX_CHARACTERS])) for field, text in texts.items()}
        subject = " ".join(word for word in commit.message.words if not word.isdigit())
        writer.add_document(tantivy.Document(id=commit.id, subject=subject.encode(errors="replace"), **terms))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()


def _may_be_a_fix(commit: ParsedCommit) -> bool:
    """Many fixes do not say so. They change the code along with a test or the change log, and claim no other work."""
    message = commit.message
    if message.is_fix or message.is_revert:
        # "Fix broken links in diagrams" only sounds trivial, if it changes code and its tests.
        return not commit.is_trivial or {"code", "test"} <= set(map(kind_of, commit.files[:_MAX_FILES]))
    if message.kind or len(commit.files) > _MAX_FILES or _OTHER_WORK.match(message.subject):
        return False
    is_attested = any(kind_of(file) == "test" or _CHANGE_LOG.search(file) for file in commit.files)
    return is_attested and "code" in map(kind_of, commit.files) and not commit.is_trivial


def _with_diffs(workspace: Workspace, fixes: dict[str, ParsedCommit]) -> Iterator[tuple[ParsedCommit, list[FileDiff]]]:
    waiting = dict(fixes)
    small = [commit for commit in fixes.values() if len(commit.files) <= _MAX_FILES]
    for commit, diffs in read_diffs(workspace.git, small[-_MAX_DIFFS:]):
        yield waiting.pop(commit), diffs
    yield from ((commit, []) for commit in waiting.values())


def _texts(commit: ParsedCommit, diffs: Sequence[FileDiff]) -> tuple[str, str, str]:
    """For each of `FIELDS`. An entry in the change log often says more than the message does, and counts with it."""
    message, tests = [commit.message.subject, commit.message.subject, commit.message.body], []
    code = [file for file in commit.files[:_MAX_FILES] if kind_of(file) not in ("generated", "doc")]
    for diff in diffs:
        kind = kind_of(diff.path)
        for hunk in diff.hunks:
            if _CHANGE_LOG.search(diff.path) and kind != "code":
                message += hunk.added
            elif kind == "test":
                tests += [hunk.heading, *hunk.added]
            elif kind not in ("generated", "doc"):
                code += [hunk.heading, *hunk.added, *hunk.removed]
    return "\n".join(message), "\n".join(tests), "\n".join(code)
