"""`nspdsl run PROGRAM [--bind …]` without Typer, whose import takes longer than all the rest."""

from collections.abc import Sequence

import nspdsl
from nspdsl.errors import InputError
from nspdsl.printing import format_value, shorten
from nspdsl.values import Null


def plain_result(arguments: Sequence[str]) -> str | None:
    """What that command prints. None for any other call, and where there is something to explain."""
    if len(arguments) < 2 or len(arguments) % 2 or arguments[0] != "run" or arguments[1].startswith("-"):
        return None
    if any(flag != "--bind" for flag in arguments[2::2]):
        return None
    try:
        result = nspdsl.run(arguments[1], read_binds(arguments[3::2]))
    except InputError:
        return None
    return None if isinstance(result, Null) else format_value(result)


def read_binds(assignments: Sequence[str]) -> dict[str, str]:
    bindings: dict[str, str] = {}
    for assignment in assignments:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not (equals and value and nspdsl.compile(name).symbols == (name,)):
            raise InputError(
                f'--bind takes a symbol and a value, as in N1=53, but got "{shorten(assignment)}"'
            )
        if bindings.setdefault(name, value) != value:
            raise InputError(f"{shorten(name)} is bound twice, to different values")
    return bindings
