"""The Lark grammar crossed with the signature table: rules for the well-typed programs and no others."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from nspdsl.decoding.rules import START, Element, Production, Reference, Rules, Terminal, simplify
from nspdsl.errors import InputError
from nspdsl.language import Language, Literal, Signature, lark_parser, unparse
from nspdsl.tagging import Prepared
from nspdsl.values import Type, type_of

RESULT_TYPES = frozenset(Type) - {Type.PAIR}
TEXT_TERMINAL = "TEXT"


@dataclass(frozen=True, slots=True)
class Scope:
    """What a program may use and must give. None for `symbols` or `sources` means any symbol, or any text."""

    signatures: tuple[Signature, ...]
    result_types: frozenset[Type] = RESULT_TYPES
    symbols: tuple[tuple[str, Type], ...] | None = None
    sources: tuple[str, ...] | None = None
    allow_null: bool = True

    @classmethod
    def of(
        cls,
        prepared: Prepared | None,
        *,
        language: Language | None = None,
        result_type: Type | str | None = None,
        allow_null: bool = True,
    ) -> Scope:
        """The scope of one input, or of any input for None."""
        if result_type is not None and result_type not in RESULT_TYPES:
            choices = ", ".join(sorted(RESULT_TYPES))
            raise InputError(f"a program can't give {str(result_type)!r}: the result types are {choices}")
        result_types = RESULT_TYPES if result_type is None else frozenset({Type(result_type)})
        signatures = (language or Language()).signatures
        if prepared is None:
            return cls(signatures, result_types, allow_null=allow_null)
        symbols = tuple((name, type_of(value)) for name, value in prepared.bindings.items())
        return cls(signatures, result_types, symbols, tuple(filter(None, prepared.sources)), allow_null)


@lru_cache(maxsize=64)
def typed_rules(scope: Scope) -> Rules:
    """Rules from `START` for the programs in scope. Quoted text stays a terminal, for callers to narrow."""
    rules = simplify(_Derivation(scope).rules)
    if not rules:
        raise InputError(f"no program over this input gives a {' or '.join(sorted(scope.result_types))}")
    return rules


class _Derivation:
    """Copies each Lark rule once for each type, and fills its names and operators in from the signatures."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.parser = lark_parser()
        self.rules: Rules = {}
        self.rules[START] = [
            production
            for type_ in sorted(scope.result_types)
            for production in self._productions(START, type_)
        ]

    def _define(self, name: str, productions: Callable[[], Iterable[Production]]) -> Reference:
        if name not in self.rules:
            self.rules[name] = []  # Entered first, so that a recursive rule finds itself.
            self.rules[name] = list(productions())
        return Reference(name)

    def _typed(self, origin: str, types: frozenset[Type]) -> Reference:
        name = f"{origin}_{_label(types)}"
        if len(types) == 1:
            return self._define(name, lambda: self._productions(origin, *types))
        return self._define(name, lambda: [(self._typed(origin, frozenset({one})),) for one in sorted(types)])

    def _productions(self, origin: str, type_: Type) -> Iterator[Production]:
        giving = [signature for signature in self.scope.signatures if signature.result is type_]
        for rule in self._lark_rules(origin):
            first = rule.expansion[0]
            match rule.alias:
                case None:
                    yield self._fill(rule, [frozenset({type_})])
                case "null" if self.scope.allow_null:
                    yield self._fill(rule, [])
                # Parentheses can only matter around an operator.
                case "group" if any(not signature.name.isidentifier() for signature in giving):
                    yield self._fill(rule, [frozenset({type_})])
                case "operation":
                    for signature in self._named_by(rule.expansion[1], giving):
                        operands = [signature.parameters[0], signature.parameters[-1]]
                        yield self._fill(rule, operands, signature.name)
                case "call":
                    for signature in self._named_by(first, giving):
                        yield tuple(
                            self._terminal(part, signature.name)
                            if part.is_term
                            else self._arguments(
                                part.name, signature.parameters, signature.variadic, signature.last_names
                            )
                            for part in rule.expansion
                        )
                case "symbol" if self.scope.symbols is not None:
                    yield from ((name,) for name, bound in self.scope.symbols if bound is type_)
                case "symbol" if type_ is not Type.PAIR:
                    yield self._fill(rule, [])
                case "number" if type_ is Type.NUMBER:
                    yield self._fill(rule, [])
                case "text" if type_ is Type.TEXT and self.scope.sources != ():
                    yield self._fill(rule, [])

    def _arguments(
        self,
        origin: str,
        parameters: tuple[frozenset[Type], ...],
        variadic: bool,
        last_names: tuple[str, ...] = (),
    ) -> Reference:
        single, longer = sorted(self._lark_rules(origin), key=lambda rule: len(rule.expansion))
        name = "_".join([origin, *map(_label, parameters), *(["repeated"] if variadic else [])])
        name += "_or_name" if last_names else ""

        def after(head: Reference) -> Production:
            return (head, *self._fill(longer, [parameters[-1]], skip=1))

        def productions() -> list[Production]:
            if variadic:
                return [(self._arguments(origin, parameters, False),), after(Reference(name))]
            if len(parameters) > 1:
                whole = after(self._arguments(origin, parameters[:-1], False))
                return [whole, (*whole[:-1], self._names(last_names))] if last_names else [whole]
            return [self._fill(single, [parameters[0]])] if parameters else []

        return self._define(name, productions)

    def _names(self, names: tuple[str, ...]) -> Reference:
        return self._define("unit_name", lambda: [(unparse(Literal(name)),) for name in names])

    def _fill(self, rule: Any, operands: list[frozenset[Type]], name: str = "", skip: int = 0) -> Production:
        types = iter(operands)
        return tuple(
            self._terminal(part, name) if part.is_term else self._typed(part.name, next(types))
            for part in rule.expansion[skip:]
        )

    def _terminal(self, part: Any, name: str) -> Element:
        pattern = self.parser.get_terminal(part.name).pattern
        if pattern.type == "str":
            return str(pattern.value)
        return name or Terminal(str(part.name), pattern.value)

    def _named_by(self, part: Any, signatures: list[Signature]) -> list[Signature]:
        pattern = self.parser.get_terminal(part.name).pattern.to_regexp()
        return [signature for signature in signatures if re.fullmatch(pattern, signature.name)]

    def _lark_rules(self, origin: str) -> list[Any]:
        return [rule for rule in self.parser.rules if rule.origin.name == origin]


def _label(types: frozenset[Type]) -> str:
    return "_or_".join(sorted(types))
