import json

import pytest
import torch

import nspdsl
from nspdsl.features.v2.descriptions import descriptions
from nspdsl.neural import QuestionAnswerer, Verifier, train_nli, train_qa
from nspdsl.neural.models.embedder import Embedder
from nspdsl.neural.models.similarity import phrases_of, similarities
from nspdsl.neural.runtime.stacking import stacked

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
BILL = """| Item | May | June |
|---|---|---|
| Parking | 35 | 30 |
| Laundry | 41 | 20 |

Bags: 20 kg in economy."""


@pytest.fixture(scope="module")
def embedder():
    return Embedder(EMBEDDER, "")


def found(embedder, passage, question):
    prepared = nspdsl.prepare(passage=passage, question=question)
    numbers = {"": 0}
    phrases = stacked([phrases_of(prepared, numbers)])
    return similarities(phrases, embedder.embed(list(numbers)))


def test_a_figure_is_described_by_its_headers_or_the_words_around_it():
    described = descriptions(nspdsl.prepare(passage=BILL, question="?").documents[0])
    assert described[3][:2] == ("Laundry", "June")
    assert described[4] == ("Bags", "kg in economy", "Bags: 20 kg in economy.")


def test_a_question_in_other_words_is_nearest_to_its_row(embedder):
    by_row = found(embedder, BILL, "What did getting my washing done cost?").by_tag[0, :, 0]
    assert by_row.argmax() == 2


def test_a_text_without_figures_or_words_has_empty_features(embedder):
    assert found(embedder, "Nothing here.", "?").matches.shape[:3] == (1, 0, 0)


def test_an_embedding_does_not_depend_on_its_batch(embedder):
    together = embedder.embed(["net debt", "a far longer phrase about the company's borrowings"])[0]
    embedder.forget()
    assert torch.allclose(embedder.embed(["net debt"])[0], together, atol=1e-5)


def test_a_folder_pins_its_embedder_and_hands_it_on_with_its_rank(tiny_config, rows_file, tmp_path):
    rows = tmp_path / "rows.jsonl"
    rows.write_text(json.dumps({"passage": BILL, "question": "Washing in May?", "answer": 41}))
    decoder = tiny_config["decoder"] | {"epochs": 20, "max_program_tokens": 16}
    predictors = {"base_model": tiny_config["classifier"]["base_model"], "epochs": 0}
    config = {"mixed_precision": "no", "decoder": decoder | {"embedder": EMBEDDER}, "predictors": predictors}
    train_qa([rows], tmp_path / "qa", config=config | {"gate": {"held_out": 0}})
    answerer = QuestionAnswerer.from_pretrained(tmp_path / "qa")
    assert answerer.predict(BILL, "Washing in May?").candidates[-1].program == "N3"
    revision = answerer.settings.decoder.embedder_revision
    assert len(revision) == 40
    handed_on = tiny_config | {
        "answerer": str(tmp_path / "qa"),
        "decoder": decoder | {"epochs": 0, "rank": 2},
    }
    train_nli([rows_file], tmp_path / "nli", config=handed_on)
    settings = Verifier.from_pretrained(tmp_path / "nli").settings.decoder
    assert (settings.embedder_revision, settings.rank) == (revision, 16)
    train_qa([rows], tmp_path / "more", model=tmp_path / "qa", config={"decoder": {"epochs": 1, "rank": 2}})
    assert QuestionAnswerer.from_pretrained(tmp_path / "more").settings.decoder.rank == 16
