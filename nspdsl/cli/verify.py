"""`nspdsl verify`: whether a premise entails or contradicts a hypothesis."""

from functools import partial
from typing import TYPE_CHECKING, Any, Final

import nspdsl
from nspdsl.cli import documents, options, plugin
from nspdsl.cli.models import Models, WriterRun, with_model_flags
from nspdsl.cli.output import excerpt, listed, print_result, print_table
from nspdsl.cli.results import Results, opened
from nspdsl.data.records import Record

if TYPE_CHECKING:
    from nspdsl.claims.verdict import Claim, Verdict

_KEYS: Final = ("label", "expert", "score", "e_program", "c_program", "bindings", "unchecked", "claims")
_ROWS_PER_BATCH: Final = 32


@with_model_flags
def verify(
    models: Models,
    premise: options.Premise = None,
    hypothesis: options.Hypothesis = None,
    premise_file: documents.PremiseFile = None,
    hypothesis_file: documents.HypothesisFile = None,
    file: options.File = None,
    column: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    out: options.Out = None,
    html: options.Html = None,
    as_json: options.AsJson = False,
    expert: plugin.Expert = "programs-first",
) -> None:
    """Check each sentence of a hypothesis against a premise, and show the programs.

    The rows of a file hold `premise` and `hypothesis`.
    """
    premise, hypothesis = documents.read_texts(
        file, encoding, premise=(premise, premise_file), hypothesis=(hypothesis, hypothesis_file)
    )
    options.check_texts_or_file(file, column, premise=premise, hypothesis=hypothesis)
    with (
        WriterRun(models, _ROWS_PER_BATCH) as run,
        Results(file, premise_file, hypothesis_file, out=out, html=html) as results,
    ):
        if file is None:
            prepared = nspdsl.prepare(premise=premise, hypothesis=hypothesis)
            verifier = models.verifier(expert)
            [verdict] = verifier.verdicts([verifier.cases(prepared)])
            results.show(verdict, as_json, partial(_print_verdict, premise or ""))
            return
        records = opened(
            options.row_file(file, column, encoding, options.NLI_FIELDS), ["premise", "hypothesis"]
        )
        verifier = models.verifier(expert)

        def read(record: Record) -> Any:
            texts = {name: record.text(name) for name in ("premise", "hypothesis")}
            return verifier.cases(nspdsl.prepare(**texts, tags=record.structure("tags")))

        results.answer(records, read, _KEYS, partial(run.answer, verifier.verdicts), run.batch_size)


def _print_verdict(premise: str, verdict: "Verdict") -> None:
    print_result(verdict.label)
    for claim in verdict.claims:
        if len(verdict.claims) > 1:
            print_result(f"\n{claim.label}: {' '.join(claim.text.split())}")
        print_table([(f"  {name}", text) for name, text in _details(claim, premise) if text])


def _details(claim: "Claim", premise: str) -> list[tuple[str, str | None]]:
    return [
        ("expert", f"{claim.expert} (score {claim.score:.2f})"),
        ("E-program", claim.e_program),
        ("C-program", claim.c_program),
        ("bindings", listed(claim.bindings)),
        ("unchecked", ", ".join(f"{tag.symbol} = {' '.join(tag.text.split())}" for tag in claim.unchecked)),
        ("evidence", excerpt(premise, claim.evidence)),
        ("note", claim.reason),
    ]
