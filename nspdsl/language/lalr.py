"""Runs the tables of a Lark LALR parser, without the objects that Lark makes for each token and rule."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, Final, NamedTuple

from lark import Lark

_END: Final = "$END"
_UNKNOWN: Final = "_unknown"


class UnexpectedInput(Exception):
    def __init__(self, position: int, expected: Collection[str]) -> None:
        self.position, self.expected = position, expected


class _Reduction(NamedTuple):
    origin: str
    size: int
    build: Callable[..., Any] | None


class Driver:
    """A rule's builder, found by its alias or name, gets a value or a regex match for each of its parts.

    A rule without one must have a single part, which it passes on.
    """

    def __init__(self, parser: Lark, builders: Mapping[str, Callable[..., Any]]) -> None:
        tables = parser.parse_interactive("").parser_state.parse_conf
        self._start, self._end = tables.start_state, tables.end_state
        self._actions: dict[int, dict[str, int | _Reduction]] = {
            state: {str(name): _action(target, builders) for name, (_, target) in row.items()}
            for state, row in tables.states.items()
        }
        self._terminals = {terminal.name for terminal in parser.terminals} | {_END}
        self._ignored = frozenset(parser.ignore_tokens)
        patterns = [f"(?P<{each.name}>{each.pattern.to_regexp()})" for each in parser.terminals]
        self._token = re.compile("|".join([*patterns, f"(?P<{_UNKNOWN}>(?s:.))"]))

    def parse(self, source: str) -> Any:
        actions: Any = self._actions
        states, values = [self._start], list[Any]()
        tokens = self._token.finditer(source)
        while True:
            token = next(tokens, None)
            kind = token.lastgroup if token else _END
            if kind in self._ignored:
                continue
            while type(action := actions[states[-1]].get(kind)) is not int:
                if action is None:
                    position = token.start() if token else len(source)
                    raise UnexpectedInput(position, self._terminals & actions[states[-1]].keys())
                origin, size, build = action
                if build:
                    values[-size:] = [build(*values[-size:])]
                    del states[len(states) - size + 1 :]
                states[-1] = actions[states[-2]][origin]
                if token is None and states[-1] == self._end:
                    return values[0]
            states.append(action)
            values.append(token)


def _action(target: Any, builders: Mapping[str, Callable[..., Any]]) -> int | _Reduction:
    if isinstance(target, int):
        return target
    origin = str(target.origin.name)
    return _Reduction(origin, len(target.expansion), builders.get(target.alias or origin))
