"""Typed function signatures, read from the annotations of Python functions."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from nspdsl.errors import InputError
from nspdsl.language.syntax import CONNECTIVES, OPERATORS
from nspdsl.language.unit_rules import UnitRule, bare
from nspdsl.values import TYPE_OF_CLASS, Type, Value


@dataclass(frozen=True, slots=True)
class Signature:
    """One way to call a function: the types that each position accepts, and the type of the result.

    If it is variadic, the last parameter is given one or more times. `last_names` are texts that the last
    argument may be although no input holds them. A user's function takes the place of one that `gives_way`.
    """

    name: str
    parameters: tuple[frozenset[Type], ...]
    variadic: bool
    result: Type
    implementation: Callable[..., Value] = field(compare=False, repr=False)
    doc: str = field(default="", compare=False, repr=False)
    unit_rule: UnitRule = field(default=bare, compare=False, repr=False)
    last_names: tuple[str, ...] = field(default=(), repr=False)
    gives_way: bool = field(default=False, compare=False, repr=False)

    def takes(self, count: int) -> bool:
        """Whether a call may have this many arguments."""
        return count >= len(self.parameters) if self.variadic else count == len(self.parameters)

    def parameter(self, index: int) -> frozenset[Type]:
        """The types that the argument at this index may have."""
        return self.parameters[min(index, len(self.parameters) - 1)]

    def overlaps(self, other: Signature) -> bool:
        """Whether some call fits both signatures."""
        count = max(len(self.parameters), len(other.parameters))
        return (
            self.name == other.name
            and self.takes(count)
            and other.takes(count)
            and all(self.parameter(index) & other.parameter(index) for index in range(count))
        )

    def __str__(self) -> str:
        parameters = [_spell_types(accepted) for accepted in self.parameters]
        if self.name in CONNECTIVES:
            return f"{parameters[0]} {self.name} {parameters[0]} -> {self.result}"
        if self.name in OPERATORS:
            return f"{parameters[0]} {self.name} {parameters[1]} -> {self.result}"
        return f"{self.name}({', '.join(parameters)}{', ...' if self.variadic else ''}) -> {self.result}"


def signature_of(function: Callable[..., Any], name: str) -> Signature:
    """The signature that a function's annotations declare. Raises `InputError` if they declare none."""
    try:
        hints = get_type_hints(function)
    except NameError as error:
        raise InputError(f"the annotations of {name} can't be read: {error}") from None
    parameters = list(inspect.signature(function).parameters.values())
    if not parameters:
        raise InputError(f"{name} needs at least one parameter")
    accepted = tuple(_parameter_types(parameter, hints, name) for parameter in parameters)
    # None is how a function says that it has no value, and a float is read as a number.
    returned = [
        int if kind is float else kind for kind in _members(hints.get("return")) if kind is not NoneType
    ]
    results = _types(returned, f"the result of {name}")
    if len(results) > 1:
        raise InputError(f"{name} must have one result type; define it once for each")
    summary = " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())
    variadic = parameters[-1].kind is inspect.Parameter.VAR_POSITIONAL
    return Signature(name, accepted, variadic, next(iter(results)), function, summary)


def _parameter_types(parameter: inspect.Parameter, hints: dict[str, Any], name: str) -> frozenset[Type]:
    subject = f"parameter {parameter.name} of {name}"
    is_keyword = parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD)
    if is_keyword or parameter.default is not parameter.empty:
        raise InputError(
            f"{subject} must be positional, with no default: programs pass every argument in order"
        )
    members = _members(hints.get(parameter.name))
    if float in members or (int in members and Fraction not in members):
        raise InputError(f"{subject} will receive exact fractions: annotate it as nspdsl.Number")
    return _types(members, subject)


def _members(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def _types(classes: Sequence[Any], subject: str) -> frozenset[Type]:
    if not classes or not all(isinstance(kind, type) and kind in TYPE_OF_CLASS for kind in classes):
        raise InputError(f"annotate {subject} as Number, str, Date, Time, Duration, bool or Pair")
    return frozenset(TYPE_OF_CLASS[kind] for kind in classes)


def _spell_types(accepted: frozenset[Type]) -> str:
    return "any" if len(accepted) == len(Type) else "|".join(kind for kind in Type if kind in accepted)
