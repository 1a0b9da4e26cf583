import json
import random
import re
from itertools import accumulate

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
PIECE = re.compile(r'"(?:[^"\\]|\\.)*"|\[(?:[^\]\\]|\\.)*\]|::=|[\w-]+|[|()?\n]')
RUN_OF_OVERLOADS = re.compile(rb"((add|diff|sub|abs|max|min|largest|smallest)\(){2}")
PAGE = nspdsl.prepare(
    passage="At 9:30 on 3 May 2024.\n"
    + "".join(f"Lot {n} sold for ${n}.50 on {n % 28 + 1} June.\n" for n in range(50))
)


def gbnf_as_lark(gbnf):
    """The same rules in Lark's notation, so that a real parser reads the export."""
    pieces = PIECE.findall(gbnf)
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
    parser = lark.Lark(gbnf_as_lark(result.stdout))
    assert parses(parser, "N1<N2")
    assert not parses(parser, "N1<N3")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--format", "ebnf"], "lark, gbnf"), (["--type", "int"], "number"), (["--quotes", "all"], "none")],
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
            ours |= {256} if cursor.can_end else set()
            assert theirs <= ours if RUN_OF_OVERLOADS.search(written) else theirs == ours, written
            if not (ours := theirs - {256}):
                break
            closing = ours & set(b'),"') if rng.random() < 0.4 else None
            byte = rng.choice(sorted(closing or ours))
            assert matcher.accept_token(byte)
            cursor, written = cursor.advance(byte), written + bytes([byte])


def llama_rules(gbnf):
    """The rules as llama.cpp reads them, where each group and each option is a rule of its own."""
    rules = {}

    def read(pieces):
        choices = [[]]
        for piece in pieces:
            if piece == ")":
                break
            if piece == "|":
                choices.append([])
            elif piece in "(?":
                rules[name := object()] = read(pieces) if piece == "(" else [choices[-1].pop(), ()]
                choices[-1].append((name,))
            elif piece[0] == '"':
                choices[-1].append(tuple(re.compile(re.escape(letter)) for letter in json.loads(piece)))
            else:
                choices[-1].append((re.compile(piece) if piece[0] == "[" else piece,))
        return [sum(choice, ()) for choice in choices]

    for name, _, *pieces in map(PIECE.findall, gbnf.splitlines()):
        rules[name] = read(iter(pieces))
    return rules


def most_stacks(gbnf, text):
    """The most parses that are open at once. llama.cpp keeps a stack for each."""
    rules = llama_rules(gbnf)

    def opened(stack):
        if not stack or isinstance(stack[0], re.Pattern):
            return {stack}
        return {each for production in rules[stack[0]] for each in opened(production + stack[1:])}

    stacks, most = opened(("root",)), 0
    for letter in text:
        stacks = {each for stack in stacks if stack and stack[0].match(letter) for each in opened(stack[1:])}
        most = max(most, len(stacks))
    assert () in stacks
    return most


@pytest.mark.parametrize(
    "call",
    ["add({},N3)", "diff({},N3)", "add(N3,{})", "diff(add({},N3),N3)", "max(abs(mul({},2)))", "count({})"],
)
def test_stacks_do_not_grow_with_depth(call):
    gbnf = export_grammar(PAGE, format="gbnf", quotes="any")
    nested = list(accumulate(range(7), lambda inner, _: call.format(inner), initial="N3"))
    assert most_stacks(gbnf, nested[7]) == most_stacks(gbnf, nested[4])


@pytest.mark.parametrize("quotes", ["any", "none"])
def test_without_spans_a_page_takes_under_5_kb(quotes):
    assert len(export_grammar(PAGE, format="gbnf", quotes=quotes).encode()) < 5000


def test_each_symbol_of_a_page_is_there_with_its_type():
    parser = parser_for(PAGE, "gbnf", quotes="none", result_type="number")
    numbers = [f"N{number}" for number in range(200) if parses(parser, f"N{number}")]
    assert numbers == [tag.symbol for tag in PAGE.tags if tag.type == "number"]


@pytest.mark.parametrize(
    ("quotes", "allowed"), [("spans", [True, False]), ("any", [True, True]), ("none", [False, False])]
)
def test_quotes(format, quotes, allowed):
    parser = parser_for(PREPARED, format, quotes=quotes)
    assert [parses(parser, f'count("{text}")') for text in ("May", "June")] == allowed
    assert parses(parser, 'convert(N2,"km")')


def test_overloaded_calls_change_type_only_near_the_end_of_their_run():
    parser = parser_for(PREPARED, "gbnf")
    assert parses(parser, "abs(abs(diff(max(N1,N1),add(add(add(N1,1),1),1))))")
    assert parses(parser, "add(mul(add(add(N2,1),1),2),N1)")
    assert not parses(parser, "diff(add(add(N1,1),1),N1)")
