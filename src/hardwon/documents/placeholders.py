"""The text that a template has where its user is to write."""

import re

_UNFILLED = r"(?:TODO|TBD|FIXME|XXX|YYYY-MM-DD|(?i:to be (?:filled in|written|determined)))[.:…]*"
_WORDS = r"[^\W_][^\[\]<>{}=`\n]{0,200}"
# Brackets are common in real text, so they count only around a whole value or line, and only around words.
_SLOT = rf"\[(?=[^\]]*[ |-]){_WORDS}\]|<(?=[^>]*[^\W\d]{{2}} )(?!(?:a|br|hr|img|details|div|p)\b){_WORDS}(?<!/)>"
_SLOTS = rf"{_UNFILLED}|{_SLOT}|\{{\{{ ?\w[\w -]{{0,60}}\}}\}}"
VALUE = re.compile(rf"{_SLOTS}|<[\w-]+>|keyword-?(?:one|two|three|\d)")
LINE = re.compile(rf"(?m)^[ \t]*(?:#+ |[-*+] |\d+\. )?({_SLOTS})[ \t]*$")
