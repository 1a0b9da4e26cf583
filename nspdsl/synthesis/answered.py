"""A generated question's answer, from its program."""

from nspdsl.data.qa import QaExample
from nspdsl.language import Call, parse, run, unparse
from nspdsl.questions.answers import Answer
from nspdsl.questions.formatting import answer_text
from nspdsl.tagging import Prepared
from nspdsl.values import Null


def answered(prepared: Prepared, program: str) -> QaExample | None:
    """None if the program gives NULL."""
    passage, question = prepared.sources
    tree = parse(program)
    parts = tree.arguments if isinstance(tree, Call) and tree.name == "list" else (tree,)
    values = [run(unparse(part), prepared) for part in parts]
    texts = [answer_text(value, question) for value in values if not isinstance(value, Null)]
    answer = Answer.read(texts) if len(texts) == len(values) else None
    return QaExample(passage, question, answer, (program,)) if answer else None
