"""`nspdsl serve`: the tasks over HTTP, with the models loaded once."""

import os
import signal
from dataclasses import replace
from typing import Annotated

import typer

from nspdsl import extras
from nspdsl.cli import options
from nspdsl.cli.models import Models, with_model_flags
from nspdsl.errors import InputError
from nspdsl.printing import print_message
from nspdsl.row_tasks import ask_task, verify_task


@with_model_flags
def serve(
    models: Models,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name that clients call it by. Repeatable."),
    ] = None,
    max_rows: Annotated[int, typer.Option(min=1, metavar="N", help="The most rows that may wait.")] = 256,
    verify_model: Annotated[
        str | None, typer.Option(metavar="MODEL", help="The model for verify, as --model is for ask.")
    ] = None,
    expert: options.Expert = "programs-first",
) -> None:
    """Serve ask, verify, run, tag and prove over HTTP, with a page for analysts.

    On an address that other machines can reach, it needs a token in NSPDSL_SERVE_TOKEN.
    """
    extras.require_extra("serve", ("fastapi", "uvicorn"))
    import socket

    import uvicorn

    from nspdsl.server.access import TOKEN_VARIABLE, Access
    from nspdsl.server.app import make_app
    from nspdsl.server.turns import TurnTakingWriter
    from nspdsl.writers.chat import ChatWriter

    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        access = Access.of(host, str(address[0]), allow_host or (), os.environ.get(TOKEN_VARIABLE))
        # Bound before the models load, so that a taken port is refused at once. It listens only when ready.
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
        listener.bind(address)
    except (OSError, UnicodeError) as error:
        raise InputError(f"can't listen on {host}:{port}: {getattr(error, 'strerror', error)}") from None
    for_claims = replace(models, model=verify_model)
    vars(for_claims)["program_writer"] = models.program_writer
    answerer, verifier = models.answerer(), for_claims.verifier(expert)
    if verifier.has_classifier and expert != "program":
        verifier.classify([("It is loaded.", "It is ready.")])
    tasks, lanes = {"ask": ask_task(answerer), "verify": verify_task(verifier)}, 1
    if isinstance(chat := models.program_writer, ChatWriter):
        answerer.writer = verifier.writer = writer = TurnTakingWriter(chat)
        tasks, lanes = {name: writer.in_turn(task) for name, task in tasks.items()}, chat.max_requests
    app = make_app(tasks, access, max_rows, lanes)
    # Uvicorn finishes what it has accepted after a `kill`, but doesn't know a hang-up.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    listener.listen()
    print_message(f"serving on http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
    try:
        uvicorn.Server(uvicorn.Config(app, log_level="warning", proxy_headers=False)).run([listener])
    finally:
        models.print_usage()
