"""The view of `ask`'s responses."""

from collections.abc import Iterator

from nspdsl.questions.response import Candidate, Response
from nspdsl.reports.markup import Content, Html, bar, cells, element, facts, table
from nspdsl.reports.texts import Region, marked, program_tree, unread


def response_view(response: Response) -> Html:
    def slices(source: str) -> list[Region]:
        return [(each.start, each.end, "answer") for each in guess.offsets if each.source == source]

    guess = response.guess
    named: dict[str, Content] = (
        {} if response.answer else {"Why": response.reason, "Best guess": guess.answer and spelled(guess)}
    )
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
    named["Experts"] = table(("", "Answer", "Score"), _expert_rows(response))
    return element(
        "div.result", element("h2", spelled(response) if response.answer else "No answer"), facts(named)
    )


def spelled(candidate: Candidate) -> str:
    return "; ".join(candidate.answer) or "NULL"


def _expert_rows(response: Response) -> Iterator[Html]:
    for each in sorted(response.candidates, key=lambda each: -(each.score or 0)):
        own = cells(
            each.expert.replace("_", " "),
            spelled(each),
            None if each.score is None else bar(each.score, f"{each.score:.2f}"),
        )
        yield element("tr.answer" if response.answer and each.expert is response.expert else "tr", own)
