from fractions import Fraction

import pytest

import nspdsl
from nspdsl.language import (
    Call,
    Literal,
    NullWord,
    ProgramError,
    Symbol,
    lark_parser,
    parse,
    point_at,
    unparse,
    walk,
)


def test_tree() -> None:
    assert parse('f(N1, -2.50, "a \\"b\\" \\\\")') == Call(
        "f", (Symbol("N1"), Literal(Fraction(-5, 2)), Literal('a "b" \\'))
    )
    assert parse(" NULL ") == NullWord()
    assert parse("f(g(1),2)") != parse("f(g(1,2))")
    assert len({parse("f(1)"), parse(" f( 1.0 ) ")}) == 1


def test_offsets_slice_back_to_each_node() -> None:
    source = " add( N1 ,2 ) = (3) & (N2 | N3)"
    slices = [source[node.start : node.end] for node in walk(parse(source))]
    assert slices == [source[1:], "add( N1 ,2 ) = (3)", "add( N1 ,2 )", "N1", "2", "3", "N2 | N3", "N2", "N3"]


def test_a_chain_is_one_call() -> None:
    assert parse("N1 & (N2 & N3) & N4") == Call("&", tuple(Symbol(f"N{index}") for index in (1, 2, 3, 4)))


@pytest.mark.parametrize(
    ("source", "canonical"),
    [
        (" add( N1 ,\n 02.50 ) ", "add(N1,2.5)"),
        ("((N1))", "N1"),
        ("-0.0", "0"),
        ("N1 | (N2 & N3)", "N1|N2&N3"),
        ("(N1 | N2) & N3", "(N1|N2)&N3"),
        ("(1 = 2) = (N1 & N2)", "(1=2)=(N1&N2)"),
        ("(1 < -2) & countif((N1 | N2))", "1<-2&countif(N1|N2)"),
        ('count( "a , b" )', 'count("a , b")'),
    ],
)
def test_canonical_form(source: str, canonical: str) -> None:
    assert unparse(parse(source)) == str(nspdsl.compile(source)) == canonical
    lark_parser().parse(canonical)


@pytest.mark.parametrize(
    ("source", "position", "words"),
    [
        ("  ", 0, "empty"),
        ("add( )", 5, "add() needs at least one argument"),
        ("()", 1, "expected a symbol, a number"),
        ("add(1,", 6, "but the program ends"),
        ("add(1 2)", 6, 'expected "," or ")", but found "2"'),
        ("(1,2)", 2, 'expected ")"'),
        ("1)", 1, "closes nothing"),
        ("ADD(1)", 0, "lower case, as in add"),
        ("Max(1)", 0, "lower case, as in max"),
        ("add(X1)", 4, "unknown name X1"),
        ("N01", 0, "unknown name N01"),
        ("add(n1)", 4, "write N1"),
        ("null", 0, "write NULL"),
        ("count(apples)", 6, "double quotes"),
        ("count('a')", 6, "double quotes"),
        ("count(“a”)", 6, "straight double quotes"),
        ('count("a', 6, "no closing quote"),
        ('count("a\\n")', 8, "backslash"),
        ("add(NULL)", 4, "whole program"),
        ("NULL=1", 4, "whole program"),
        ("N1==N2", 2, "write ="),
        ("N1 && N2", 3, "write &"),
        ("N1 and N2", 3, "write &"),
        ("N1+N2", 2, "write add(a,b)"),
        ("N1-1", 2, "write diff(a,b)"),
        ("1<2<3", 3, "don't chain"),
        ("add(.5)", 4, "digit on each side"),
    ],
)
def test_syntax_errors_point_at_the_culprit_in_plain_words(source: str, position: int, words: str) -> None:
    with pytest.raises(ProgramError) as caught:
        parse(source)
    assert words in caught.value.reason
    assert caught.value.position == position


def test_caret() -> None:
    assert point_at("add(\n1,?)", 7) == "add( 1,?)\n       ^"
    assert point_at('"日本"?', 4) == '"日本"?\n      ^'
    line, caret = point_at("a" * 500 + "?" + "b" * 500, 500).splitlines()
    assert len(line) < 80
    assert line[caret.index("^")] == "?"
