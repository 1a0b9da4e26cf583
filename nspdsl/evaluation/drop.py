"""DROP's scores for a run, with the paper's breakdowns."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from nspdsl.data.qa import QaExample
from nspdsl.evaluation.answers import Score, score_of
from nspdsl.evaluation.calibration import interval
from nspdsl.language import Call, NullWord, parse, walk
from nspdsl.questions.response import AnswerExpert, Candidate, Response, best_of

# A program is of the first type that has one of its functions.
_PROGRAM_TYPES = {
    "argmax/argmin": {"argmax", "argmin"},
    "growth/percent": {"growth", "percent"},
    "count": {"count", "countif"},
    "mul/div/avg": {"mul", "div", "avg"},
    "add/diff": {"add", "diff", "sub"},
    "max/min": {"max", "min", "largest", "smallest"},
    "list": {"list"},
}

_NO_ANSWER = Candidate(AnswerExpert.DIGIT, (), 0.0, ())


def program_type(programs: Sequence[str]) -> str:
    """Of the best among a question's programs."""
    if not programs or isinstance(tree := parse(programs[0]), NullWord):
        return "none"
    names = {node.name for node in walk(tree) if isinstance(node, Call)}
    return next((name for name, functions in _PROGRAM_TYPES.items() if names & functions), "one figure")


def report(
    examples: Sequence[QaExample], responses: Sequence[Response], program_types: Sequence[str]
) -> dict[str, Any]:
    """The best guesses' scores, from 0 to 100."""
    answer_types = [example.answer.type.value for example in examples]

    def scores(chosen: Iterable[Candidate]) -> list[Score]:
        return [score_of(each, example) for each, example in zip(chosen, examples, strict=True)]

    def summary(scored: Sequence[Score]) -> dict[str, Any]:
        return _means(scored) | {"by_answer_type": _grouped(answer_types, scored)}

    own = scores(response.guess for response in responses)
    alone = {own[0].expert: own for own in zip(*(each.candidates for each in responses), strict=True)}
    each_expert = {expert: scores(candidates) for expert, candidates in alone.items()}
    predictors = (
        best_of([c for c in each.candidates if c.expert is not AnswerExpert.PROGRAM] or [_NO_ANSWER])
        for each in responses
    )
    perfect = [
        (max(em for em, _ in row), max(f1 for _, f1 in row))
        for row in zip(*each_expert.values(), strict=True)
    ]
    return summary(own) | {
        "f1_interval": interval([f1 for _, f1 in own]),
        "by_kind": _grouped([example.kind or "" for example in examples], own)
        if any(each.kind for each in examples)
        else {},
        "by_program_type": _grouped(program_types, own),
        "by_expert": _grouped([response.expert.value for response in responses], own),
        "programs_only": summary(each_expert[AnswerExpert.PROGRAM]),
        "predictors_only": summary(scores(predictors)),
        "experts": {expert.value: summary(scored) for expert, scored in each_expert.items()},
        "perfect_gate": summary(perfect),
        "null_rate": round(100 * fmean(not each.answer for each in alone[AnswerExpert.PROGRAM]), 2),
    }


def _means(scored: Sequence[Score]) -> dict[str, Any]:
    exact, f1 = (round(100 * fmean(column), 2) for column in zip(*scored, strict=True))
    return {"count": len(scored), "em": exact, "f1": f1}


def _grouped(groups: Sequence[str], scored: Sequence[Score]) -> dict[str, dict[str, Any]]:
    members = defaultdict(list)
    for group, each in zip(groups, scored, strict=True):
        members[group].append(each)
    return {group: _means(members[group]) for group in sorted(members)}
