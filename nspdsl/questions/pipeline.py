"""Answers questions with a writer's programs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from nspdsl.errors import InputError, LimitError
from nspdsl.evidence.excerpts import excerpt_of, fits
from nspdsl.language import Language
from nspdsl.language.trace import Trace
from nspdsl.limits import MAX_QUESTION_TOKENS
from nspdsl.questions.currencies import is_in_another_currency
from nspdsl.questions.execution import program_candidate, run_question_drafts
from nspdsl.questions.periods import lacking_year
from nspdsl.questions.response import Candidate, Response, best_of
from nspdsl.questions.wording import worded
from nspdsl.tagging import Prepared, prepare
from nspdsl.writers import ProgramWriter
from nspdsl.writers.choice import MIN_SCORE, Votes, checked_score


@dataclass(frozen=True, slots=True)
class ExpertOutputs:
    """Each expert's candidate for one question, and the votes behind the program expert's.

    Their answers have no units yet, so that they can be compared. The predictors add the probability of
    each answer type and of the `absence` of any answer, and their encoder's `summary` of the input.
    """

    prepared: Prepared
    candidates: list[Candidate]
    votes: Votes[Candidate]
    types: Sequence[float] = ()
    summary: Any = None
    absence: float = 0.0


class QuestionPipeline:
    """The program expert alone, over any writer. `nspdsl.neural.QuestionAnswerer` adds the other experts."""

    def __init__(
        self, writer: ProgramWriter, language: Language | None = None, min_score: float = MIN_SCORE
    ) -> None:
        self.writer, self.language, self.min_score = writer, language or Language(), checked_score(min_score)

    def predict(self, passage: str, question: str) -> Response:
        return self.predict_batch([(passage, question)])[0]

    def predict_batch(self, pairs: Iterable[tuple[str, str]]) -> list[Response]:
        """The responses to pairs of a passage and a question, in order. Those on one passage share work."""
        return self.respond(
            [self.checked(prepare(passage=passage, question=asked)) for passage, asked in pairs]
        )

    def checked(self, prepared: Prepared) -> Prepared:
        """Raises InputError for an input that can't be answered, so that it needn't spoil a batch."""
        check_texts(prepared, self.writer.count_tokens)
        return prepared

    def respond(self, inputs: Sequence[Prepared]) -> list[Response]:
        return [self.response(outputs) for outputs in self.run_experts(inputs)]

    def response(self, outputs: ExpertOutputs) -> Response:
        prepared, scored = outputs.prepared, self.scored(outputs)
        programs = (candidate.program for candidate in scored)
        candidates = [worded(candidate, prepared, self.language) for candidate in scored]
        guess, cause = best_of(candidates), outputs.votes.fault
        if year := lacking_year(prepared):
            cause = f"the document has nothing for {year}"
            # A program may compute with the question's own figures.
            candidates = [each if _is_supposed(each) else _doubted(each) for each in candidates]
        elif is_in_another_currency(guess, prepared):
            cause, candidates = f"the document gives it in {guess.unit}", list(map(_doubted, candidates))
        response = Response.of(candidates, self.min_score, Trace.of(prepared, programs, self.language))
        return replace(response, reason=cause) if cause and response.reason else response

    def run_experts(self, inputs: Sequence[Prepared]) -> list[ExpertOutputs]:
        writer, outputs = self.writer, []
        excerpts = [excerpt_of(prepared, writer.max_tokens, writer.count_tokens) for prepared in inputs]
        for excerpt, drafts in zip(excerpts, writer.write([each.local for each in excerpts]), strict=True):
            votes = run_question_drafts(excerpt, drafts, self.language)
            outputs.append(ExpertOutputs(excerpt.whole, [program_candidate(excerpt, votes)], votes))
        return outputs

    def scored(self, outputs: ExpertOutputs) -> list[Candidate]:
        """The candidates with their scores. With no gate, a score is the expert's own confidence."""
        # Without probabilities there is no score, but the weight still shows the signs of a guess.
        is_known = outputs.votes.has_probabilities
        return [
            replace(each, score=min(each.confidence, 1.0) if is_known or 0 < each.confidence < 1 else None)
            for each in outputs.candidates
        ]


def _is_supposed(candidate: Candidate) -> bool:
    return any(symbol[0] == "Q" for symbol in candidate.bindings)


def _doubted(candidate: Candidate) -> Candidate:
    return replace(candidate, score=candidate.score / 10) if candidate.score else candidate


def check_texts(prepared: Prepared, count_tokens: Callable[[str], int]) -> None:
    for name, text in zip(("passage", "question"), prepared.sources, strict=True):
        if not text.strip():
            raise InputError(f"the {name} is empty")
    if not fits(prepared.sources[1], MAX_QUESTION_TOKENS, count_tokens):
        raise LimitError(
            f"the question is past the limit of {MAX_QUESTION_TOKENS} tokens: move its facts to the passage"
        )
