"""Running a command: the streams' encoding, and errors as one line."""

import gc
import io
import sys
from typing import NoReturn

from skillvow.core.errors import SkillvowError
from skillvow.core.text import printable


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        match sys.argv[1:]:  # these run on every commit, and importing click is a tenth of their time
            case ["verify"]:
                _verify("text")
            case ["verify", "--format", "text" | "json" | "sarif" | "github" as form]:
                _verify(form)
        from skillvow.cli.root import skillvow

        skillvow(prog_name="skillvow")
    except SkillvowError as error:
        _exit_with_error(str(error))
    except KeyboardInterrupt:
        print("Aborted!", file=sys.stderr)
        sys.exit(1)  # as click does
    except OSError as error:
        _exit_with_error(f"{error.filename or 'skillvow'}: {error.strerror or error}")
    finally:
        gc.freeze()  # the process is ending, so nothing is gained by collecting


def _verify(form: str) -> NoReturn:
    from skillvow.api.verify import verify
    from skillvow.cli.output import show

    result = verify()
    if form != "text":
        show(result, form, ())
    from skillvow.reports.standing_text import verify_lines

    show(result, form, verify_lines(result, False))


def _exit_with_error(message: str) -> NoReturn:
    print(printable(message), file=sys.stderr)
    sys.exit(2)
