"""What is known of text and code, with no lessons in it.

Tokens and word rarity, definitions, diffs and secrets; failures in a program's output, shell commands, and the episodes
of a conversation in which a command failed, changes were tried, and it passed.
"""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.analysis.conversation import CommandRun, FileEdit
    from hardwon.analysis.episodes import Episode, Step, Tracker, failure_step, redacted_line, redacted_words
    from hardwon.analysis.failures import FAILURE_KEYWORDS
    from hardwon.analysis.file_kinds import kind_of, substance
    from hardwon.analysis.hidden import safe_text, visible_text, with_invisible_marked, without_invisible
    from hardwon.analysis.secrets import find_secrets, redact
    from hardwon.analysis.shell import covers, parse_command
    from hardwon.analysis.stopwords import COMMON_WORDS, STOPWORDS
    from hardwon.analysis.tokens import tokenize
else:
    __getattr__ = lazy_exports(__name__, __file__)
