"""The executable."""


def main() -> None:
    from hardwon.cli.main import cli

    cli(prog_name="hardwon")


if __name__ == "__main__":
    main()
