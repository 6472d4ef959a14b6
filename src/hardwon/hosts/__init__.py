"""The coding agents that hardwon plugs into: how each is set up, and the form of its events, replies and transcripts.

Each host has one module, which fills in a `Host`, and one row in `table.py`. No code outside this package names a host.
"""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.hosts.hook_events import HookEvent
    from hardwon.hosts.host import HookSettings, Host, McpSettings
    from hardwon.hosts.table import HOSTS, read_transcript, sender_of
else:
    __getattr__ = lazy_exports(__name__, __file__)
