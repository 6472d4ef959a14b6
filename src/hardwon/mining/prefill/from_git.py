"""A draft from the commits of a fix."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hardwon.analysis.commit_message import CommitMessage
from hardwon.analysis.diffs import parse_diff
from hardwon.analysis.failures import describes_problem
from hardwon.analysis.file_kinds import is_test_file, kind_of
from hardwon.analysis.tokens import plain_words
from hardwon.documents.headings import Role
from hardwon.documents.markdown import code_span
from hardwon.guards import change_of, new_tests
from hardwon.mining.history.candidates import main_commit, ranked_files
from hardwon.mining.history.commits import ParsedCommit, read_commits
from hardwon.mining.history.grouping import reverted_by
from hardwon.mining.prefill import parts, prose
from hardwon.mining.prefill.message_parts import MessageParts
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.git import DIFF_FLAGS, GitError
from hardwon.workspace.text import plural
from hardwon.workspace.workspace import Workspace

_MAX_COMMITS = 50
_MAX_FILES = 40
_MAX_NAMED = 3
_ATTEMPT = re.compile(r"(?i)^(?:\w+(?:\(.*?\))?!?: *)?(?:try(?:ing)?|attempt|maybe|experiment)\b|\battempt #?\d")


def draft_from_git(workspace: Workspace, revisions: str | Sequence[str]) -> dict[str, Any]:
    """From a commit, a range `A..B` as git reads it, or several of those with commas between."""
    commits = _commits(workspace, revisions)
    patches = _Patches(workspace, commits)
    failed = patches.failed_attempts()
    kept = [commit for commit in commits if commit not in failed]
    # A revert is the fix only where nothing else is.
    kept = [commit for commit in kept if not commit.message.is_revert] or kept
    lead = main_commit(kept)
    messages = {commit: MessageParts(commit.message) for commit in commits}

    def part(role: Role, among: Iterable[ParsedCommit] = kept) -> str:
        return parts.paragraphs(*(messages[commit].text(role) for commit in among))

    errors = [error for parsed in messages.values() for error in parsed.errors]
    problem = part("problem") or part("problem", failed)
    complaints = [each for each in prose.sentences(problem) if describes_problem(each) and len(each) <= 300]
    steps = [title for commit in kept for title in (commit.message.title, *messages[commit].steps)]
    remedy = [each for each in part("solution").split("\n\n") if not _repeats(each, lead.message.title)]
    draft = {
        "title": lead.message.title,
        "symptoms": list(dict.fromkeys(errors))[:5] or complaints[:1],
        "problem": problem,
        "tried": parts.paragraphs(
            parts.bullets(f"{_named(each)} {why}" for each, why in failed.items()), part("tried")
        ),
        "cause": part("cause"),
        "solution": parts.paragraphs(
            _listed([each for each in steps if not _repeats(each, lead.message.title)]), *remedy, patches.shown(kept)
        ),
        "prevention": parts.paragraphs(part("prevention"), parts.tests_added(list(patches.new_tests(kept)))),
        "verified": part("verification"),
        "commits": [commit.id for commit in kept],
        "module": lead.message.scope.partition(",")[0].strip(),
    }
    # The problem's type is guessed from all the changed files, even those that are gone by now.
    files = _files(workspace, kept)
    today = _current_paths(workspace, files, kept[-1])
    code_is_gone = "code" in map(kind_of, files) and "code" not in map(kind_of, today)
    draft["files"] = [] if code_is_gone else today
    return parts.finished(workspace, draft, files)


def _files(workspace: Workspace, commits: Sequence[ParsedCommit]) -> list[str]:
    """The changed files without plans and change logs, unless there are no others."""
    files = [file for file in ranked_files(commits) if workspace.holds(file)]
    return [file for file in files if kind_of(file) != "doc"] or files


def _current_paths(workspace: Workspace, files: Sequence[str], last: ParsedCommit) -> list[str]:
    """The files under today's names. A deleted file is left out, since citing it would be drift at once."""
    moved: dict[str, str] = {}
    if not all(map(workspace.exists, files)):
        with contextlib.suppress(GitError):  # a partial clone cannot tell
            flags = (*DIFF_FLAGS, "-z", "-M", "--name-status", "--diff-filter=R")
            renames = workspace.git.paths("diff", *flags, last.id, "HEAD", "--")
            moved = dict(zip(renames[1::3], renames[2::3], strict=True))
    today = (file if workspace.exists(file) else moved.get(file, file) for file in files)
    return [file for file in dict.fromkeys(today) if workspace.exists(file)][: parts.MAX_FILES]


def _commits(workspace: Workspace, revisions: str | Sequence[str]) -> list[ParsedCommit]:
    git = workspace.git
    git.require("--from-git")
    given = [revisions] if isinstance(revisions, str) else revisions
    names = [name.strip() for each in given for name in each.split(",") if name.strip()]
    ids = list(dict.fromkeys(found for name in names for found in _ids(workspace, name)))
    if not ids:
        raise HardwonError(f"{','.join(names)!r} holds no commits", fix="In A..B, A is the commit before the first.")
    if len(ids) > _MAX_COMMITS:
        raise HardwonError(f"{','.join(names)} holds over {_MAX_COMMITS} commits", fix="Name those of one fix.")
    return sorted(read_commits(git, "--no-walk=unsorted", *ids[::-1]), key=lambda commit: commit.commit_time)


