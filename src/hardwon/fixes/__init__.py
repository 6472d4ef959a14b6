"""A lesson's fix: the commits that made it, and the code that the lesson quotes as the mistake and as the remedy.

`commits` finds the commits and `patches` reads what they did. `quoted` sorts a lesson's code by its `labels`.
"""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.fixes.commits import FixClues, FixCommits, FixFinder, clues_of
    from hardwon.fixes.patches import read_patches
    from hardwon.fixes.quoted import QuotedCode, Snippet, quoted_code
else:
    __getattr__ = lazy_exports(__name__, __file__)
