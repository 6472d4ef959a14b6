"""The executable."""

import gc
import sys


def main() -> None:
    # An agent runs the hook after every tool call, and importing click would take most of its time.
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & set(sys.argv):
        gc.disable()  # the process is too short to need it, and imports would set it off many times
        from hardwon.agents.hook.process import serve

        serve()
    from hardwon.cli.main import cli

    cli(prog_name="hardwon")


if __name__ == "__main__":
    main()
