import random
import re

import lark
import pytest
import xgrammar
from hypothesis import given, settings
from typer.testing import CliRunner

import nspdsl
from nspdsl.cli.commands import app
from nspdsl.decoding import Scope, TokenMasks, Vocabulary, export_grammar
from nspdsl.testing import programs

PREPARED = nspdsl.prepare(passage='In May 1942 "Zoë"\nran 53 \\ 24.')


def gbnf_as_lark(gbnf):
    """The same rules in Lark's notation, so that a real parser reads the export."""
    pieces = re.findall(r'"(?:[^"\\]|\\.)*"|\[(?:[^\]\\]|\\.)*\]|::=|[\w-]+|[|\n]', gbnf)
    rewritten = {"::=": ":", "root": "start"}
    return " ".join(
        f"/{piece}/"
        if piece[0] == "["
        else piece
        if piece[0] == '"'
        else rewritten.get(piece, piece.replace("-", "_"))
        for piece in pieces
    )


def parser_for(prepared, format, **options):
    text = export_grammar(prepared, format=format, **options)
    return lark.Lark(text if format == "lark" else gbnf_as_lark(text))


def parses(parser, source):
    try:
        parser.parse(source)
    except lark.UnexpectedInput:
        return False
    return True


@pytest.fixture(scope="module", params=["lark", "gbnf"])
def format(request):
    return request.param


@pytest.fixture(scope="module")
def parser(format):
    return parser_for(PREPARED, format)


@settings(max_examples=25)
@given(programs(bindings=PREPARED.bindings, texts=PREPARED.sources, max_depth=2))
def test_the_export_takes_well_typed_programs(parser, example):
    assert parses(parser, example.source)


@pytest.mark.parametrize(
    "source",
    [
        "add(N1,N1)",
        'convert(N2,"ells")',
        'count("km")',
        "N4",
        "diff(N2)",
        'count("Zoe")',
        'kv("May",N2)',
        "N2=N3=N2",
    ],
)
def test_the_export_refuses_others(parser, source):
    assert not parses(parser, source)


def test_spans_keep_their_quotes_backslashes_and_line_breaks(parser):
    assert parses(parser, 'count("\\"Zoë\\"\nran","53 \\\\ 24")')


def test_a_unit_to_convert_to_need_not_be_in_the_input(parser):
    assert parses(parser, 'add(N1,convert(N2,"months"))')


def test_without_texts_any_symbol_and_text_will_do(format):
    parser = parser_for(None, format, result_type="number")
    assert parses(parser, 'add(N99,year("a \\"b\\""),-1.5)')
    assert not parses(parser, "N1=N2")
    assert not parses(parser, 'add("a",1)')


def test_the_command():
    result = CliRunner().invoke(
        app, ["grammar", "--format", "gbnf", "--type", "boolean", "--passage", "5 and 6"]
    )
    assert result.stdout.startswith("root ::= ")
    assert '"N2"' in result.stdout
    assert '"N3"' not in result.stdout


@pytest.mark.parametrize(
    ("flags", "cause"), [(["--format", "ebnf"], "lark, gbnf"), (["--type", "int"], "number")]
)
def test_a_wrong_call_lists_the_choices(flags, cause):
    result = CliRunner().invoke(app, ["grammar", *flags])
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.parametrize("result_type", [None, "number", "boolean"])
def test_xgrammar_allows_the_bytes_that_our_automaton_does(result_type):
    spellings = {byte: bytes([byte]) for byte in range(256)}
    tokens = xgrammar.TokenizerInfo([*spellings.values(), b""], stop_token_ids=[256])
    grammar = export_grammar(PREPARED, format="gbnf", result_type=result_type)
    compiled, bits = (
        xgrammar.GrammarCompiler(tokens).compile_grammar(grammar),
        xgrammar.allocate_token_bitmask(1, 257),
    )
    start = TokenMasks(Vocabulary(spellings)).start(Scope.of(PREPARED, result_type=result_type), 1000)
    rng = random.Random(0)
    for _ in range(30):
        matcher, cursor, written = xgrammar.GrammarMatcher(compiled), start, b""
        while len(written) < 60:
            matcher.fill_next_token_bitmask(bits)
            words = bits[0].tolist()
            theirs = {token for token in range(257) if words[token // 32] >> token % 32 & 1}
            # Only we let a blank come first, which some tokenizers need.
            ours = set(cursor.allowed()) - set(b"" if written else b" ")
            assert theirs == ours | ({256} if cursor.can_end else set()), written
            if not ours:
                break
            closing = ours & set(b'),"') if rng.random() < 0.4 else None
            byte = rng.choice(sorted(closing or ours))
            assert matcher.accept_token(byte)
            cursor, written = cursor.advance(byte), written + bytes([byte])
