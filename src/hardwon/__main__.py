"""The executable."""

import sys


def main() -> None:
    # An agent runs the hook after every tool call, and importing click would take most of its time.
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & set(sys.argv):
        from hardwon.agents.hook.process import serve

        serve()
    from hardwon.cli.main import cli

    cli(prog_name="hardwon")


if __name__ == "__main__":
    main()
