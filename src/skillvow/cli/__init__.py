"""The command line: one module per command, which parses, calls one function and prints."""


def main() -> None:
    from skillvow.cli.root import run

    run()
