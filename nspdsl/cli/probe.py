"""`nspdsl probe`: whether a model believes the steps that lead to its conclusions."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Final

import typer

from nspdsl.cli import options, plugin
from nspdsl.cli.output import print_json, print_result, print_table
from nspdsl.cli.results import check_outputs, save_page
from nspdsl.data.atomic import replace_file
from nspdsl.errors import InputError

_CASES_SHOWN: Final = 3
_OTHER_PICTURES: Final = ".png", ".jpg", ".jpeg", ".pdf"


def probe(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Rows of context and claim.")],
    model: Annotated[
        list[str],
        typer.Option("--model", metavar="MODEL", help="A classifier's folder or hub name. Repeatable."),
    ],
    true_label: options.TrueLabel = None,
    sample: options.Sample = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw KL and accuracy by hop, as SVG.")
    ] = None,
    column: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    html: options.Html = None,
    as_json: options.AsJson = False,
    device: options.Device = None,
) -> None:
    """Compare a model's belief in each step of a proof with what its belief in the premises implies."""
    from nspdsl.data.rules import read_rule_examples
    from nspdsl.data.splits import sample_of
    from nspdsl.progress import in_chunks
    from nspdsl.reports.plot import plot as draw
    from nspdsl.rules.probing import Probe, ProbeComparison

    check_outputs([file], plot, html)
    if plot and plot.suffix.lower() in _OTHER_PICTURES:
        raise InputError(f"the plot is SVG: name it {plot.with_suffix('.svg')}")
    proofs = Probe(
        sample_of(read_rule_examples(options.row_file(file, column, encoding, options.RULE_FIELDS)), sample)
    )
    believer = partial(plugin.neural().Believer, true_label=true_label, device=device)
    for name in model[1:]:
        # A wrong name or label is refused now, and not after the models before it have been probed.
        believer(name)
    results = {name: proofs.measure(partial(in_chunks, "probing", believer(name))) for name in model}
    if as_json:
        print_json(results[model[0]] if len(results) == 1 else {"models": results})
    else:
        for name, result in results.items():
            _print_result(name, result)
    if plot:
        replace_file(plot, draw(results).encode())
    save_page(ProbeComparison(results), html)


def _print_result(name: str, result: dict[str, Any]) -> None:
    print_result(f"{name}: accuracy {result['accuracy']:.2f} on {result['count']:,} claims")
    rows = [
        (
            f"  KL-{hop}",
            f"{kl:.3f}",
            "{:.3f} to {:.3f}".format(*result["kl_intervals"][hop]),
            f"{result['step_accuracy'][hop]:.2f}% of {result['steps'][hop]:,} steps believed",
            f"{result['balanced_accuracy'][hop]:.2f}% right with their negations",
        )
        for hop, kl in result["kl"].items()
    ]
    print_table(rows)
    print_result(f"  Right conclusions with a step that it disbelieves: {len(result['cases']):,}")
    for case in result["cases"][:_CASES_SHOWN]:
        print_result(f"\n  {' '.join(case['context'].split())}")
        steps = [
            (f"    hop {each['hop']}", each["text"], f"P {each['p']:.3f}", f"P* {each['p_star']:.3f}")
            for each in case["steps"]
        ]
        print_table([*steps, ("    claim", case["claim"], f"P {case['p']:.3f}", str(case["label"]).lower())])
