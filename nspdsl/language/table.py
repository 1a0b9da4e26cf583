"""A language: the table of signatures that the checker, the interpreter and the decoders all read."""

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, Final, TypeVar, overload

from nspdsl.errors import InputError
from nspdsl.language.conversion import to_value
from nspdsl.language.failures import NoValueError
from nspdsl.language.functions import BUILT_IN_SIGNATURES
from nspdsl.language.parser import lark_parser
from nspdsl.language.signatures import Signature, signature_of
from nspdsl.printing import shorten
from nspdsl.values import Pair, Value, type_of

_Function = TypeVar("_Function", bound=Callable[..., Any])

_SYNTAX_SUMMARY: Final = """\
A program is one expression. It is made of the calls and operators below, parentheses, symbols that \
stand for values in the text (N1, Q1, M1), numbers (100, -0.5) and double-quoted spans of the text.
Comparisons don't chain. A percentage is its points. A pair is no result by itself.
A figure carries its unit. Sums, gaps and comparisons convert their terms to the first one's unit.
"..." means that the last argument may be repeated. The program NULL says that no program applies."""


class SignatureTable:
    """Signatures by name. It never changes, so compiled programs can be cached against it."""

    def __init__(self, signatures: tuple[Signature, ...]) -> None:
        self.signatures = signatures
        self.by_name: dict[str, list[Signature]] = {}
        for signature in signatures:
            self.by_name.setdefault(signature.name, []).append(signature)

    def __reduce__(self) -> tuple[Any, ...]:
        # The built-in functions are closures, so they travel by their place.
        places = {id(signature): place for place, signature in enumerate(BUILT_IN_SIGNATURES)}
        return _unpickled_table, (tuple(places.get(id(each), each) for each in self.signatures),)


BUILT_IN_TABLE: Final = SignatureTable(BUILT_IN_SIGNATURES)
_BUILT_IN: Final = frozenset(signature.implementation for signature in BUILT_IN_SIGNATURES)


class Language:
    """The built-in functions, and any that are added to this object with `function`."""

    def __init__(self) -> None:
        self.table = BUILT_IN_TABLE

    @property
    def signatures(self) -> tuple[Signature, ...]:
        return self.table.signatures

    @overload
    def function(self, function: _Function, /, *, name: str | None = None) -> _Function: ...
    @overload
    def function(self, /, *, name: str | None = None) -> Callable[[_Function], _Function]: ...
    def function(
        self, function: _Function | None = None, /, *, name: str | None = None
    ) -> _Function | Callable[[_Function], _Function]:
        """Decorator that adds an annotated function to this language, and returns it unchanged.

        Numbers arrive as `Fraction`s. An `ArithmeticError` or a `ValueError` inside the function, or a result
        that is None or of another type than declared, gives NULL. A name may have several definitions, for
        different types; one for the same types replaces the last, unless that is built in. Of those,
        `convert`, `growth`, `percent`, `round`, `pow`, `largest`, `smallest`, `list` and the sums of dates
        and times give way.
        """

        def add(function: _Function) -> _Function:
            self._add(signature_of(function, name or function.__name__))
            return function

        return add if function is None else add(function)

    def describe(self) -> str:
        """The syntax and every function, as plain text that suits a prompt."""
        entries = []
        for signatures in self.table.by_name.values():
            docs = dict.fromkeys(signature.doc for signature in signatures if signature.doc)
            entries.append("; ".join(map(str, signatures)) + "".join(f"\n  {doc}" for doc in docs))
        return "\n".join([_SYNTAX_SUMMARY, "", *entries])

    def _add(self, signature: Signature) -> None:
        if not re.fullmatch(lark_parser().get_terminal("NAME").pattern.to_regexp(), signature.name):
            raise InputError(f"{signature.name} is no function name: use lower-case letters, digits and _")
        kept = []
        for known in self.signatures:
            same_calls = (known.parameters, known.variadic) == (signature.parameters, signature.variadic)
            if not known.overlaps(signature):
                kept.append(known)
            elif not (known.gives_way or (same_calls and known.implementation not in _BUILT_IN)):
                raise InputError(f"{signature} clashes with {known}: give it another name or other types")
        self.table = SignatureTable((*kept, replace(signature, implementation=partial(_guarded, signature))))


def table_of(language: Language | None) -> SignatureTable:
    return BUILT_IN_TABLE if language is None else language.table


def _guarded(signature: Signature, *arguments: Value) -> Value:
    """A user's function with exact numbers going in, and only a value of its declared type coming out."""
    try:
        returned: object = signature.implementation(*map(_with_fractions, arguments))
        if returned is None:
            raise NoValueError("it returned None")
        result = to_value(returned)
    except (ArithmeticError, ValueError) as error:
        cause = "division by zero" if isinstance(error, ZeroDivisionError) else str(error)
        raise NoValueError(f"{signature.name} has no value: {shorten(cause or repr(error), 200)}") from None
    if type_of(result) is not signature.result:
        raise NoValueError(f"{signature.name} returned a {type_of(result)}, not a {signature.result}")
    return result


def _unpickled_table(entries: tuple[int | Signature, ...]) -> SignatureTable:
    signatures = tuple(BUILT_IN_SIGNATURES[each] if isinstance(each, int) else each for each in entries)
    return BUILT_IN_TABLE if entries == tuple(range(len(BUILT_IN_SIGNATURES))) else SignatureTable(signatures)


def _with_fractions(value: Value) -> Value:
    # Dividing two ints would give a float.
    if isinstance(value, Pair) and type(value.value) is int:
        return Pair(value.label, Fraction(value.value))
    return Fraction(value) if type(value) is int else value
