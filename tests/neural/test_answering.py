import json
import shutil
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file, save_file
from typer.testing import CliRunner

import nspdsl
from nspdsl.cli.commands import app
from nspdsl.errors import InputError, LimitError
from nspdsl.neural import QuestionAnswerer, train_qa
from nspdsl.questions.response import AnswerExpert

NAMES = "Ann", "Bob", "Eve", "Max", "Ida", "Tom"


def questions(name, helper, had, lost):
    passage = f"{name} had {had} pens. {name} lost {lost} of them, said {helper}. Cats and dogs looked on."
    answers = {
        "How many pens are left?": had - lost,
        "How many pens were there at first?": had,
        "Who said so?": helper,
        "Which animals looked on?": ["Cats", "dogs"],
        "How many owners are there?": 1,
        "Is it raining or sunny?": "sunny",
    }
    return [
        {"id": f"{name}-{index}", "passage": passage, "question": question, "answer": answer}
        for index, (question, answer) in enumerate(answers.items())
    ]


ROWS = [
    row
    for index, name in enumerate(NAMES)
    for row in questions(name, NAMES[index - 1], 40 + 7 * index, 12 + index)
]


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def invoke(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


@pytest.fixture(scope="module")
def config(tiny_config):
    part = {"batch_size": 10, "learning_rate": 0.02, "epochs": 1}
    return {
        "mixed_precision": "no",
        "candidates": 1,
        "decoder": {"base_model": tiny_config["decoder"]["base_model"], "max_program_tokens": 16, **part},
        "predictors": {"base_model": tiny_config["classifier"]["base_model"], **part},
    }


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return write(tmp_path_factory.mktemp("questions") / "questions.jsonl", ROWS)


@pytest.fixture(scope="module")
def trained(config, file, tmp_path_factory):
    """A user's way: annotate, then train."""
    folder = tmp_path_factory.mktemp("answerer")
    (folder / "annotated.jsonl").write_text(invoke("annotate", file, "--processes", 1).stdout)
    longer = {part: config[part] | {"epochs": 25} for part in ("decoder", "predictors")}
    (folder / "config.json").write_text(json.dumps(config | longer | {"gate": {"held_out": 0.3}}))
    result = invoke(
        "train",
        "qa",
        folder / "annotated.jsonl",
        "--out",
        folder / "model",
        "--config",
        folder / "config.json",
    )
    assert result.exit_code == 0, result.output
    assert "24 for the experts, 12 for the gate" in result.stderr
    return folder / "model"


@pytest.fixture(scope="module")
def answerer(trained):
    return QuestionAnswerer.from_pretrained(trained)


def test_the_baseline_adds_numbers_by_their_signs(config, file, tmp_path):
    predictors = config["predictors"] | {"signs": True, "epochs": 25}
    changes = {"decoder": config["decoder"] | {"epochs": 0}, "predictors": predictors}
    train_qa([file], tmp_path / "model", config=config | changes)
    found = QuestionAnswerer.from_pretrained(tmp_path / "model").predict(
        ROWS[0]["passage"], ROWS[0]["question"]
    )
    assert (found.candidates[-1].answer, found.candidates[-1].program) == (("28",), "diff(N1,N2)")


def test_each_expert_answers_its_own_kind_of_question(answerer):
    rows = ROWS[:6]
    left, _, who, animals, owners, weather = answerer.predict_batch(
        (r["passage"], r["question"]) for r in rows
    )
    assert (left.answer, left.program, left.bindings) == (("28",), "diff(N1,N2)", {"N1": 40, "N2": 12})
    expected = ("Tom",), ("sunny",), ("Cats", "dogs"), ("1",)
    for index, response in enumerate([who, weather, animals, owners]):
        assert response.answer == response.candidates[index].answer == expected[index]
    assert [each.expert for each in left.candidates] == list(AnswerExpert)


def test_questions_that_share_a_passage_get_the_answers_that_they_get_alone(answerer):
    pairs = [(row["passage"], row["question"]) for row in ROWS[3:9]]
    for together, pair in zip(answerer.predict_batch(pairs), pairs, strict=True):
        alone = answerer.predict(*pair)
        assert [each.answer for each in together.candidates] == [each.answer for each in alone.candidates]
        assert [each.confidence for each in together.candidates] == pytest.approx(
            [each.confidence for each in alone.candidates], abs=1e-3
        )


def test_a_long_passage_is_read_in_part_and_offsets_and_symbols_are_the_whole_texts(answerer):
    filler = " ".join(f"Gate {number} was painted green in the spring." for number in range(300))
    passage = f"{filler}\n\n{ROWS[0]['passage']} {filler}"
    response = answerer.predict(passage, "How many pens were lost, and who said so?")
    whole = nspdsl.prepare(passage=passage, question="?")
    for candidate in response.candidates:
        read = " ".join(passage[start:end] for start, end in candidate.evidence)
        assert "had 40 pens" in read and len(read) < len(passage) / 4
        assert candidate.bindings.items() <= whole.bindings.items()
    for candidate in response.candidates[0], response.candidates[2]:
        assert candidate.answer == tuple(passage[start:end] for _, start, end in candidate.offsets)


@pytest.mark.parametrize("passage", ["No figures here.", "?!", "漢字 </s> @N1 \ud83d 5", "7 " * 2000])
def test_any_passage_gets_a_guess_and_never_null(answerer, passage):
    response = answerer.predict(passage, "How many?")
    assert response.guess.answer and response.guess.program != "NULL"
    assert bool(response.answer) == (response.score >= 0.5) == (response.reason is None)


def test_empty_texts_and_a_long_question_are_refused(answerer):
    with pytest.raises(InputError, match="the passage is empty"):
        answerer.predict(" ", "How many?")
    with pytest.raises(LimitError, match="200 tokens"):
        answerer.predict("Ann had 3.", "How many " * 150)


def test_ask_shows_the_expert_the_program_and_the_numbers(trained):
    result = invoke(
        "ask", "--model", trained, "--passage", ROWS[0]["passage"], "--question", ROWS[0]["question"]
    )
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert (lines[0], *lines[2:]) == ("28", "program diff(N1,N2)", "bindings N1 = 40, N2 = 12")
    assert lines[1].startswith("expert program (score ")


def test_ask_keeps_rows_in_order_and_goes_on_after_a_bad_one(trained, tmp_path):
    rows = [ROWS[0], {"id": "bad", "passage": "", "question": "Who?"}, ROWS[2]]
    result = invoke("ask", "--model", trained, "--file", write(tmp_path / "rows.jsonl", rows))
    first, bad, last = map(json.loads, result.stdout.splitlines())
    assert (first["id"], first["answer"], first["value"], len(first["candidates"])) == (
        "Ann-0",
        ["28"],
        28,
        5,
    )
    assert (bad["answer"], bad["error"], last["answer"]) == (None, "the passage is empty", ["Tom"])


def test_eval_gives_the_breakdowns_and_counts_a_validated_answer(trained, tmp_path):
    rows = [
        ROWS[0],
        ROWS[2] | {"answer": "Nobody", "validated_answers": [{"spans": ["Tom"]}]},
        ROWS[3] | {"answer": "Owls"},
    ]
    scores = json.loads(
        invoke("eval", "qa", write(tmp_path / "rows.jsonl", rows), "--model", trained, "--json").stdout
    )
    assert (scores["count"], scores["em"], scores["f1"], scores["invalid_programs"]) == (3, 66.67, 66.67, 0)
    assert scores["by_answer_type"]["span"] == {"count": 2, "em": 50, "f1": 50}
    assert scores["by_program_type"]["add/diff"] == {"count": 1, "em": 100, "f1": 100}
    assert (scores["programs_only"]["f1"], scores["predictors_only"]["f1"]) == (33.33, 33.33)
    assert scores["perfect_gate"]["f1"] == 66.67 and list(scores["experts"]) == list(AnswerExpert)
    assert "perfect gate" in invoke("eval", "qa", tmp_path / "rows.jsonl", "--model", trained).stdout


def test_a_test_file_without_answers_gets_the_official_predictions(trained, tmp_path):
    pairs = [{"query_id": row["id"], "question": row["question"]} for row in (ROWS[0], ROWS[3])]
    (tmp_path / "test.json").write_text(
        json.dumps({"p": {"passage": ROWS[0]["passage"], "qa_pairs": pairs}}, indent=1)
    )
    assert invoke("eval", "qa", tmp_path / "test.json", "--model", trained).exit_code == 2
    result = invoke(
        "eval", "qa", tmp_path / "test.json", "--model", trained, "--predictions", tmp_path / "out.json"
    )
    assert result.exit_code == 0
    assert json.loads((tmp_path / "out.json").read_text()) == {"Ann-0": "28", "Ann-3": ["Cats", "dogs"]}


def test_the_folder_records_the_held_out_score_of_each_of_the_gates_inputs(trained):
    development = json.loads((trained / "config.json").read_text())["development"]
    assert development["f1_by_gate_inputs"].keys() == {"text", "answers", "types"}
    assert development["f1"] > 60


def test_the_experts_never_train_on_the_gates_passages(config, file, tmp_path):
    with pytest.raises(InputError, match="must not see"):
        train_qa([file], tmp_path, config=config, dev=file)


def test_going_on_from_a_model_keeps_its_gate_and_takes_annotates_refused_rows(trained, tmp_path):
    long = ROWS[0] | {"passage": ROWS[0]["passage"] + " So it went." * 2000, "programs": ["diff(N1,N2)"]}
    rows = [long, {"id": "x", "error": "the answer is empty", "line": 2}]
    config = {"mixed_precision": "no", "decoder": {"epochs": 1}, "predictors": {"epochs": 1}}
    train_qa([write(tmp_path / "rows.jsonl", rows)], tmp_path / "next", model=trained, config=config)
    assert (tmp_path / "next" / "gate.safetensors").read_bytes() == (
        trained / "gate.safetensors"
    ).read_bytes()


def test_a_bad_held_out_row_is_refused_before_training(config, file, tmp_path):
    dev = write(
        tmp_path / "dev.jsonl", [{"passage": "Al had 3.", "question": "How many " * 150, "answer": 3}]
    )
    with pytest.raises(InputError, match=r"row 1, .*200 tokens"):
        train_qa([file], tmp_path / "model", config=config, dev=dev)
    assert not (tmp_path / "model").exists()


def test_predictors_saved_without_hints_load_as_if_those_were_zero(trained, tmp_path):
    shutil.copytree(trained, tmp_path, dirs_exist_ok=True)
    weights = load_file(trained / "predictors.safetensors")
    without = {name: weight for name, weight in weights.items() if not name.startswith("hints.")}
    save_file(without, tmp_path / "predictors.safetensors")
    predictors = QuestionAnswerer.from_pretrained(tmp_path).predictors
    assert weights["hints.weight"].any() and not predictors.hints.weight.any()
    assert torch.equal(predictors.digits.weight, weights["digits.weight"].float())


def test_prediction_in_bf16_gives_the_same_answers(trained):
    inputs = [nspdsl.prepare(passage=row["passage"], question=row["question"]) for row in ROWS[:3]]
    outputs = QuestionAnswerer.from_pretrained(trained, precision="bf16").run_experts(inputs)
    assert (outputs[0].candidates[4].answer, outputs[2].candidates[0].answer) == (("28",), ("Tom",))


def test_all_weights_can_be_trained_with_adamw_as_in_the_paper(config, file, tmp_path):
    paper = {
        part: config[part] | {"all_weights": True, "optimizer": "adamw"} for part in ("decoder", "predictors")
    }
    train_qa([file], tmp_path, config=config | paper | {"gate": {"inputs": "text"}})
    names = load_file(tmp_path / "decoder.safetensors")
    assert any("fc1.weight" in name for name in names) and not any("lora" in name for name in names)
    assert QuestionAnswerer.from_pretrained(tmp_path).predict(ROWS[0]["passage"], "Who?").guess.answer


def test_two_processes_train_the_same_weights_as_one(config, file, tmp_path, train_on_two_processes):
    settings = config | {"gate": {"steps": 0}}
    train_qa([file], tmp_path / "one", config=settings, device="cpu")
    train_on_two_processes("qa", file, settings, tmp_path / "two")
    for part in "decoder", "predictors":
        one, two = (load_file(tmp_path / run / f"{part}.safetensors") for run in ("one", "two"))
        apart = torch.cat([(one[name] - two[name]).flatten().float() for name in one])
        moved = torch.cat([weight.flatten().float() for name, weight in one.items() if "lora_B" in name])
        assert apart.abs().mean() < 0.05 * moved.abs().mean()


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_workers_change_no_weight(config, file, tmp_path):
    for workers in 0, 2:
        settings = config | {"gate": {"steps": 0}, "workers": workers}
        train_qa([file], tmp_path / str(workers), config=settings, device="cpu")
    assert len({(tmp_path / run / "decoder.safetensors").read_bytes() for run in "02"}) == 1


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("precision", ["bf16", "fp16"])
def test_a_model_trained_on_a_gpu_answers_alike_there_and_on_the_cpu(config, file, tmp_path, precision):
    longer = {part: config[part] | {"epochs": 25} for part in ("decoder", "predictors")}
    (tmp_path / "config.json").write_text(
        json.dumps(config | longer | {"mixed_precision": precision, "workers": 2})
    )
    # Accelerate fixes its device and precision once for each process.
    command = ["train", "qa", file, "--out", "model", "--config", "config.json", "--device", "cuda"]
    subprocess.run([sys.executable, "-m", "nspdsl", *command], cwd=tmp_path, check=True)
    for device in "cuda", "cpu":
        answerer = QuestionAnswerer.from_pretrained(tmp_path / "model", device=device)
        assert answerer.predict(ROWS[0]["passage"], ROWS[0]["question"]).answer == ("28",)


def test_ask_and_eval_write_pages_and_tables(trained, tmp_path):
    rows = [{"text": row.pop("passage"), **row} for row in map(dict, ROWS[:2])]
    file, page = write(tmp_path / "rows.jsonl", [rows[0], rows[1] | {"answer": 999}]), tmp_path / "page.html"
    flags = "--model", trained, "--column", "passage=text", "--html", page
    assert invoke("ask", "--file", file, "--out", tmp_path / "out.csv", *flags).stdout == ""
    assert (tmp_path / "out.csv").read_text().splitlines()[1].startswith("Ann-0,28,28,,program,")
    assert page.read_text().count("<article>") == 2 and "<code>diff</code> → <b>28</b>" in page.read_text()
    assert invoke("eval", "qa", file, *flags).exit_code == 0
    assert page.read_text().count("<details") == 1 and "expected 999" in page.read_text()
