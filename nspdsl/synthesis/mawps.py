"""MAWPS word problems: as questions, and as scenarios in which the question is turned into a statement."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from nspdsl.data.fields import Source
from nspdsl.data.qa import QaExample
from nspdsl.data.records import Record, read_records
from nspdsl.errors import InputError
from nspdsl.language import Literal, Node, Symbol, run, unparse
from nspdsl.language.rewriting import call, rename, symbols_in
from nspdsl.printing import format_value
from nspdsl.questions.answers import Answer, AnswerType
from nspdsl.questions.wording import units_asked
from nspdsl.search.annotation import gives
from nspdsl.synthesis.scenario import ClaimKind, ClaimTemplate, Scenario, slot_symbol
from nspdsl.writers.rates import as_rate

_OPERATIONS = {"+": "add", "-": "diff", "*": "mul", "/": "div"}
_NUMBER = re.compile(r"number(\d)")
_CONDITION = re.compile(r"\bIf (\w+)")
_SUBJECT = (
    r"(?:he|she|they|we|you|I|it|(?:Mrs?|Ms)\. [A-Z]\w+|[A-Z]\w+(?:'s \w+| and [A-Z]\w+)?"
    r"|(?:the|each|his|her|their|your|number\d) (?:\w+ )??\w+)"
)
_VERBS = (
    "have|need|get|make|end|spend|eat|buy|find|use|sell|pay|earn|pick|go|take|give|read|run|walk|cost|save|put|"
    "grow|see|drive|travel|weigh|receive|score|start|lose|bake|serve|hold|work|ride|collect|catch|own|plant|fill"
)
_IRREGULAR_PAST = dict(
    pair.split(":")
    for pair in re.split(
        " ",
        "have:had get:got make:made spend:spent eat:ate buy:bought find:found sell:sold pay:paid go:went "
        "take:took give:gave read:read run:ran cost:cost put:put grow:grew see:saw drive:drove lose:lost "
        "hold:held ride:rode catch:caught",
    )
)
_ASKED = r"[Hh]ow (?:many|much) ?(?P<thing>.*?) ?\b"
_AS_OBJECT = re.compile(
    rf"{_ASKED}(?P<auxiliary>do|does|did|will|would|can|could|should|must) (?P<subject>{_SUBJECT}) "
    rf"(?P<adverb>(?:now|still|then) )?(?P<verb>(?:(?:have|need) to |be able to )?"
    rf"(?:(?:end|start)(?: up)? with|go to|{_VERBS}))\b(?P<rest>.*)"
)
_AS_SUBJECT = re.compile(
    rf"{_ASKED}(?P<rest>(?:is|are|was|were|will be|would be|remain|(?:must|should) go)\b.*)"
)
_AS_COMPLEMENT = re.compile(r"(?:[Ww]hat|[Hh]ow (?:big|tall|old|long)) (?P<verb>is|was) (?P<subject>.*)")


def read_mawps(path: Source) -> Iterator[Scenario]:
    """The problems whose equations are unambiguous and whose questions have a form that can be restated."""
    for record in read_records(path, ("numbers", "equation")):
        if record.error:
            raise InputError(f"{path}, line {record.line}: {record.error}")
        if not (record.fields.get("body") and record.fields.get("ques_statement")):
            continue
        equation = record.text("equation").split()
        operands = [part for part in equation if _NUMBER.fullmatch(part)]
        body = _CONDITION.sub(_without_if, _detokenised(record.text("body")))
        statement = _statement(
            _detokenised(record.text("ques_statement")), money=bool(re.search(r"\$|dollar", body))
        )
        # Where two numbers are equal, the data set names the first of them twice.
        is_clear = len(operands) == len(set(operands)) and "0.01" not in equation
        if statement and is_clear and not re.search(r"\. \w+$", body):
            numbers = record.text("numbers").split()
            premise = _with_slots(body.rstrip(".,") + ".", numbers)
            claim = ClaimTemplate(
                ClaimKind.COMPUTED, _with_slots(statement, numbers), (_tree(iter(equation)),)
            )
            yield Scenario(premise, (claim,))


def read_mawps_questions(path: Source) -> Iterator[QaExample]:
    """The problems as they were asked. Those whose equations the tagger can follow have a program."""
    for record in read_records(path, ("numbers", "equation", "answer")):
        try:
            record.check()
            yield from _problems_in(record)
        except (InputError, ValueError, IndexError, RuntimeError) as error:
            raise InputError(f"{path}, line {record.line}: this is no row of MAWPS: {error}") from error


def _problems_in(record: Record) -> Iterator[QaExample]:
    parts = [record.optional_text(name) for name in ("body", "ques_statement")]
    if not (parts[0] and parts[1]):
        return
    numbers = [_number(each) for each in record.text("numbers").split()]
    passage, question = (_with_numbers(_detokenised(part or ""), numbers) for part in parts)
    question = question[0].upper() + question[1:]
    passage = _CONDITION.sub(_without_if, passage).rstrip(".,") + "." if passage[-1] == "," else passage
    answer = Answer((format_value(round(Fraction(record.text("answer")), 2)),), AnswerType.NUMBER)
    example = QaExample(passage, question, answer)
    tags, names = iter(example.prepare().tags), {}
    for index, number in enumerate(numbers):
        if tag := next((tag for tag in tags if tag.value == number), None):
            names[slot_symbol(chr(ord("a") + index))] = tag.symbol
    tree = _tree(iter(record.text("equation").split()))
    if names.keys() >= set(symbols_in(tree)):
        prepared = example.prepare()
        program = unparse(as_rate(rename(tree, names), units_asked(prepared), prepared))
        example = replace(example, programs=(program,) if gives(run(program, prepared), answer) else ())
    yield example


def _with_numbers(text: str, numbers: list[Fraction]) -> str:
    return _NUMBER.sub(lambda found: format_value(numbers[int(found[1])]), text)


def _number(text: str) -> Fraction:
    # The file's floats carry noise, such as 0.699999988079071.
    return Fraction(f"{float(text):.7g}" if float(text) % 1 else text)


def _statement(question: str, *, money: bool) -> str | None:
    question = question.rstrip("?. ")
    if found := _AS_OBJECT.fullmatch(question):
        verb = _inflected(found["auxiliary"], found["verb"])
        amount = _amount(found["thing"], money=" much money" in question or (money and " much" in question))
        statement = f"{found['subject']} {found['adverb'] or ''}{verb} {amount}{found['rest']}"
    elif (found := _AS_SUBJECT.fullmatch(question)) and " many" in question:
        statement = f"{_amount(found['thing'], money=False)} {found['rest']}"
    elif found := _AS_COMPLEMENT.fullmatch(question):
        statement = f"{found['subject']} {found['verb']} {_amount('', money=money)}"
    else:
        return None
    return f"{statement[0].upper()}{statement[1:]}."


def _amount(thing: str, *, money: bool) -> str:
    if money:
        return f"${{x}} {thing.replace('money', '')}".strip()
    return f"{{x}} {thing}".strip()


def _inflected(auxiliary: str, phrase: str) -> str:
    verb, blank, rest = phrase.partition(" ")
    if auxiliary == "does":
        verb = {"have": "has", "go": "goes", "catch": "catches"}.get(verb, f"{verb}s")
    elif auxiliary == "did":
        verb = _IRREGULAR_PAST.get(verb, f"{verb.removesuffix('e')}ed")
    elif auxiliary != "do":
        verb = f"{auxiliary} {verb}"
    return verb + blank + rest


def _without_if(found: re.Match[str]) -> str:
    return found[1] if _NUMBER.match(found[1]) else found[1].capitalize()


def _detokenised(text: str) -> str:
    text = re.sub(r" (?=[.,?!;:%]|'s\b|n't\b)", "", text.strip())
    return text.replace("$ ", "$").replace(" - ", "-")


def _with_slots(text: str, numbers: list[str]) -> str:
    def slot(found: re.Match[str]) -> str:
        value = round(Fraction(numbers[int(found[1])]), 2)
        return f"{{{_slot_name(found)}:{format_value(abs(value))}}}"

    return _NUMBER.sub(slot, text)


def _slot_name(found: re.Match[str]) -> str:
    return chr(ord("a") + int(found[1]))


def _tree(prefix: Iterator[str]) -> Node:
    part = next(prefix)
    if part in _OPERATIONS:
        return call(_OPERATIONS[part], _tree(prefix), _tree(prefix))
    found = _NUMBER.fullmatch(part)
    return Symbol(slot_symbol(_slot_name(found))) if found else Literal(Fraction(part))
