"""What is known of text and code, with no lessons in it: tokens, failures, shell commands, definitions, secrets."""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.analysis.failures import FAILURE_KEYWORDS, quote_failure, shows_failure
    from hardwon.analysis.file_kinds import kind_of, substance
    from hardwon.analysis.secrets import find_secrets, redact
    from hardwon.analysis.shell import Command, covers, parse_command
    from hardwon.analysis.tokens import tokenize
else:
    __getattr__ = lazy_exports(__name__, __file__)
