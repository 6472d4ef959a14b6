"""`hardwon hook`."""

import click


@click.command("hook", context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
def command() -> None:
    """Answer one event of a coding agent. `hardwon init` registers it.

    Reads the event as JSON on stdin, and detects the host: Claude Code, Codex, Cursor, Gemini CLI or Copilot.
    Prints the lessons that bear on it, or nothing. Always exits 0.

    \b
    Example:
      echo '{"hook_event_name": "SessionStart", "session_id": "1"}' | hardwon hook
    """
    from hardwon.agents.hook.process import serve

    serve()
