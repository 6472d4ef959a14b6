"""The signs that a fix is worth a lesson, and the signs that it is not.

A lesson needs one problem, something that went wrong, and a reason that the next person would not guess.
"""

import re
from collections.abc import Iterator, Sequence

from hardwon.analysis.commit_message import CommitMessage
from hardwon.analysis.failures import describes_problem, errors_in_prose
from hardwon.analysis.file_kinds import kind_of
from hardwon.mining.history.commits import ParsedCommit

_MIN_ACCOUNT_WORDS = 12
_MAX_READ = 2000  # characters of a body
_MAX_FOCUSED_FILES = 8
_CIRCUMSTANCE = re.compile(
    r"(?i)\b(?:when(?:ever)?|if|unless|after|before|while|during|under|instead of|without|rather than|so that"
    r"|on (?:windows|macos|linux|android|ios|safari|firefox|\d+-bit))\b"
)
_HOUSEKEEPING = re.compile(
    r"(?i)\b(?:skip|xfail|disable|ignore|quarantine|mute)\w* (?:\S+ ){0,4}(?:tests?|specs?)\b"
    r"|\b(?:version (?:string|number)|(?:dev|package|release) version|type (?:hint|annotation|check|error|def)\w*"
    r"|typing|typings|pyright|doc ?strings?|docs?|documentation|change ?log|readme|man ?page|cosmetic|rename\w*"
    r"|clean ?up|coverage|badges?|mention\w*|log(?:ging)? messages?|(?:compiler|build|deprecation|\d+ \S+) warnings?)\b"
    r"|\btypes?$|^(?:add|update|improve)\w* (?:\S+ ){0,3}tests?\b"
    r"|^(?:fix\w* )?(?:the |failing |broken )*(?:ci|build|tests?)\b(?: and \w+)?(?: failures?| errors?| issues?)?$"
)
_OTHER_WORK = re.compile(
    r"(?i)(?:[\w./-]+: *)?(?:support|implement|introduce|add (?:support|an? (?:option|flag))|refactor|overhaul|redesign"
    r"|rework|polish|improve|update|upgrade|tweak|adjust|simplify|align|optimi[sz]e)\w*\b"
)
_SEVERAL = re.compile(
    r"(?i)(?<=\w )(?:fixes|bugs|issues|problems|improvements|gaps|findings|follow-?ups|regressions|defects)\b(?! #?\d)"
    r"|\b(?:misc\w*|various|several|multiple fix|assorted|harden\w*|close-?out|(?:round|phase|batch|iteration) \d)\b"
    r"|, .*(?:,| and) |; | \+ | & "
    r"|(?:,| and) (?:fix|add|remove|update|improve|make|drop|restore|enable|handle|use)\b"
)
_FOUND_IN_REVIEW = re.compile(r"(?i)\b(?:address\w*|per|from) (?:\S+ ){0,2}(?:review|feedback)\b")
_NO_ACCOUNT = re.compile(r"(?im)^(?:this reverts commit|reverts \S+#\d|revert \"|\(cherry picked|[-*] \[[ x]\]).*$")


def evidence_of(commits: Sequence[ParsedCommit], lead: ParsedCommit) -> Iterator[tuple[float, str]]:
    """What the commits' own messages and files say for them, each with its weight. Not all of it is worth showing."""
    messages = [commit.message for commit in commits]
    # A cherry-pick is no new try, and neither is taking one back.
    tries = len({message.title for message in messages if not message.is_revert})
    count = len({(commit.author_time, commit.message.subject) for commit in commits})
    is_fix = any(message.is_fix for message in messages)
    yield 1, f"{count} commits for one problem" if count > 1 else "a fix commit" if is_fix else ""
    yield 0.3 * min(max(tries - 1, 0), 2), ""
    if any(message.is_revert for message in messages):
        yield 0.5, "a change was reverted"
    if any(message.is_breaking for message in messages):
        yield 0.5, "a breaking fix"
    if word := next((message.severe_word for message in messages if message.severe_word), ""):
        yield 0.8, f'says "{word}"'
    if describes_problem(lead.message.title) or _CIRCUMSTANCE.search(lead.message.title):
        yield 0.5, ""
    accounts = [
        (message, text) for message in messages if (message.is_fix or message.is_revert) and (text := _account(message))
    ]
    if any(message.explains_cause for message, _ in accounts):
        yield 1.6, "the message explains why"
    elif any(describes_problem(text) for _, text in accounts):
        yield 1.1, "the message says what went wrong"
    elif accounts:
        yield 0.4, ""
    if any(errors_in_prose(text) for _, text in accounts):
        yield 0.4, "it quotes an error"
    if {"test", "code"} <= {kind_of(file) for commit in commits for file in commit.files}:
        yield 0.6, "tests changed with it"


def discounts_of(commits: Sequence[ParsedCommit], lead: ParsedCommit) -> Iterator[tuple[float, str]]:
    """What speaks against a lesson, each with the share of the score that it leaves."""
    message = lead.message
    if not any(commit.message.words for commit in commits):  # "Fix test", "small fixes"
        yield 0.3, ""
    if message.is_revert and not _account(message):
        yield 0.4, "no reason is given"
    if _HOUSEKEEPING.search(message.title) or all(map(_is_in_the_docs, lead.main_files)):
        yield 0.3, "looks like housekeeping"
    elif (message.kind == "chore" or _OTHER_WORK.match(message.title)) and not message.severe_word:
        yield 0.5, ""
    if _FOUND_IN_REVIEW.search(message.body[:200]):  # it never reached anyone
        yield 0.5, ""
    if _is_a_bundle(message):
        yield 0.35, "may be several problems"
    if all(len(commit.main_files) > _MAX_FOCUSED_FILES for commit in commits):
        yield 0.5, ""
    kinds = {kind_of(file) for commit in commits for file in commit.main_files}
    if "code" not in kinds and not message.explains_cause:
        yield 0.6, ""


def _account(message: CommitMessage) -> str:
    """The body, if it is long enough to tell a story."""
    text = _NO_ACCOUNT.sub("", message.body[:_MAX_READ])
    return text if len(text.split()) >= _MIN_ACCOUNT_WORDS else ""


def _is_in_the_docs(file: str) -> bool:
    return bool(re.match(r"(?i)(?:docs?|examples?|website|man)/|\.github/[^/]*\.md$", file))


def _is_a_bundle(message: CommitMessage) -> bool:
    """Whether its subject lists things, or its body lists the fixes that were squashed into it."""
    listed = [CommitMessage(line) for line in re.findall(r"(?m)^(?:[-*]|\d+[.)]) (.+)", message.body)]
    other_fixes = [each for each in listed if each.is_fix and not each.is_trivial and each.title != message.title]
    counted = re.search(
        r"(?i)\b(?:two|three|four|five|several|[2-9]) (?:\w+ ){0,2}(?:bugs|fixes|issues|problems)\b", message.body[:300]
    )
    return bool(_SEVERAL.search(re.sub(r"`[^`]*`", "code", message.title)) or counted) or len(other_fixes) >= 3
