import json

import pytest
from typer.testing import CliRunner

import nspdsl
from nspdsl.cli.commands import app
from nspdsl.data.qa import QaExample
from nspdsl.questions.answers import Answer
from nspdsl.search import annotate

GAME = (
    "Okafor opened the first quarter with a 41-yard field goal, and Lind answered with a 2-yard TD run. "
    "In the second quarter Okafor kicked a 23-yard field goal, so his side trailed 7-6 at halftime. "
    "In the third quarter Baptiste missed a 50-yard field goal. "
    "Okafor then won it 9-7 with a 35-yard field goal."
)
TOWN = (
    "The town had 5,200 people, 2,050 households and 1,400 families. Of its people, 31.5% were Welsh, "
    "12.0% were Dutch and 6.2% were Basque."
)
SIEGE = (
    "The siege began on 7 May 1487. The truce was signed on 18 August 1487, "
    "and the fort was rebuilt in 1502. The duke took Arles, Brest and Caen."
)


def found(passage, question, answer, programs=(), **options):
    return annotate(QaExample(passage, question, Answer.read(answer), programs), **options)


def with_texts(program, annotation):
    for tag in reversed(annotation.tags):
        program = program.replace(tag.symbol, f"[{tag.text}]")
    return program


@pytest.mark.parametrize(
    ("passage", "question", "answer", "best"),
    [
        (TOWN, "How many more households than families were there?", 650, "diff([2,050],[1,400])"),
        (TOWN, "How many percent were not Dutch?", 88, "diff(100,[12.0%])"),
        (TOWN, "How many percent were either Welsh or Basque?", 37.7, "add([31.5%],[6.2%])"),
        (TOWN, "How many people were there per household?", "2.54", "div([5,200],[2,050])"),
        (
            TOWN,
            "Which group is smaller: Welsh or Dutch?",
            "Dutch",
            'argmin(kv("Welsh",[31.5%]),kv("Dutch",[12.0%]))',
        ),
        (GAME, "How many field goals were made?", 3, "count([41-yard],[23-yard],[35-yard])"),
        (GAME, "How many field goals were kicked in the first half?", 2, "count([41-yard],[23-yard])"),
        (GAME, "How many yards was the longest field goal?", 41, "max([41-yard],[23-yard],[35-yard])"),
        (
            GAME,
            "How many total yards of field goals did Okafor kick?",
            99,
            "add([41-yard],[23-yard],[35-yard])",
        ),
        (GAME, "How many yards was Okafor's average field goal?", 33, "avg([41-yard],[23-yard],[35-yard])"),
        (
            GAME,
            "How many field goals were over 30 yards?",
            2,
            "countif([41-yard]>[30],[23-yard]>[30],[35-yard]>[30])",
        ),
        (GAME, "How many points did they win by?", 2, "diff([9],[7])"),
        (GAME, "How many points were scored in the second half?", 3, "diff(add([9],[7]),add([7],[6]))"),
        (
            SIEGE,
            "How many days after the siege began was the truce?",
            103,
            "day(diff([18 August 1487],[7 May 1487]))",
        ),
        (
            SIEGE,
            "How many years after the truce was the fort rebuilt?",
            15,
            "diff([1502],year([18 August 1487]))",
        ),
        (SIEGE, "How many towns did the duke take?", 3, 'count("Arles","Brest","Caen")'),
        ("Ann ran 5 km and Bob 3 km.", "How much farther did Ann run?", "2 km", "diff([5],[3])"),
        ("The hall has 1200 seats in 40 rows.", "How many seats per row?", 30, "div([1200],[40])"),
        ("1 of 4 cakes was eaten.", "What percent of the cakes was eaten?", "25%", "percent([1],[4])"),
        (SIEGE, "When did the siege begin?", "May 7, 1487", "[7 May 1487]"),
        ("Ida bought 4 bags of 6 figs and ate 5.", "How many figs are left?", 19, "diff(mul([4],[6]),[5])"),
    ],
)
def test_the_best_program_is_the_real_reasoning(passage, question, answer, best):
    annotation = found(passage, question, answer)
    assert with_texts(annotation.programs[0], annotation) == best


