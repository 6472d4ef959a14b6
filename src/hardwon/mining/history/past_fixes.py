"""The fixes in git that match an error or a question, for when no lesson does."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import tantivy
from tantivy import Occur
from tantivy import Query as IndexQuery

from hardwon.analysis.commit_message import CommitMessage
from hardwon.analysis.file_kinds import substance
from hardwon.analysis.hidden import visible_text
from hardwon.analysis.secrets import redact
from hardwon.analysis.tokens import content_terms
from hardwon.documents.summary import opening_of
from hardwon.mining.history.commits import capture_command
from hardwon.mining.history.fix_index import FIELDS, fix_index_in_memory, open_fix_index
from hardwon.search import parse_query
from hardwon.search.index.store import is_cache_failure
from hardwon.workspace import limits
from hardwon.workspace.git import Git, GitError
from hardwon.workspace.git_log import Commit, read_log
from hardwon.workspace.text import shorten
from hardwon.workspace.workspace import Workspace

_FIELD_WEIGHTS = dict(zip(FIELDS, (1, 0.4, 0.3), strict=True))
_FIRST_LINE_WEIGHT = 3  # a report's title says what all the rest is about
_MAX_TERMS = 60
_MATCHES = 10  # the last of these shows what a commit scores by chance
_MIN_LEAD = 0.9  # over that last one, in units of the query's own weight
_SHOWN_WORDS, _SHOWN_FILES = 5, 10


@dataclass(frozen=True, kw_only=True)
class PastFix:
    """A commit, and no lesson: nobody has checked that it still holds. `command` drafts a lesson from it."""

    commit: str
    title: str
    date: str
    files: list[str]
    why: str  # what it shares with the query
    message: str  # the opening of its body
    command: str


def find_past_fixes(workspace: Workspace, text: str, limit: int) -> list[PastFix]:
    """Best first, and only those that stand out from the other fixes. None where there is no history to read."""
    git, text = workspace.git, text[-limits.QUERY_BYTES :]
    weights = _term_weights(text)
    if not weights or (head := git.resolve("HEAD")) is None:
        return []
    try:
        shared = _search(workspace, head, weights)
        commits = _in_history_of(git, head, list(shared))
    except GitError as error:
        workspace.reporter.note(f"past fixes were not searched: {error}")
        return []
    by_subject: dict[str, Commit] = {}
    for commit in commits:
        by_subject.setdefault(CommitMessage(commit.subject).title, commit)  # a backport is the same fix
    return [_past_fix(workspace, commit, text, shared[commit.id]) for commit in by_subject.values()][:limit]


def _term_weights(text: str) -> dict[str, float]:
    weights = dict(parse_query(text).terms)
    for term in dict.fromkeys(content_terms(text.lstrip()[:300].partition("\n")[0])):
        weights[term] = weights.get(term, 1) * _FIRST_LINE_WEIGHT
    return weights


def _search(workspace: Workspace, head: str, weights: Mapping[str, float]) -> dict[str, list[str]]:
    """From the cached index, which is built anew if it is damaged, and in memory if it cannot be written."""
    for afresh in (False, True):
        try:
            return _best(open_fix_index(workspace, head, afresh=afresh), weights)
        except BaseException as error:
            if not is_cache_failure(error):
                raise
    return _best(fix_index_in_memory(workspace, head), weights)


def _best(index: tantivy.Index, weights: Mapping[str, float]) -> dict[str, list[str]]:
    """The ids of the commits that match, best first, each with the terms that it shares, weightiest first."""
    searcher = index.searcher()
    counts = {term: max(searcher.doc_freq(field, term) for field in FIELDS) for term in weights}
    # BM25's own IDF, so that scores divided by it mean the same among three commits as among thousands.
    idfs = {term: math.log((searcher.num_docs + 1) / (max(count, 1) + 0.5)) for term, count in counts.items()}
    terms = sorted(filter(counts.get, weights), key=lambda term: -weights[term] * idfs[term])[:_MAX_TERMS]
    parts = [
        IndexQuery.boost_query(IndexQuery.term_query(index.schema, field, term, "freq"), weights[term] * weight)
        for term in terms
        for field, weight in _FIELD_WEIGHTS.items()
    ]
    hits = searcher.search(IndexQuery.boolean_query([(Occur.Should, part) for part in parts]), _MATCHES).hits
    by_chance = hits[-1][0] if len(hits) == _MATCHES else 0
    needed = by_chance + _MIN_LEAD * math.hypot(*(weights[term] * idfs[term] for term in weights))
    found = {}
    for document in (searcher.doc(address) for score, address in hits if score >= needed):
        held = {term for field in FIELDS for term in document[field][0].split()}
        found[document["id"][0]] = [term for term in terms if term in held]
    return found


def _in_history_of(git: Git, head: str, ids: Sequence[str]) -> list[Commit]:
    """In the same order. The index also has the fixes of other branches, and those that a rebase has replaced."""
    if not ids:
        return []
    elsewhere = set(git.run("rev-list", "--ignore-missing", *ids, f"^{head}").split())
    wanted = [each for each in ids if each not in elsewhere]
    commits = read_log(git, "--no-walk=unsorted", "--ignore-missing", *wanted) if wanted else []
    return [commit for commit in commits if commit.id in wanted]


def _past_fix(workspace: Workspace, commit: Commit, query: str, shared: Sequence[str]) -> PastFix:
    def clean(text: str) -> str:
        return redact(visible_text(text), workspace.settings.allow)[0]

    message = CommitMessage(commit.subject, commit.body)
    return PastFix(
        commit=commit.id,
        title=shorten(clean(message.title), 120),
        date=commit.date.isoformat(),
        files=(substance(commit.files) or commit.files)[:_SHOWN_FILES],
        why=clean(f"shares {', '.join(_as_written(shared, query)[:_SHOWN_WORDS])}"),
        message=opening_of(clean(message.body)),
        command=capture_command([commit.id]),
    )


def _as_written(terms: Sequence[str], query: str) -> list[str]:
    """Terms are stems, so each is shown as the query's word that it came from."""
    words = dict.fromkeys(re.findall(r"\w+", query))
    written = {term: word for word in reversed(words) for term in content_terms(word)}
    return list(dict.fromkeys(written[term] for term in terms if term in written))
