"""The command line. Each command is a module that parses its arguments, calls the library and prints."""

import io
import os
import signal
import sys

from nspdsl.cli.quick import plain_result

_EXIT_INTERRUPTED = 130


def main() -> None:
    try:
        _run()
    except KeyboardInterrupt:
        sys.exit(_EXIT_INTERRUPTED)


def _run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A character that the terminal's encoding lacks is no reason to lose a result.
        sys.stdout.reconfigure(errors="backslashreplace")
    if (result := plain_result(sys.argv[1:])) is None:
        from nspdsl.cli.commands import app

        # As an exit, so that a half-written output is removed.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        app(prog_name="nspdsl")
    try:
        print(result, flush=True)
    except BrokenPipeError:
        # At once, since a normal exit would flush again and complain.
        os._exit(1)
