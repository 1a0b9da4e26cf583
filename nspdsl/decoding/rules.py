"""Context-free rules without empty productions, and the rewrites that ready them for top-down matching."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeAlias

from lark.utils import sre_parse  # type: ignore[attr-defined]


@dataclass(frozen=True, slots=True)
class Reference:
    name: str


@dataclass(frozen=True, slots=True)
class Terminal:
    """A terminal of the Lark grammar that stands for many strings."""

    name: str
    pattern: str


@dataclass(frozen=True, slots=True)
class Characters:
    """One character from the inclusive ranges, or from outside them."""

    ranges: tuple[tuple[int, int], ...]
    negated: bool = False


Element: TypeAlias = str | Reference | Terminal | Characters
Production: TypeAlias = tuple[Element, ...]
Rules: TypeAlias = dict[str, list[Production]]

START = "start"


def simplify(rules: Rules) -> Rules:
    """The same language with no useless rule, no left recursion and no rule that is only a second name."""
    return reachable(_inline_single_productions(_without_left_recursion(_productive(rules))))


def reachable(rules: Rules) -> Rules:
    names = [START] if START in rules else []
    found: Rules = {}
    for name in names:
        if name not in found:
            found[name] = rules[name]
            names += _references(rules[name])
    return found


def spell_out(rules: Rules, keep: str | None = None) -> Rules:
    """Replace each terminal, except the one named `keep`, with rules made from its regular expression."""
    spelled: Rules = {}

    def replace(element: Element) -> Element:
        if not isinstance(element, Terminal) or element.name == keep:
            return element
        name = f"{element.name.lower()}_literal"
        if name not in spelled:
            spelled[name] = _regex_productions(sre_parse.parse(element.pattern), name, spelled)
        return Reference(name)

    own = {name: [tuple(map(replace, each)) for each in productions] for name, productions in rules.items()}
    return own | spelled


def _regex_productions(parsed: Any, name: str, rules: Rules) -> list[Production]:
    choices = [_regex_choices(str(operation), argument, name, rules) for operation, argument in parsed]
    return [sum(parts, ()) for parts in product(*choices)]


def _regex_choices(operation: str, argument: Any, name: str, rules: Rules) -> list[Production]:
    match operation, argument:
        case "LITERAL", code:
            return [(chr(code),)]
        case "IN", members:
            listed = [(str(kind), value) for kind, value in members]
            ranges = [
                value if kind == "RANGE" else (value, value) for kind, value in listed if kind != "NEGATE"
            ]
            return [(Characters(tuple(ranges), negated=listed[0][0] == "NEGATE"),)]
        case "SUBPATTERN", (*_, inner):
            return _regex_productions(inner, name, rules)
        case "BRANCH", (_, branches):
            return [each for branch in branches for each in _regex_productions(branch, name, rules)]
        case "MAX_REPEAT", (0, 1, inner):
            return [(), *_regex_productions(inner, name, rules)]
        case "MAX_REPEAT", (0 | 1 as least, most, inner) if most == sre_parse.MAXREPEAT:
            once = _regex_productions(inner, name, rules)
            run = Reference(f"{name}_{len(rules)}")
            rules[run.name] = _then_optionally(once, run)
            return [(run,)] if least else [(), (run,)]
    raise NotImplementedError(f"a terminal of the grammar uses {operation}, which the automaton can't follow")


def _references(productions: Iterable[Production]) -> list[str]:
    return [element.name for each in productions for element in each if isinstance(element, Reference)]


def _then_optionally(productions: list[Production], tail: Reference) -> list[Production]:
    return [*productions, *((*each, tail) for each in productions)]


def _productive(rules: Rules) -> Rules:
    useful: Rules = {}
    while True:
        usable = {
            name: [each for each in productions if all(used in useful for used in _references([each]))]
            for name, productions in rules.items()
        }
        usable = {name: productions for name, productions in usable.items() if productions}
        if usable == useful:
            return useful
        useful = usable


def _without_left_recursion(rules: Rules) -> Rules:
    rewritten: Rules = {}
    for name, productions in rules.items():
        tails = [each[1:] for each in productions if each[0] == Reference(name)]
        rewritten[name] = [each for each in productions if each[0] != Reference(name)]
        if tails:
            more = Reference(f"more_{name}")
            rewritten[name] = _then_optionally(rewritten[name], more)
            rewritten[more.name] = _then_optionally(tails, more)
    return rewritten


def _inline_single_productions(rules: Rules) -> Rules:
    def expand(production: Production) -> Production:
        elements: list[Element] = []
        for element in production:
            if isinstance(element, Reference) and len(rules[element.name]) == 1:
                elements += expand(rules[element.name][0])
            else:
                elements.append(element)
        return tuple(elements)

    return {name: list(dict.fromkeys(map(expand, productions))) for name, productions in rules.items()}
