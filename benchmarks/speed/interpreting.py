"""The interpreter beside simpleeval and a bare Lark parser."""

import ast
import math
import operator
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

from lark import Lark, Transformer, v_args
from simpleeval import SimpleEval

import nspdsl

from .timing import race, require_same

_PROGRAMS = 2_000
_FUNCTIONS = {
    "add": lambda *terms: sum(terms),
    "diff": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "max": max,
    "min": min,
}
_GRAMMAR = r"""
?start: NAME "(" start ("," start)* ")" -> call
      | SYMBOL -> symbol
      | NUMBER -> number
NAME: /[a-z]+/
SYMBOL: /N[0-9]+/
NUMBER: /[0-9]+/
%ignore " "
"""


def measure(rounds: int) -> None:
    rng = random.Random(0)
    whole = {f"N{index}": rng.randint(2, 999) for index in range(1, 31)}
    sources = _fresh_programs(rng, whole, _PROGRAMS * (rounds + 1))
    _compiled("Run a compiled program", sources[:_PROGRAMS], whole, rounds)
    decimals = {name: value + 0.25 * (value % 4) for name, value in whole.items()}
    _compiled("The same over floats, which nspdsl makes exact", sources[:_PROGRAMS], decimals, rounds)
    _unseen([sources[at :: rounds + 1] for at in range(rounds + 1)], whole, rounds)
    _process(4 * rounds)


def _fresh_programs(rng: random.Random, bindings: dict[str, int], count: int) -> list[str]:
    """One to seven calls, of which one in six divides. None is NULL, and none comes twice."""

    def term(depth: int) -> str:
        if depth and (depth > 2 or rng.random() < 0.65):
            return rng.choice(list(bindings)) if rng.random() < 0.85 else str(rng.randint(1, 100))
        name = rng.choice(list(_FUNCTIONS))
        terms = rng.randint(2, 3) if name in ("add", "max", "min") else 2
        return f"{name}({','.join(term(depth + 1) for _ in range(terms))})"

    peer, sources = SimpleEval(functions=_FUNCTIONS, names=bindings), dict[str, None]()
    while len(sources) < count:
        source = term(0)
        try:
            if source.count("(") <= 7 and math.isfinite(peer.eval(source)):
                sources[source] = None
        except ZeroDivisionError:
            continue
    return list(sources)


def _compiled(title: str, sources: list[str], bindings: dict[str, float], rounds: int) -> None:
    peer = SimpleEval(functions=_FUNCTIONS, names=bindings)
    programs = [nspdsl.compile(source) for source in sources]
    trees: list[tuple[str, ast.AST]] = [(source, peer.parse(source)) for source in sources]
    sides = {
        "nspdsl": lambda _: [program(bindings) for program in programs],
        "simpleeval, parsed before": lambda _: [peer.eval(*each) for each in trees],
    }
    _require_close(*(side(0) for side in sides.values()))
    # A round is so short that one hiccup would spoil it.
    race(title, sides, 20 * rounds, len(sources))


def _unseen(sources: list[list[str]], bindings: dict[str, int], rounds: int) -> None:
    @v_args(inline=True)
    class Calculator(Transformer):
        number = int

        def symbol(self, name: str) -> int:
            return bindings[name]

        def call(self, name: str, *terms: float) -> float:
            return _FUNCTIONS[name](*terms)

    parser = Lark(_GRAMMAR, parser="lalr", transformer=Calculator())
    sides = {
        "nspdsl": lambda number: [nspdsl.run(source, bindings) for source in sources[number]],
        "Lark with an inline transformer": lambda number: [parser.parse(each) for each in sources[number]],
    }
    _require_close(*(side(0) for side in sides.values()))
    race("Parse, check and run a program never seen before", sides, rounds, _PROGRAMS)


def _process(rounds: int) -> None:
    command = [str(Path(sys.executable).with_name("nspdsl")), "run", "add(1,2)"]
    require_same("the command", [subprocess.check_output(command, text=True).strip()], ["3"])
    sides = {
        'nspdsl run "add(1,2)"': lambda _: subprocess.check_output(command),
        'python -c "import lark"': lambda _: subprocess.check_output([sys.executable, "-c", "import lark"]),
    }
    race("A process", sides, rounds)


def _require_close(exact: list[int | Fraction], floats: list[float]) -> None:
    pairs = zip(exact, floats, strict=True)
    near = [
        theirs if math.isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-9) else ours for ours, theirs in pairs
    ]
    require_same("the value", near, floats)
