from dataclasses import replace

import pytest

import nspdsl
from nspdsl.neural.models.ranker import DraftRanker
from nspdsl.questions.pipeline import QuestionPipeline
from nspdsl.questions.response import AnswerExpert, Candidate
from nspdsl.writers import Draft, Drafts


class Torn:
    """It prefers the share that is upside down."""

    max_tokens, count_tokens = 100, len

    def write(self, inputs):
        return [Drafts(0.1, (Draft("percent(N1,N2)", 0.5), Draft("percent(N2,N1)", 0.3))) for _ in inputs]


def outputs(whole, part):
    prepared = nspdsl.prepare(passage=f"Of {whole} staff, {part} left.", question="What percentage left?")
    [own] = QuestionPipeline(Torn()).run_experts([prepared])
    silent = [Candidate(expert, (), 0.0, ()) for expert in list(AnswerExpert)[:-1]]
    return replace(own, candidates=[*silent, *own.candidates])


def test_an_untrained_ranker_changes_nothing():
    given = outputs(80, 20)
    assert DraftRanker().ranked(given) == given


@pytest.mark.parametrize(("stiffness", "answer"), [(1, "25"), (1000, "400")])
def test_it_learns_what_a_right_result_looks_like_unless_it_is_firm(stiffness, answer):
    ranker = DraftRanker()
    ranker.fit([(outputs(whole, 10), [0.0, 1.0]) for whole in range(21, 41)], 100, stiffness)
    ranked = ranker.ranked(outputs(80, 20))
    assert ranked.candidates[-1].answer == (answer,)
    assert ranked.candidates[-1].confidence == ranked.votes.pools[0].weight
    assert sum(pool.weight for pool in ranked.votes.pools) == pytest.approx(0.8)
