"""The program expert's answer, from a writer's drafts."""

from dataclasses import replace
from fractions import Fraction

from nspdsl.evidence.excerpts import Excerpt
from nspdsl.language import Call, Language, Literal, Node, compile, unparse, walk
from nspdsl.language.rewriting import quotes_in, symbols_in, without_idle_calls
from nspdsl.questions.formatting import answer_text, scale_asked
from nspdsl.questions.response import Amount, AnswerExpert, Candidate
from nspdsl.questions.slices import find_slice
from nspdsl.tagging import Prepared
from nspdsl.values import Null, Value, magnitude
from nspdsl.writers import Drafts
from nspdsl.writers.choice import Votes, run_drafts


def run_question_drafts(
    excerpt: Excerpt, drafts: Drafts, language: Language | None = None
) -> Votes[Candidate]:
    """The drafts' answers, less those that run to NULL or quote what isn't there."""

    def execute(program: Node) -> tuple[Candidate, frozenset[str]] | None:
        found = _candidate(program, excerpt, language)
        return (found, frozenset(found.answer)) if found else None

    return run_drafts(drafts, excerpt, execute, language)


def program_candidate(excerpt: Excerpt, votes: Votes[Candidate]) -> Candidate:
    """The answer with the most weight, which is its confidence. Without a vote, it is NULL."""
    if not votes.pools:
        return Candidate(AnswerExpert.PROGRAM, (), 0.0, excerpt.evidence, program="NULL")
    return replace(votes.pools[0].result, confidence=votes.pools[0].weight)


def _candidate(tree: Node, excerpt: Excerpt, language: Language | None) -> Candidate | None:
    whole, question = excerpt.whole, excerpt.whole.sources[1]
    # A quote may run across a gap in the excerpt.
    if not all(find_slice(quote, whole) for quote in quotes_in(tree)):
        return None
    # The scale that a question asks for belongs to the answer's text, and the value stays in full.
    match tree:
        case Call("div", (amount, Literal(int() as divisor))) if divisor == scale_asked(question) != 1:
            tree = amount
    tree = without_idle_calls(tree, whole, language)
    explanation = compile(unparse(tree), language=language).explain(whole)
    if isinstance(value := explanation.value, Null):
        return None
    items = (
        tree.arguments if isinstance(tree, Call) and tree.name == "list" and isinstance(value, str) else ()
    )
    listed = [compile(unparse(each), language=language).explain(whole) for each in items]
    parts = [(each.value, each.unit) for each in listed or [explanation] if not isinstance(each.value, Null)]
    scale = 1 if items or explanation.unit == "percent" else _scale_shown(tree, value, whole)
    texts = tuple(answer_text(each, question, scale).strip() for each, _ in parts)
    if not all(texts):
        return None
    places = [find_slice(each, whole) for each, _ in parts if isinstance(each, str)]
    return Candidate(
        AnswerExpert.PROGRAM,
        texts,
        0.0,
        excerpt.evidence,
        value=value,
        offsets=tuple(filter(None, places)),
        program=unparse(tree),
        bindings={symbol: whole.bindings[symbol] for symbol in symbols_in(tree)},
        unit=explanation.unit,
        scale=scale,
        amounts=tuple(Amount.of(*part) for part in parts),
    )


def _scale_shown(program: Node, value: Value, prepared: Prepared) -> int:
    """The one asked for, unless the program only counts, or its figures are in that scale already."""
    scale = scale_asked(prepared.sources[1])
    counts = any(
        isinstance(node, Call) and node.name in {"count", "countif", "year"} for node in walk(program)
    )
    least, terms = max(scale // 100, 1000), (prepared.bindings[symbol] for symbol in symbols_in(program))
    is_full = any(isinstance(each, int | Fraction) and magnitude(each) >= least for each in (value, *terms))
    return scale if is_full and not counts and Amount.of(value, None) else 1
