"""The view of `verify`'s verdicts: the text with each figure marked, and what the source gives for it."""

from collections.abc import Iterator

from nspdsl.claims.labels import Label, Status
from nspdsl.claims.verdict import Claim, Figure, Verdict
from nspdsl.language.trace import Trace
from nspdsl.reports.markup import Content, Html, badge, element, facts
from nspdsl.reports.texts import Region, marked, program_tree, unread


def verdict_view(verdict: Verdict) -> Html:
    texts = None
    if verdict.trace:
        prepared = verdict.trace.prepared
        skipped = unread(prepared.sources[0], (span for claim in verdict.claims for span in claim.evidence))
        refuting = [
            (*span, "refuted")
            for each in verdict.figures
            if each.status is Status.REFUTED
            for span in each.evidence
        ]
        texts = facts(
            {
                "Hypothesis": marked(prepared, 1, _regions(verdict)),
                "Premise": marked(prepared, 0, [*skipped, *refuting]),
            }
        )
    counts = [
        (" ", element(f"span.badge.count.{status}", f"{count} {status}"))
        for status, count in verdict.counts.items()
    ]
    views = (_claim_view(claim, verdict.trace) for claim in verdict.claims)
    return element(
        "div.result", element("h2", badge(verdict.label), counts if verdict.figures else None), texts, views
    )


def _regions(verdict: Verdict) -> Iterator[Region]:
    for claim in verdict.claims:
        yield from ((each.start, each.end, each.status.value) for each in claim.figures)
        if not claim.figures:
            yield claim.start, claim.end, claim.label.value


def _claim_view(claim: Claim, trace: Trace | None) -> Html:
    named: dict[str, Content] = {"Note": claim.reason}
    if not claim.figures or (claim.label is not Label.ENTAILMENT and claim.expert == "classifier"):
        named["Expert"] = f"{claim.expert}{_score(claim.score)}"
    if not claim.figures and claim.bindings:
        named["E-program"] = program_tree(claim.e_program, trace)
    return element(
        f"div.claim.{claim.label}",
        element("h3", badge(claim.label), " ", claim.text),
        facts(named) if any(named.values()) else None,
        (_figure_view(each, trace) for each in claim.figures),
    )


def _figure_view(figure: Figure, trace: Trace | None) -> Html:
    given = (
        [" The source gives ", element("b", figure.expected_text), "."]
        if figure.status is Status.REFUTED
        else None
    )
    quotes = (
        [element("blockquote", text) for text in figure.quotes(trace.prepared)] if trace and given else None
    )
    return element(
        "div.figure",
        element(
            "p",
            badge(figure.status),
            " ",
            element("b", figure.text),
            element("span.note", _score(figure.score)),
            given,
        ),
        program_tree(figure.program, trace),
        quotes,
    )


def _score(score: float | None) -> str:
    return "" if score is None else f" (score {score:.2f})"
