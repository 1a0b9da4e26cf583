"""The views of `ask`'s responses and `verify`'s verdicts."""

from collections.abc import Iterator

from nspdsl.claims.verdict import Claim, Verdict
from nspdsl.language.trace import Trace
from nspdsl.questions.response import Candidate, Response
from nspdsl.reports.markup import Content, Html, badge, bar, cells, element, facts, table
from nspdsl.reports.texts import Region, marked, program_tree, unread


def response_view(response: Response) -> Html:
    def slices(source: str) -> list[Region]:
        return [(each.start, each.end, "answer") for each in response.offsets if each.source == source]

    named: dict[str, Content] = {}
    if response.trace:
        prepared = response.trace.prepared
        skipped = list(unread(prepared.sources[0], response.evidence))
        named["Question"] = marked(prepared, 1, slices("question"))
        named["Passage"] = [
            marked(prepared, 0, [*slices("passage"), *skipped]),
            element("p.note", "The expert didn't read the faint parts.") if skipped else None,
        ]
    for each in response.candidates:
        if each.program and each.answer:
            title = "Program" if each.expert is response.expert else "Unchosen program"
            named[title] = program_tree(each.program, response.trace)
    named["Experts"] = table(("", "Answer", "Gate score"), _expert_rows(response))
    return element("div.result", element("h2", spelled(response)), facts(named))


def verdict_view(verdict: Verdict) -> Html:
    texts = None
    if verdict.trace:
        prepared = verdict.trace.prepared
        skipped = unread(prepared.sources[0], (span for claim in verdict.claims for span in claim.evidence))
        claims = [(claim.start, claim.end, claim.label.value) for claim in verdict.claims]
        texts = facts({"Premise": marked(prepared, 0, skipped), "Hypothesis": marked(prepared, 1, claims)})
    views = (_claim_view(claim, verdict.trace) for claim in verdict.claims)
    return element("div.result", element("h2", badge(verdict.label)), texts, views)


def spelled(candidate: Candidate) -> str:
    return "; ".join(candidate.answer) or "NULL"


def _expert_rows(response: Response) -> Iterator[Html]:
    for each in sorted(response.candidates, key=lambda each: -each.score):
        own = cells(each.expert.replace("_", " "), spelled(each), bar(each.score, f"{each.score:.2f}"))
        yield element("tr.answer" if each.expert is response.expert else "tr", own)


def _claim_view(claim: Claim, trace: Trace | None) -> Html:
    programs = {"E-program": claim.e_program, "C-program": claim.c_program}
    trees = [facts({name: program_tree(source, trace)}) for name, source in programs.items() if source]
    unchecked = [(element("mark", tag.text, data_key=tag.symbol), " ") for tag in claim.unchecked]
    return element(
        f"div.claim.{claim.label}",
        element("h3", badge(claim.label), " ", claim.text),
        facts(
            {
                "Expert": f"{claim.expert}, score {claim.score:.2f}",
                "Unchecked": unchecked,
                "Note": claim.reason,
            }
        ),
        element("div.programs", trees),
    )
