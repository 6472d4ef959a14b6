"""`hardwon doctor`."""

import click

from hardwon.cli import options, output
from hardwon.cli.output import bold, dim, say, styled
from hardwon.hosts import HOSTS

_COLOURS = {"ok": "green", "note": "yellow", "fault": "red"}


@click.command("doctor")
@options.as_json
def command(as_json: bool) -> int:
    """Say whether hardwon works here, and what to do where it does not.

    It looks at git, the lessons, the index, the embedding model, and each agent's hook and MCP server. It changes
    nothing in the repository, and exits 1 if there is a fault.

    \b
    Example:
      hardwon doctor
    """
    from hardwon.agents.doctor import examine

    checks = examine()
    if as_json:
        output.say_json({"checks": checks})
    else:
        titles = [HOSTS[check.area].title if check.area in HOSTS else check.area for check in checks]
        column = max(map(len, titles))
        for check, title, above in zip(checks, titles, ["", *titles], strict=False):
            status = styled(check.status.ljust(5), fg=_COLOURS[check.status])
            say(bold((title if title != above else "").ljust(column)), "  ", status, "  ", check.message)
            if check.fix:
                say(" " * (column + 9), dim(check.fix))
    return int(any(check.status == "fault" for check in checks))
