"""The program expert's answer, from a decoder's drafts."""

from dataclasses import replace

from nspdsl.evidence.excerpts import Excerpt
from nspdsl.language import Call, Language, Literal, Node, compile, parse, unparse
from nspdsl.language.rewriting import quotes_in, symbols_in
from nspdsl.questions.formatting import answer_text, scale_asked
from nspdsl.questions.repairs.faults import count_question_faults
from nspdsl.questions.repairs.programs import repaired
from nspdsl.questions.response import AnswerExpert, Candidate
from nspdsl.questions.slices import find_slice
from nspdsl.values import Null
from nspdsl.writers import Drafts
from nspdsl.writers.choice import Vote, Votes, run_drafts


def run_question_drafts(
    excerpt: Excerpt, drafts: Drafts, language: Language | None = None
) -> Votes[Candidate]:
    """A vote for the answer of each draft that takes something from the texts and doesn't run to NULL."""

    def execute(trees: list[Node], probability: float) -> Vote[Candidate] | None:
        found = _candidate(excerpt.in_whole(trees[0]), excerpt, language)
        if found is None:
            return None
        faults = count_question_faults(parse(found.program or "NULL"))
        return Vote(found, found.answer, probability, faults)

    return run_drafts(drafts, excerpt.local, [None], execute, language)


def program_candidate(excerpt: Excerpt, votes: Votes[Candidate]) -> Candidate:
    """The answer with the most weight, which is its confidence. Without a vote, it is NULL."""
    null = Candidate(AnswerExpert.PROGRAM, (), 0.0, excerpt.evidence, program="NULL")
    candidate, weight = votes.choose() or (null, 0.0)
    return replace(candidate, confidence=weight)


def _candidate(tree: Node, excerpt: Excerpt, language: Language | None) -> Candidate | None:
    whole = excerpt.whole
    quotes = quotes_in(tree)
    # A program of literals alone is a guess, and a quote may run across a gap in the excerpt.
    if (
        isinstance(tree, Literal)
        or not (quotes or symbols_in(tree))
        or not all(find_slice(q, whole) for q in quotes)
    ):
        return None
    tree = repaired(tree, whole, language)
    question, scale = whole.sources[1], 1
    # The scale that a question asks for belongs to the answer's text, and the value stays in full.
    match tree:
        case Call("div", (amount, Literal(int() as divisor))) if divisor == scale_asked(question):
            tree, scale = amount, divisor
    explanation = compile(unparse(tree), language=language).explain(whole)
    value = explanation.value
    if isinstance(value, Null) or not (text := answer_text(value, question, scale).strip()):
        return None
    place = find_slice(text, whole) if isinstance(value, str) else None
    return Candidate(
        AnswerExpert.PROGRAM,
        (text,),
        0.0,
        excerpt.evidence,
        value=value,
        offsets=(place,) if place else (),
        program=unparse(tree),
        bindings={symbol: whole.bindings[symbol] for symbol in symbols_in(tree)},
        unit=explanation.unit,
        scale=scale,
    )
