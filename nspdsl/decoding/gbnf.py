"""Writes typed rules as left-factored GBNF. llama.cpp keeps a stack for each way to read what is written."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import groupby

from nspdsl.decoding.rules import START, Characters, Element, Production, Reference, Rules, simplify

_TERM = "term_"
_SYMBOL = re.compile(r"[MNQ]\d+")
# Stands for a group until its uses are counted. A NUL in a string is escaped.
_GROUP = re.compile(r"\0(\d+)\0")
_SHORTEST_SHARED = 16


def gbnf(rules: Rules) -> str:
    """The rules must have their terminals spelled out."""
    return _Writer(simplify(_with_early_types(rules))).text()


def string_literal(text: str) -> str:
    """With only the escapes that both Lark and GBNF know."""
    quoted = re.sub(r'["\\]', r"\\\g<0>", text)
    return '"' + re.sub(r"[\x00-\x1f]", lambda found: f"\\u{ord(found[0]):04x}", quoted) + '"'


def _with_early_types(rules: Rules) -> Rules:
    """Lets a run of overloaded calls, each the first argument of the last, change type only near its end.

    Otherwise any call of `diff(diff(diff(` might be the one that takes dates, and each would need a stack.
    """
    terms = {name: productions for name, productions in rules.items() if name.startswith(_TERM)}
    owners = Counter(first for own in terms.values() for first in {each[:2] for each in own})

    def is_overloaded(production: Production) -> bool:
        return production[1:2] == ("(",) and owners[production[:2]] > 1

    def with_first_argument(name: str, variant: Callable[[str], str]) -> Iterator[Production]:
        yield (Reference(f"plain_{name}"),)
        for call in filter(is_overloaded, terms[name]):
            for first, *rest in _expanded([call[2:]], rules, lambda head: head.name not in terms):
                yield (
                    *call[:2],
                    Reference(variant(first.name)) if isinstance(first, Reference) else first,
                    *rest,
                )

    changed = dict(rules)
    for name, productions in terms.items():
        changed[f"plain_{name}"] = [each for each in productions if not is_overloaded(each)]
        changed[f"short_{name}"] = list(with_first_argument(name, "plain_{}".format))
        variants = {other: other if other == name else f"short_{other}" for other in terms}
        changed[name] = list(with_first_argument(name, variants.__getitem__))
    return changed


def _expanded(
    productions: Iterable[Production], rules: Rules, is_wanted: Callable[[Reference], bool]
) -> Iterator[Production]:
    """The productions, with each wanted rule at their heads replaced by its own productions."""
    for production in productions:
        if isinstance(head := production[0], Reference) and is_wanted(head):
            yield from _expanded((each + production[1:] for each in rules[head.name]), rules, is_wanted)
        else:
            yield production


class _Writer:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._names, self._counts = {START: "root"}, Counter[str]()
        self._queue = [START]
        self._leftmost = cache(self._find_leftmost)
        self._groups: dict[str, int] = {}

    def text(self) -> str:
        """A group in parentheses that is long and comes again gets a rule of its own."""
        lines = {self._names[name]: " | ".join(self._choices(self._in_letters(name))) for name in self._queue}
        groups = list(self._groups)
        uses = Counter(_GROUP.findall("".join([*lines.values(), *groups])))

        def fill(found: re.Match[str]) -> str:
            group = _GROUP.sub(fill, groups[int(found[1])])
            if uses[found[1]] == 1 or len(group) < _SHORTEST_SHARED:
                return f"({group})"
            shared[f"g-{found[1]}"] = group
            return f"g-{found[1]}"

        shared: dict[str, str] = {}
        filled = {name: _GROUP.sub(fill, line) for name, line in lines.items()}
        return "".join(f"{name} ::= {body}\n" for name, body in (filled | shared).items())

    def _group(self, choices: Iterable[str]) -> str:
        return f"\0{self._groups.setdefault(' | '.join(choices), len(self._groups))}\0"

    def _in_letters(self, name: str) -> list[Production]:
        """Symbols are spelled by the letter, so that they factor into ranges."""
        return [
            tuple(first) if isinstance(first := each[0], str) and _SYMBOL.fullmatch(first) else each
            for each in self._rules[name]
        ]

    def _choices(self, productions: list[Production]) -> list[str]:
        tails: dict[Element, dict[Production, None]] = defaultdict(dict)
        for production in self._without_shared_starts(productions):
            tails[production[0]][production[1:]] = None
        heads = defaultdict(list)
        for head, own in tails.items():
            heads[self._sequence(list(own))].append(head)
        alone = self._starts(heads.pop("", []))
        starts = {tail: self._starts(own) for tail, own in heads.items()}
        return [
            *(f"{self._group(own) if own[1:] else own[0]} {tail}" for tail, own in starts.items()),
            *alone,
        ]

    def _sequence(self, tails: list[Production]) -> str:
        match sorted(tails, key=len):
            case [short, [Reference() as optional, *rest]] if short == tuple(rest):
                return f"{self._element(optional)}? {self._sequence([short])}".rstrip()
        choices = self._choices([tail for tail in tails if tail])
        if not choices:
            return ""
        if () not in tails and len(choices) == 1:
            return choices[0]
        is_atom = len(choices) == 1 and not re.search("[ ?]", choices[0])
        return (choices[0] if is_atom else self._group(choices)) + "?" * (() in tails)

    def _without_shared_starts(self, productions: list[Production]) -> list[Production]:
        """Opens the rules that begin with another choice, as a comparison begins with a number."""
        heads = {each[0] for each in productions if isinstance(each[0], Reference)}
        return list(_expanded(productions, self._rules, lambda head: bool(self._leftmost(head) & heads)))

    def _find_leftmost(self, rule: Reference) -> frozenset[Reference]:
        heads = [each[0] for each in self._rules[rule.name] if isinstance(each[0], Reference)]
        return frozenset(heads).union(*map(self._leftmost, heads))

    def _starts(self, heads: list[Element]) -> list[str]:
        digits = sorted(ord(head) for head in heads if isinstance(head, str) and re.fullmatch("[0-9]", head))
        if len(digits) == len(heads) > 1:
            runs = [list(run) for _, run in groupby(enumerate(digits), lambda pair: pair[1] - pair[0])]
            heads = [Characters(tuple((run[0][1], run[-1][1]) for run in runs))]
        return list(map(self._element, heads))

    def _element(self, element: Element) -> str:
        if isinstance(element, str):
            return string_literal(element)
        if isinstance(element, Characters):
            ranges = (_member(low) + (f"-{_member(high)}" * (high > low)) for low, high in element.ranges)
            return f"[{'^' * element.negated}{''.join(ranges)}]"
        if element.name not in self._names:
            self._names[element.name] = self._short_name(element.name)
            self._queue.append(element.name)
        return self._names[element.name]

    def _short_name(self, name: str) -> str:
        if re.fullmatch(rf"(plain_|short_)?{_TERM}[a-z]+|[a-z]+_literal|unit_name|span", name):
            return name.replace(_TERM, "").replace("_", "-")
        letter = name[0]
        self._counts[letter] += 1
        return f"{letter}{self._counts[letter]}"


def _member(code: int) -> str:
    return f"\\{chr(code)}" if chr(code) in "\\[]" else chr(code)
