"""The fixes in git that match an error or a question, for when no lesson does."""

import functools
import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import tantivy
from tantivy import Occur
from tantivy import Query as IndexQuery

from hardwon.analysis.commit_message import CommitMessage
from hardwon.analysis.file_kinds import substance
from hardwon.analysis.hidden import visible_text
from hardwon.analysis.logistic import LogisticModel
from hardwon.analysis.secrets import redact
from hardwon.analysis.tokens import content_terms
from hardwon.documents.summary import opening_of
from hardwon.mining.history.commits import capture_command
from hardwon.mining.history.fix_index import FIELDS, fix_index_in_memory, open_fix_index
from hardwon.search import parse_query
from hardwon.search.index.store import is_cache_failure
from hardwon.search.query import Query
from hardwon.workspace import limits
from hardwon.workspace.git import Git, GitError
from hardwon.workspace.git_log import Commit, read_log
from hardwon.workspace.text import shorten
from hardwon.workspace.workspace import Workspace

_FIELD_WEIGHTS = dict(zip(FIELDS, (1, 0.4, 0.3), strict=True))
_HEADLINE_WEIGHT = 3  # a report's title, or the error in a log, says what all the rest is about
_MAX_HEADLINE, _MIN_TITLE_WORDS = 300, 4
_BANNER = re.compile(r"""Traceback |[^\w"'`]|\d""")  # a rule, a prompt, a time or a counter opens a log
_MAX_TERMS = 60
_SHORTLIST = 20  # taken by BM25, and then put in order by the model
_CHANCE_RANK = 10  # the commit at this rank shows what one scores by chance
# The probability that a commit is the very fix, fitted on real bug reports. benchmarks/past_fixes.py scores it.
_MODEL = LogisticModel(bias=-9.7, lead=1.05, share_of_best=3.87, headline_in_commit=3.68, subject_in_query=2.94)
_WORTH_OFFERING = 0.15  # somebody has asked, and a wrong commit costs a glance
_SHOWN_WORDS, _SHOWN_FILES = 5, 10


class _Question(NamedTuple):
    weights: dict[str, float]  # of its terms
    headline: frozenset[str]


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
    question = _question(text)
    if not question.weights or (head := git.resolve("HEAD")) is None:
        return []
    try:
        shared = _search(workspace, head, question)
        commits = _in_history_of(git, head, list(shared))
    except GitError as error:
        workspace.reporter.note(f"past fixes were not searched: {error}")
        return []
    by_subject: dict[str, Commit] = {}
    for commit in commits:
        by_subject.setdefault(CommitMessage(commit.subject).title, commit)  # a backport is the same fix
    return [_past_fix(workspace, commit, text, shared[commit.id]) for commit in by_subject.values()][:limit]


def _question(text: str) -> _Question:
    query = parse_query(text)
    headline = _headline(text, query)
    weights = dict(query.terms)
    for term in headline:
        weights[term] = weights.get(term, 1) * _HEADLINE_WEIGHT
    return _Question(weights, headline)


def _headline(text: str, query: Query) -> frozenset[str]:
    """The terms of a report's title, or of the error in a program's output. A report may quote output below it."""
    first_line = text.lstrip()[:_MAX_HEADLINE].partition("\n")[0]
    is_title = len(first_line.split()) >= _MIN_TITLE_WORDS and not _BANNER.match(first_line)
    if query.is_output and not is_title:
        first_line = query.text[:_MAX_HEADLINE].partition("\n")[0]  # it has the errors first
    return frozenset(content_terms(first_line))


def _search(workspace: Workspace, head: str, question: _Question) -> dict[str, list[str]]:
    """From the cached index, which is built anew if it is damaged, and in memory if it cannot be written."""
    for afresh in (False, True):
        try:
            return _best(open_fix_index(workspace, head, afresh=afresh), question)
        except BaseException as error:
            if not is_cache_failure(error):
                raise
    return _best(fix_index_in_memory(workspace, head), question)


def _best(index: tantivy.Index, question: _Question) -> dict[str, list[str]]:
    """The ids of the commits that match, best first, each with the terms that it shares, weightiest first."""
    searcher, weights = index.searcher(), question.weights

    @functools.cache
    def count(term: str) -> int:
        return max(searcher.doc_freq(field, term) for field in FIELDS)

    def idf(term: str) -> float:
        """BM25's own, so that scores divided by it mean the same among three commits as among thousands."""
        return math.log((searcher.num_docs + 1) / (max(count(term), 1) + 0.5))

    def coverage(wanted: Collection[str], among: Collection[str]) -> float:
        return sum(idf(term) for term in wanted if term in among) / (sum(map(idf, wanted)) or 1)

    terms = sorted(filter(count, weights), key=lambda term: -weights[term] * idf(term))[:_MAX_TERMS]
    parts = [
        IndexQuery.boost_query(IndexQuery.term_query(index.schema, field, term, "freq"), weights[term] * weight)
        for term in terms
        for field, weight in _FIELD_WEIGHTS.items()
    ]
    hits = searcher.search(IndexQuery.boolean_query([(Occur.Should, part) for part in parts]), _SHORTLIST).hits
    by_chance = hits[_CHANCE_RANK - 1][0] if len(hits) >= _CHANCE_RANK else 0
    query_weight = math.hypot(*(weights[term] * idf(term) for term in weights))
    found = []
    for score, address in hits:
        document = searcher.doc(address)
        held = {term for field in FIELDS for term in document[field][0].split()}
        features = {
            "lead": (score - by_chance) / query_weight,
            "share_of_best": score / hits[0][0],
            "headline_in_commit": coverage(question.headline, held),
            "subject_in_query": coverage(document["subject"][0].decode().split(), weights),
        }
        found.append((_MODEL.probability(features), document["id"][0], [term for term in terms if term in held]))
    found.sort(key=lambda each: -each[0])
    return {commit: shared for probability, commit, shared in found if probability >= _WORTH_OFFERING}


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
