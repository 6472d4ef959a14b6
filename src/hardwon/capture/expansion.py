"""What a lesson of the `full` tier can be expanded from."""

from collections.abc import Sequence

from hardwon.capture.outcome import Match
from hardwon.documents.draft import Draft
from hardwon.workspace.git import GitError
from hardwon.workspace.workspace import Workspace

_MOST_LESSONS = 3
_MOST_COMMITS = 8
_MOST_FILES = 20


def material(workspace: Workspace, draft: Draft, matches: Sequence[Match], path: str) -> dict[str, list[str]]:
    """The nearest lessons; the fix's files, or else those changed now; and the commits that touched them."""
    lessons = [match.path for match in matches if match.path != path][:_MOST_LESSONS]
    try:
        files, commits = _from_git(workspace, draft) if workspace.git.resolve("HEAD") else (draft.files, draft.commits)
    except GitError:  # objects may be missing, and the lesson is safe by now
        files, commits = draft.files, draft.commits
    return {"lessons": lessons, "commits": commits, "files": [file for file in files if file != path]}


def _from_git(workspace: Workspace, draft: Draft) -> tuple[list[str], list[str]]:
    git = workspace.git
    named = list(filter(None, map(git.resolve, draft.commits)))
    files = draft.files + (git.paths("show", "--format=", "--name-only", "-z", *named, "--") if named else [])
    files = list(dict.fromkeys(files or git.paths("diff", "--name-only", "-z", "HEAD", "--")))[:_MOST_FILES]
    inside = list(filter(workspace.holds, files))
    latest = git.run("log", f"-{_MOST_COMMITS}", "--format=%H", "--", *inside).split() if inside else []
    return files, [commit[:12] for commit in dict.fromkeys(named + latest)][:_MOST_COMMITS]
