"""`hardwon hook`: answers a host's event with the lessons that apply, or with a nudge to capture one.

An event goes from `process` to `respond`. It runs after every tool call, so each kind of event imports only what it
needs: that is why imports stand inside functions here.
"""