def _ids(workspace: Workspace, name: str) -> list[str]:
    """The commits that one name or range means, oldest first. A merge stands for those that it brought in."""
    if ".." in name:
        start, _, end = name.replace("...", "..").partition("..")
        start, end = workspace.git.commit_named(start or "HEAD"), workspace.git.commit_named(end or "HEAD")
    elif workspace.git.resolve(f"{(end := workspace.git.commit_named(name))}^2"):
        start = f"{end}^"
    else:
        return [end]
    flags = ("--no-merges", "--reverse", f"--max-count={_MAX_COMMITS + 1}")
    return workspace.git.run("rev-list", *flags, f"{start}..{end}", "--").split()


def _named(commit: ParsedCommit) -> str:
    return f"{commit.message.title.rstrip('.')} ({code_span(commit.id[:8])})"


def _repeats(text: str, title: str) -> bool:
    return set(plain_words(CommitMessage(text).title)) <= set(plain_words(title))


def _listed(subjects: Sequence[str]) -> str:
    titles = list(dict.fromkeys(each if each.endswith((".", "?", "!", "。")) else f"{each}." for each in subjects))
    return titles[0] if len(titles) == 1 else parts.bullets(titles)


class _Patches:
    """What the commits did to the code. A clone that lacks the contents still gives a draft, from the messages."""

    def __init__(self, workspace: Workspace, commits: Sequence[ParsedCommit]) -> None:
        self._workspace, self._commits = workspace, commits
        self._patches = {commit: self._patch(commit) for commit in commits}

    def _patch(self, commit: ParsedCommit) -> str:
        files = sorted(commit.main_files)
        if not 0 < len(files) <= _MAX_FILES:
            return ""
        try:
            change = change_of(self._workspace, commit.id)
            patch = self._workspace.git.run("diff", *DIFF_FLAGS, "-U2", change.before.revision, commit.id, "--", *files)
        except GitError as error:
            self._workspace.reporter.note(f"the draft has no diff: {error}")
            return ""
        return re.sub(r"(?m)^(?:diff --git|index|(?:new|deleted) file mode) .*\n", "", patch.replace("\r\n", "\n"))

    def _lines(self, commit: ParsedCommit, sign: str) -> set[str]:
        lines = (line for line in self._patches[commit].split("\n") if not line.startswith(sign * 3))
        return {line[1:].strip() for line in lines if line.startswith(sign) and any(map(str.isalnum, line))}

    def shown(self, commits: Sequence[ParsedCommit]) -> str:
        """Where the change is, and its diff. Of a long one, one hunk of the most central file."""
        diff = "".join(dict.fromkeys(self._patches[commit] for commit in commits))
        order = {file: place for place, file in enumerate(ranked_files(commits))}
        files = sorted(parse_diff(diff), key=lambda file: order.get(file.path, len(order)))
        paths = list(dict.fromkeys(file.path for file in files))
        if not paths:
            return ""
        more = f" and {plural(len(paths) - _MAX_NAMED, 'other file')}" if len(paths) > _MAX_NAMED else ""
        where = f"Changed {', '.join(map(code_span, paths[:_MAX_NAMED]))}{more}"
        if whole := parts.short_diff(diff):
            return f"{where}:\n\n{whole}"
        command = code_span(f"git show {' '.join(commit.id[:8] for commit in commits)}")
        hunks = sorted(files[0].hunks, key=lambda hunk: -len(hunk.added) - len(hunk.removed))
        excerpts = (
            parts.short_diff("\n".join([f"@@ {paths[0]} @@ {hunk.heading}".strip(), *hunk.body])) for hunk in hunks
        )
        excerpt = next(filter(None, excerpts), "")
        return f"{where}. {command} has the whole change" + (
            f", of which this is a part:\n\n{excerpt}" if excerpt else "."
        )

    def failed_attempts(self) -> dict[ParsedCommit, str]:
        """The commits that were reverted, replaced or followed by another attempt, each with which it was."""
        failed = {}
        for number, commit in enumerate(self._commits[:-1]):
            later = self._commits[number + 1 :]
            added = self._lines(commit, "+") - self._lines(commit, "-")
            undone = added & set().union(*(self._lines(each, "-") - self._lines(each, "+") for each in later))
            if revert := next((each for each in later if commit in reverted_by(each, self._commits)), None):
                parsed = MessageParts(revert.message)
                why = " ".join(prose.sentences(parsed.text("problem") or parsed.text("solution"))[:2])
                failed[commit] = f"was reverted. {why}".strip()
            elif commit.message.is_revert or not (commit.message.is_fix or _ATTEMPT.search(commit.message.subject)):
                continue
            elif len(undone) * 2 > len(added):
                failed[commit] = "was replaced by a later commit."
            elif _ATTEMPT.search(commit.message.subject) or any(each.message.is_retry for each in later):
                failed[commit] = "did not settle it."
        return failed

    def new_tests(self, commits: Sequence[ParsedCommit]) -> Iterator[tuple[str, str]]:
        for commit in commits:
            files = [file for file in commit.files if kind_of(file) == "test" or file.endswith(".rs")]
            try:
                texts = list(change_of(self._workspace, commit.id).texts(files[:_MAX_FILES])) if files else []
            except GitError:
                texts = [(file, "", "") for file in files if file in commit.added]
            for path, before, after in texts:
                names = new_tests(before, after)
                is_new_file = path in commit.added and is_test_file(path)
                yield from ((path, name) for name in names or [""] * is_new_file)