def test_a_choice_must_pick_the_option_most_like_the_answer():
    passage = "The Treaty of Ghent came in 1814. The Treaty of Rome came in 1957."
    question = "Which came first, the Treaty of Ghent or the Treaty of Rome?"
    assert found(passage, question, "Treaty of Ghent").source == "search"
    assert found(passage, question, "Treaty of Rome").programs == ("NULL",)


@pytest.mark.parametrize(
    ("passage", "question", "answer", "best"),
    [
        (
            "Ann earned $1.2 million and Bob $1.3 million.",
            "How many million in all?",
            2.5,
            "div(add(N1,N2),1000000)",
        ),
        (
            "Ann sold 4,520 cars and Bob 4,700.",
            "How many in all, to the nearest thousand?",
            9000,
            "add(N1,N2)",
        ),
        (
            "“Dune” sold 1,200 copies and “Emma” sold 950.",
            "Which sold fewer, “Dune” or “Emma”?",
            "Emma",
            'argmin(kv("Dune",N1),kv("Emma",N2))',
        ),
    ],
)
def test_the_search_heeds_the_questions_scale_rounding_and_quotes(passage, question, answer, best):
    assert found(passage, question, answer).programs[0] == best


def test_words_need_no_program_and_a_number_out_of_reach_gets_none():
    assert found(GAME, "Who ran for a touchdown?", "Lind").programs == ("NULL",)
    assert found(TOWN, "How many dogs were there?", 777).programs == ()
    assert found("No figures here.", "How many?", "1e400").programs == ()


def test_supplied_programs_come_before_the_search_if_they_give_the_answer():
    question = "How many more households than families were there?"
    kept = found(TOWN, question, 650, ("add(N2, N3)", "abs(diff(N3, N2))", "N99"))
    assert (kept.programs, kept.source) == (("abs(diff(N3,N2))",), "supplied")
    assert kept.mismatches[0] == "add(N2, N3) gives 3450, not 650"
    assert kept.mismatches[1].startswith("N99 is NULL")
    assert found(TOWN, "More people than families?", "Yes", ("N1>N3", "N1 > N3")).programs == ("N1>N3",)
    assert found(TOWN, question, 650, ("N1",)).programs[0] == "diff(N2,N3)"


def test_the_search_stops_when_its_time_is_up():
    question = "How many field goals were made?"
    assert len(found(GAME, question, 3, seconds=0).programs) <= 1 < len(found(GAME, question, 3).programs)


@pytest.mark.parametrize("indent", [None, 2])
def test_the_command_reads_drops_layout_and_its_own_output(tmp_path, indent):
    pairs = [
        {"question": "How many percent were not Dutch?", "answer": {"number": "88"}, "query_id": "a"},
        {"question": "Who?", "answer": {"number": "", "spans": []}, "query_id": "b"},
        {"question": "Why? " * 300, "answer": {"number": "1"}, "query_id": "c"},
    ]
    path = tmp_path / "drop.json"
    path.write_text(json.dumps({"town_1": {"passage": TOWN, "qa_pairs": pairs}}, indent=indent))
    result = CliRunner().invoke(app, ["annotate", str(path), "--most", "1"])
    good, blank, long = map(json.loads, result.stdout.splitlines())
    prepared = nspdsl.prepare(passage=good["passage"], question=good["question"], tags=good["tags"])
    assert (good["id"], [nspdsl.run(program, prepared) for program in good["programs"]]) == ("a", [88])
    assert (blank["id"], blank["error"]) == ("b", "the answer is empty")
    assert "limit of 1,000" in long["error"]
    assert result.stderr == "number: 1 in all, search 1 (100.0%)\n"
    again = CliRunner().invoke(app, ["annotate", "-"], input=json.dumps(good))
    assert (json.loads(again.stdout), "supplied 1" in again.stderr) == (good, True)


def test_a_tables_cell_holds_one_answer_or_a_list():
    rows = 'passage,question,answer\n9 and 4,Gap?,5\nA and B,Who?,"[""A"", ""B""]"\nSee [x].,What?,[x]\n'
    result = CliRunner().invoke(app, ["annotate", "-"], input=rows)
    assert [line.split(":")[0] for line in result.stderr.splitlines()] == ["number", "span", "spans"]
