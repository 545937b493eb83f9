"""The command line: one module per command, which parses, calls one function and prints."""

import gc
import sys


def main() -> None:
    gc.set_threshold(200_000, 50, 100)  # a run builds many objects and frees few; collecting early only costs time
    if sys.argv[1:] == ["hook"]:  # it runs on every tool call of an agent, and click alone would double its time
        from skillvow.integrations import hook

        hook.main()
        gc.freeze()  # the process is ending, so nothing is gained by collecting
        return
    from skillvow.cli.start import run

    run()
