"""Plain arithmetic over small numbers, as nested closures. Anything else is the interpreter's.

Such a program can't pass the digit limit, so no step checks it. Integers stay integers until a division, and
from there a ratio is a bare pair, reduced once at the end.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial, reduce
from typing import Any, Final, TypeAlias

from nspdsl.language.arithmetic import compare_ratios
from nspdsl.language.conversion import to_value
from nspdsl.language.failures import NoValueError
from nspdsl.language.functions import RELATIONS
from nspdsl.language.syntax import Call, Literal, Node, Symbol
from nspdsl.values import Number, Value

Ratio: TypeAlias = tuple[int, int]
Shortcut: TypeAlias = Callable[[Mapping[str, Any]], Value]
_Getter: TypeAlias = Callable[[Mapping[str, Any]], Any]
# What gives a part's value from the bindings, and whether that is a ratio.
_Part: TypeAlias = tuple[_Getter, bool]

# A step's result has at most the bits of its terms and one more, and 1,000 digits are 3,321 bits.
SMALL_BITS: Final = 60
SMALL: Final = 2**SMALL_BITS
_MOST_NODES: Final = 50


def _quotient(a: Ratio, b: Ratio) -> Ratio:
    if not b[0]:
        raise ZeroDivisionError
    return (a[0] * b[1], a[1] * b[0]) if b[0] > 0 else (-a[0] * b[1], -a[1] * b[0])


_OVER_INTEGERS: Final[dict[str, Callable[[_Getter, _Getter], _Getter]]] = {
    "add": lambda left, right: lambda given: left(given) + right(given),
    "diff": lambda left, right: lambda given: left(given) - right(given),
    "mul": lambda left, right: lambda given: left(given) * right(given),
    "div": lambda left, right: (
        lambda given: (left(given), b) if (b := right(given)) > 0 else _quotient((left(given), 1), (b, 1))
    ),
    "max": lambda left, right: lambda given: a if (a := left(given)) >= (b := right(given)) else b,
    "min": lambda left, right: lambda given: a if (a := left(given)) <= (b := right(given)) else b,
}
_OVER_RATIOS: Final[dict[str, Callable[[Ratio, Ratio], Ratio]]] = {
    "add": lambda a, b: (a[0] * b[1] + b[0] * a[1], a[1] * b[1]),
    "diff": lambda a, b: (a[0] * b[1] - b[0] * a[1], a[1] * b[1]),
    "mul": lambda a, b: (a[0] * b[0], a[1] * b[1]),
    "div": _quotient,
    "max": lambda a, b: a if a[0] * b[1] >= b[0] * a[1] else b,
    "min": lambda a, b: a if a[0] * b[1] <= b[0] * a[1] else b,
}
_OVER_INTEGERS["sub"], _OVER_RATIOS["sub"] = _OVER_INTEGERS["diff"], _OVER_RATIOS["diff"]
# Programs share their leaves, so that more of them stay in the processor's cache.
_getter = lru_cache(maxsize=1024)(operator.itemgetter)


def shortcut(nodes: Sequence[Node], over_ratios: bool) -> Shortcut | None:
    """For nodes in evaluation order that passed `check_calls`. It raises `ZeroDivisionError` for NULL.

    It takes bindings to integers below `SMALL`, or `over_ratios` to the results of `small_ratio`.
    """
    if len(nodes) > _MOST_NODES:
        return None
    parts: list[_Part] = []
    for node in nodes:
        if type(node) is Symbol:
            parts.append((_getter(node.name), over_ratios))
        elif type(node) is Literal and (ratio := small_ratio(node.value)):
            parts.append(_constant(ratio))
        elif type(node) is not Call:
            return None
        elif node.name in _OVER_RATIOS:
            count = len(node.arguments)
            parts[-count:] = [reduce(partial(_combined, node.name), parts[-count:])]
        elif node.name == "avg":
            count = len(node.arguments)
            total = reduce(partial(_combined, "add"), parts[-count:])
            parts[-count:] = [_combined("div", total, _constant((count, 1)))]
        else:
            return _compared(node.name, *parts) if node.name in RELATIONS and node is nodes[-1] else None
    [(value_of, is_ratio)] = parts
    return _as_number(value_of) if is_ratio else value_of


def small_ratio(value: object) -> Ratio | None:
    if type(value) is float:
        return _ratio_of_float(value)
    if type(value) is int or type(value) is Fraction:
        ratio = value.as_integer_ratio()
        return ratio if -SMALL < ratio[0] < SMALL > ratio[1] else None
    return None


@lru_cache(maxsize=4096)
def _ratio_of_float(value: float) -> Ratio | None:
    try:
        return small_ratio(to_value(value))
    except NoValueError:
        return None


def _constant(ratio: Ratio) -> _Part:
    value = ratio if ratio[1] > 1 else ratio[0]
    return (lambda _: value), ratio[1] > 1


def _combined(name: str, first: _Part, second: _Part) -> _Part:
    (left, left_is_ratio), (right, right_is_ratio) = first, second
    of_ratios = _OVER_RATIOS[name]
    if left_is_ratio and right_is_ratio:
        return (lambda bindings: of_ratios(left(bindings), right(bindings))), True
    if left_is_ratio:
        return (lambda bindings: of_ratios(left(bindings), (right(bindings), 1))), True
    if right_is_ratio:
        return (lambda bindings: of_ratios((left(bindings), 1), right(bindings))), True
    return _OVER_INTEGERS[name](left, right), name == "div"


def _compared(name: str, first: _Part, second: _Part) -> Shortcut:
    holds = RELATIONS[name][0]
    if not (first[1] or second[1]):
        left, right = first[0], second[0]
        return lambda bindings: holds(left(bindings), right(bindings))
    left, right = _as_ratio(*first), _as_ratio(*second)
    return lambda bindings: holds(compare_ratios(*left(bindings), *right(bindings)), 0)


def _as_ratio(value_of: _Getter, is_ratio: bool) -> _Getter:
    return value_of if is_ratio else lambda bindings: (value_of(bindings), 1)


def _as_number(ratio_of: _Getter) -> Shortcut:
    def number(bindings: Mapping[str, Any]) -> Number:
        above: int
        below: int
        above, below = ratio_of(bindings)
        return Fraction(above, below) if above % below else above // below

    return number
