"""Adds a function to a language of your own, runs it, and shows that the decoder's grammar has it too."""

from fractions import Fraction

import nspdsl
from nspdsl import Number
from nspdsl.decoding import export_grammar
from nspdsl.printing import format_value

language = nspdsl.Language()


@language.function
def margin(profit: Number, sales: Number) -> Number:
    """Profit as a percentage of sales."""
    return 100 * Fraction(profit, sales)


def main() -> None:
    prepared = nspdsl.prepare(passage="The firm earned $1.5 million on sales of $12 million.")
    program = nspdsl.compile("margin(N1,N2)", language=language)
    print(prepared.text)
    for step in program.explain(prepared).steps:
        print(f"{step.source} = {format_value(step.value)}")

    result = program({"N1": 5, "N2": 0})
    if isinstance(result, nspdsl.Null):
        print(f"With no sales: {result} ({result.reason})")

    # ProgramConstraint(..., language=language) follows the same grammar.
    for name, each in ("built-in", None), ("new", language):
        print(f"margin in the {name} grammar:", "margin" in export_grammar(prepared, language=each))


if __name__ == "__main__":
    main()
