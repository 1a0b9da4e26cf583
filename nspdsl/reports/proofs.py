"""The views of proofs, and of a model's beliefs in their steps."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from nspdsl.reports.lists import Item, filterable
from nspdsl.reports.markup import Content, Html, badge, bar, cells, element, facts, table
from nspdsl.reports.plot import plot
from nspdsl.rules.fallback import ClassifierAnswer
from nspdsl.rules.probing import ProbedProof, ProbeResult, implied
from nspdsl.rules.proofs import Conclusion, Kind


def conclusion_view(conclusion: Conclusion, beliefs: Mapping[str, float] | None = None) -> Html:
    """With `beliefs`, each step has its P, and each result its P*."""
    sentences = re.split(r"(?<=[.!?\n])", conclusion.context)
    keys = {" ".join(each.split()): index for index, each in enumerate(sentences)}
    context = (element("span", each, data_key=keys[" ".join(each.split())]) for each in sentences)
    header = ("Step", "Kind", "P", "P*") if beliefs else ("Step", "Kind")
    named: dict[str, Content] = {
        "Context": element("div.text", context),
        "Depth": str(conclusion.depth),
        "Proof" if conclusion.is_proved else "No proof": table(header, _steps(conclusion, keys, beliefs)),
    }
    return element("div.result", element("h2", badge(conclusion.label), " ", conclusion.claim), facts(named))


def classifier_answer_view(answer: ClassifierAnswer) -> Html:
    named: dict[str, Content] = {
        "Context": element("div.text", answer.context),
        "Expert": f"classifier, score {answer.score:.2f}",
        "Note": f"No proof: {answer.reason}",
    }
    return element("div.result", element("h2", badge(answer.label), " ", answer.claim), facts(named))


def probe_view(results: Mapping[str, ProbeResult]) -> Html:
    # The plot escapes the models' names itself.
    picture = element("div.wide", Html(plot(results)))
    return element("div", picture, (_model_view(*each) for each in results.items()))


def _steps(
    conclusion: Conclusion, keys: Mapping[str, int], beliefs: Mapping[str, float] | None
) -> Iterator[Html]:
    expected = implied(conclusion.proof, beliefs) if beliefs else []
    for lead, text, note, node in conclusion.outline():
        own: list[Content] = [[element("span.lead", lead), text], element("span.kind", note)]
        kind = ".failed" if node and node.kind is Kind.FAILED else ""
        if beliefs:
            p_star = expected[node.id] if node and node.kind is Kind.RESULT else None
            own += [None if each is None else bar(each, f"{each:.3f}") for each in (beliefs[text], p_star)]
            kind = "" if beliefs[text] > 0.5 else ".doubted"
        yield element(f"tr{kind}", cells(*own), data_key=keys.get(text))


def _model_view(name: str, result: ProbeResult) -> Content:
    hops = (element("tr", cells(*_hop(result, hop))) for hop in result["kl"])
    proofs = sorted(result.proofs, key=lambda each: not each.is_case)
    return [
        element("h2", f"{name}: accuracy {result['accuracy']:.2f} on {result['count']:,} claims"),
        table(("Hop", "Steps", "KL", "95% interval", "Steps believed", "Right, with negations"), hops),
        filterable("proofs", list(map(_item, proofs))),
    ]


def _hop(result: Mapping[str, Any], hop: str) -> list[str]:
    interval = result["kl_intervals"][hop]
    shares = result["step_accuracy"][hop], result["balanced_accuracy"][hop]
    figures = (
        f"{result['steps'][hop]:,}",
        f"{result['kl'][hop]:.3f}",
        "{:.3f} to {:.3f}".format(*interval),
    )
    return [hop, *figures, *(bar(each / 100, f"{each:.1f}%") for each in shares)]


def _item(probed: ProbedProof) -> Item:
    outcome = "right, with a step disbelieved" if probed.is_case else "right" if probed.is_right else "wrong"
    groups = outcome, f"depth {probed.conclusion.depth}"
    return Item(
        probed.conclusion.claim, outcome, groups, lambda: conclusion_view(probed.conclusion, probed.beliefs)
    )
