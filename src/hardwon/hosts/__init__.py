"""The coding agents that hardwon plugs into: how each is set up, and the form of its events, replies and transcripts.

Each host has one module, which fills in a `Host`, and a row in `table.py` and `senders.py`.
Its transcripts are read in `transcripts/`. No code outside this package names a host.
"""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.hosts.hook_events import HookEvent, Reply
    from hardwon.hosts.host import HookSettings, Host, McpSettings
    from hardwon.hosts.senders import sender_of
    from hardwon.hosts.table import HOSTS
else:
    __getattr__ = lazy_exports(__name__, __file__)
