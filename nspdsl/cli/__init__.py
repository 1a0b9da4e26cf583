"""The command line. Each command is a module that parses its arguments, calls the library and prints."""

import io
import os
import signal
import sys
from contextlib import suppress

from nspdsl.cli.quick import plain_result
from nspdsl.printing import escape_controls, print_message

_EXIT_READER_LEFT = 1
_EXIT_FAILED = 2
_EXIT_INTERRUPTED = 130


def main() -> None:
    try:
        _run()
    except KeyboardInterrupt:
        sys.exit(_EXIT_INTERRUPTED)
    except BrokenPipeError:
        # At once, since a normal exit would flush again and complain.
        os._exit(_EXIT_READER_LEFT)
    except (OSError, MemoryError) as error:
        with suppress(OSError):
            print_message(f"error: {' '.join(str(error).split()) or 'out of memory'}")
        os._exit(_EXIT_FAILED)


def _run() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a pipe or a file in its code page. Half a surrogate pair has no UTF-8.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if (result := plain_result(sys.argv[1:])) is None:
        from nspdsl.cli.commands import app

        _exit_on_signals()
        app(prog_name="nspdsl")
    print(escape_controls(result or ""), flush=True)


def _exit_on_signals() -> None:
    """As an exit, so that a half-written output is removed. What `nohup` ignores stays ignored."""
    for number in (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
