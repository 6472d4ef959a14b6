"""`hardwon hook`: answers a host's event with the lessons that apply, or with a nudge to capture one.

`process` reads the event, and `place` finds its repository. `respond` gathers notices from the search, `changes`,
`workarounds` and `progress`. `delivery` chooses among them, by what the conversation's `memory` says it has seen.

The hook runs after every tool call, so each kind of event imports only what it needs: that is why imports stand inside
functions here.
"""
