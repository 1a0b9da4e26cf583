"""Chooses a result's view by its type."""

from functools import singledispatch

from nspdsl.claims.verdict import Verdict
from nspdsl.evaluation.nli import CrossValidation, Evaluation
from nspdsl.evaluation.qa import QaEvaluation
from nspdsl.questions.response import Response
from nspdsl.reports.answers import response_view
from nspdsl.reports.claims import verdict_view
from nspdsl.reports.markup import Html
from nspdsl.reports.proofs import classifier_answer_view, conclusion_view, probe_view
from nspdsl.reports.scores import nli_scores_view, qa_scores_view, rule_scores_view
from nspdsl.rules.fallback import ClassifierAnswer
from nspdsl.rules.probing import ProbeComparison, ProbeResult
from nspdsl.rules.proofs import Conclusion
from nspdsl.rules.scoring import RulesEvaluation


@singledispatch
def view_of(result: object) -> Html:
    """The result's part of a page."""
    raise TypeError(f"a {type(result).__name__} has no view")


view_of.register(Response, response_view)
view_of.register(Verdict, verdict_view)
view_of.register(Conclusion, conclusion_view)
view_of.register(ClassifierAnswer, classifier_answer_view)
view_of.register(ProbeComparison, probe_view)
view_of.register(ProbeResult, lambda result: probe_view({"The model": result}))
view_of.register(QaEvaluation, qa_scores_view)
view_of.register(Evaluation, lambda run: nli_scores_view(run.scores(), run.errors()))
view_of.register(CrossValidation, lambda run: nli_scores_view(run[0], run.errors))
view_of.register(RulesEvaluation, rule_scores_view)
