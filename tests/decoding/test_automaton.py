import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nspdsl
from nspdsl import Number, Type
from nspdsl.decoding import Scope, TokenMasks, Vocabulary
from nspdsl.decoding.automaton import Automaton
from nspdsl.language import check, parse
from nspdsl.limits import MAX_DEPTH, MAX_DIGITS
from nspdsl.testing import programs
from nspdsl.values import type_of

PREPARED = nspdsl.prepare(
    passage='On 3 March 1942 at 2:35 pm "Zoë" ran 53 yards \\ with 1:05 left.', question="Or 24?"
)
TYPES = {name: type_of(value) for name, value in PREPARED.bindings.items()}
AUTOMATON = Automaton(Scope.of(PREPARED))
BYTES = Vocabulary({byte: bytes([byte]) for byte in range(256)})
MASKS = TokenMasks(BYTES)


def accepts(automaton, source):
    state = automaton.start.after(source.encode())
    return state is not None and state.accepting


@given(programs(bindings=PREPARED.bindings, texts=PREPARED.sources))
def test_every_well_typed_program_is_accepted(example):
    assert accepts(AUTOMATON, example.source)


@pytest.mark.parametrize(
    "source",
    [
        "NULL",
        " N3",
        "-0.5",
        "(1=1|1=2)&N3>Q1",
        'count("\\"Zoë\\"","\\\\")',
        "day(diff(N1,N1))",
        "second(N4)",
        'convert(N3,"km")',
    ],
)
def test_accepted(source):
    assert accepts(AUTOMATON, source)


@pytest.mark.parametrize(
    "prefix",
    [
        *(
            "N5",
            "N30",
            "M",
            "add(N1,N1",
            "add()",
            "diff(N3,N3,",
            "diff(N3,N1",
            'convert(N3,"weex',
            "k",
            "1=1=",
            "N3&",
            "add(NU",
            "1.)",
        ),
        *("add( ", "  ", '""', '"Zoe', '"left.O', '"left.\n', '"3 March 1942@', "argmax(N", "mul(max(N1"),
    ],
)
def test_a_prefix_is_refused_at_its_first_wrong_character(prefix):
    assert AUTOMATON.start.after(prefix[:-1].encode()) is not None
    assert AUTOMATON.start.after(prefix.encode()) is None


def test_a_span_cannot_end_inside_a_character():
    inside = AUTOMATON.start.after('"Zoë'.encode()[:-1])
    assert list(inside.edges) == ["ë".encode()[-1]]


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.sampled_from(sorted(set(Type) - {Type.PAIR})), st.integers(5, 60))
def test_every_walk_ends_in_a_program_of_the_wanted_type(seed, result_type, budget):
    rng = random.Random(seed)
    cursor = MASKS.start(Scope.of(PREPARED, result_type=result_type, allow_null=False), budget)
    written = b""
    while (allowed := cursor.allowed()) and not (cursor.can_end and rng.random() < 0.3):
        token = rng.choice(allowed)
        written, cursor = written + bytes([token]), cursor.advance(token)
    assert cursor.can_end
    assert len(written) <= budget
    assert check(parse(written.decode()), TYPES) is result_type


def test_a_function_of_ones_own_enters_only_that_languages_automaton():
    language = nspdsl.Language()

    @language.function
    def margin(profit: Number, sales: Number) -> Number:
        return profit / sales

    assert accepts(Automaton(Scope.of(PREPARED, language=language)), "margin(N3,Q1)")
    assert not accepts(Automaton(Scope.of(PREPARED, language=language)), "margin(N1,Q1)")
    assert not accepts(Automaton(Scope.of(PREPARED)), "margin(N3,Q1)")


def test_a_type_that_the_input_cannot_give_is_refused():
    with pytest.raises(nspdsl.InputError, match="no program over this input gives a date"):
        Automaton(Scope.of(nspdsl.prepare(passage="5 cats"), result_type="date", allow_null=False))
    with pytest.raises(nspdsl.InputError, match="can't give 'pair'"):
        Scope.of(PREPARED, result_type="pair")


def test_overloaded_calls_nest_without_multiplying_states():
    automaton = Automaton(Scope.of(PREPARED))
    assert accepts(automaton, "max(" * 100 + "N1" + ")" * 100)
    assert len(automaton) < 100 * 200


@pytest.mark.parametrize(("favourite", "limit"), [(b"abs(", MAX_DEPTH), (b"7", MAX_DIGITS)])
def test_a_model_that_repeats_itself_stays_inside_the_limits(favourite, limit):
    vocabulary = Vocabulary({**BYTES.spellings, 256: favourite})
    cursor = TokenMasks(vocabulary).start(Scope.of(PREPARED, result_type="number"), 3 * limit)
    tokens = []
    while allowed := cursor.allowed():
        tokens.append(next((each for each in (256, ord(")"), ord("1")) if each in allowed), allowed[0]))
        cursor = cursor.advance(tokens[-1])
    assert 0.9 * limit < tokens.count(256) <= limit
    assert nspdsl.run(b"".join(vocabulary.spellings[each] for each in tokens).decode(), PREPARED) >= 1
