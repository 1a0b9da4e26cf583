"""`nspdsl verify`: whether a premise entails or contradicts a hypothesis."""

from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Final

import nspdsl
from nspdsl.cli import options, plugin
from nspdsl.cli.output import print_json, print_result, print_rows_in_batches, print_table
from nspdsl.data.records import Record, read_records
from nspdsl.errors import InputError
from nspdsl.printing import format_value, shorten

if TYPE_CHECKING:
    from nspdsl.claims.verdict import Claim, Verdict

_KEYS: Final = ("label", "expert", "score", "e_program", "c_program", "bindings", "unchecked", "claims")
_ROWS_PER_BATCH: Final = 32


def verify(
    premise: options.Premise = None,
    hypothesis: options.Hypothesis = None,
    file: options.File = None,
    as_json: options.AsJson = False,
    model: plugin.Model = None,
    device: plugin.Device = None,
    precision: plugin.Precision = "auto",
    expert: plugin.Expert = "programs-first",
) -> None:
    """Check each sentence of a hypothesis against a premise, and show the programs.

    The rows of a file hold `premise` and `hypothesis`.
    """
    if file is None:
        if premise is None or hypothesis is None:
            raise InputError("give --premise and --hypothesis, or --file")
        prepared = nspdsl.prepare(premise=premise, hypothesis=hypothesis)
        verifier = plugin.neural().Verifier.from_pretrained(
            model, device=device, precision=precision, expert=expert
        )
        [verdict] = verifier.verdicts([verifier.cases(prepared)])
        if as_json:
            print_json(verdict.to_json())
        else:
            _print_verdict(verdict, premise)
        return
    if premise is not None or hypothesis is not None:
        raise InputError("--file takes premises and hypotheses from its rows; give no others")
    records = read_records(file, ["premise", "hypothesis"])
    # A file that can't be read is refused before the models load, and a model before any row is blamed.
    first = list(islice(records, 1))
    verifier = plugin.neural().Verifier.from_pretrained(
        model, device=device, precision=precision, expert=expert
    )

    def read(record: Record) -> Any:
        texts = record.text("premise"), record.text("hypothesis")
        return verifier.cases(
            nspdsl.prepare(premise=texts[0], hypothesis=texts[1], tags=record.structure("tags"))
        )

    def answer(inputs: list[Any]) -> list[dict[str, Any]]:
        return [verdict.to_json() for verdict in verifier.verdicts(inputs)]

    print_rows_in_batches(chain(first, records), read, answer, batch_size=_ROWS_PER_BATCH, keys=_KEYS)


def _print_verdict(verdict: "Verdict", premise: str) -> None:
    print_result(verdict.label)
    for claim in verdict.claims:
        if len(verdict.claims) > 1:
            print_result(f"\n{claim.label}: {' '.join(claim.text.split())}")
        print_table([(f"  {name}", text) for name, text in _details(claim, premise) if text])


def _details(claim: "Claim", premise: str) -> list[tuple[str, str | None]]:
    read = [" ".join(premise[start:end].split()) for start, end in claim.evidence]
    is_excerpt = read != [" ".join(premise.split())]
    return [
        ("expert", f"{claim.expert} (score {claim.score:.2f})"),
        ("E-program", claim.e_program),
        ("C-program", claim.c_program),
        (
            "bindings",
            ", ".join(f"{symbol} = {format_value(value)}" for symbol, value in claim.bindings.items()),
        ),
        ("unchecked", ", ".join(f"{tag.symbol} = {' '.join(tag.text.split())}" for tag in claim.unchecked)),
        ("evidence", " [...] ".join(shorten(part, 400) for part in read) if is_excerpt else None),
        ("note", claim.reason),
    ]
