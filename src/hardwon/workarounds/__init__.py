"""What conversations learned: a failure, and what got past it with no edit to the code.

A `Learner` follows a conversation's commands, `remedies` says which pass is a remedy, and `store` keeps what was seen.
"""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.workarounds.calls import Place
    from hardwon.workarounds.following import Followed
    from hardwon.workarounds.importing import Imported, import_workarounds
    from hardwon.workarounds.manage import forget_workaround, list_workarounds
    from hardwon.workarounds.sharing import ProposedWorkaround, draft_from_workaround, propose_workaround
    from hardwon.workarounds.store import RECURRING, Workaround
    from hardwon.workarounds.telling import FOREWARNING, TAG, answer, forewarnings, suggestion
else:
    __getattr__ = lazy_exports(__name__, __file__)
