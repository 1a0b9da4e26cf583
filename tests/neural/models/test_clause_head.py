import json

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoConfig, AutoModel, AutoTokenizer

from nspdsl.neural import Believer, train_rules
from nspdsl.neural.models.clause_head import ClauseHead
from nspdsl.neural.models.rule_classifier import RuleClassifier
from nspdsl.settings import RuleClassifierSettings

CONTEXT = "Ann is red. Bob is old. Red things are big."
CLAIMS = ["Bob is big.", "Ann is not big."]


@pytest.fixture(scope="module")
def base(tiny_config, tmp_path_factory):
    """With three layers, since the top one is never asked."""
    source, folder = tiny_config["classifier"]["base_model"], tmp_path_factory.mktemp("base")
    torch.manual_seed(0)
    AutoModel.from_config(AutoConfig.from_pretrained(source, num_hidden_layers=3)).save_pretrained(folder)
    AutoTokenizer.from_pretrained(source).save_pretrained(folder)
    return str(folder)


def trainable(module):
    return [each for each in module.parameters() if each.requires_grad]


def train(base, folder, clause_weight, model=None, mixed_precision="no", **changes):
    file = folder.with_suffix(".json")
    file.write_text(json.dumps([{"context": CONTEXT, "claim": claim} for claim in CLAIMS]))
    part = {"base_model": base, "epochs": 2, "clause_weight": clause_weight} | changes
    config = {"mixed_precision": mixed_precision, "rounds": 1, "curriculum": 0, "classifier": part}
    train_rules([file], folder, config=config, model=model, device="cpu")
    return load_file(folder / "classifier.safetensors")


@pytest.mark.parametrize("shared_context", [True, False])
def test_each_label_sits_on_the_first_token_of_its_clause(base, shared_context):
    classifier = RuleClassifier(RuleClassifierSettings(base, shared_context=shared_context, clause_weight=1))
    row = classifier.rows(CONTEXT, CLAIMS[::-1], [False, False])[0]
    tokenizer, ids = classifier.tokenizer, row.tokens[:, 0].tolist()
    ann, bob = (tokenizer.encode(name, add_special_tokens=False)[-1] for name in (" Ann", " Bob"))
    words = [("red", ann), ("old", bob), ("Red", ann), ("big", ann), ("big", ann), ("big", None)]
    assert ann != bob
    assert [
        (tokenizer.decode(ids[place:]).strip()[:3], name, label)
        for place, name, label in row.clauses.tolist()
    ] == [
        (word, name, name == subject)
        for word, subject in words[: 6 if shared_context else 5]
        for name in (ann, bob)
    ]
    assert row.clauses[:, 0].tolist() == sorted(row.clauses[:, 0].tolist())


def test_the_loss_adds_each_rows_own_labels_at_their_weight(base):
    classifier = RuleClassifier(RuleClassifierSettings(base, clause_weight=0.5))
    rows = [
        *classifier.rows("Perhaps, who knows!", ["Ann."], [True]),
        *classifier.rows(CONTEXT, CLAIMS, [0, 0]),
    ]
    with_clauses, without = classifier.train()(rows), classifier.eval()(rows)
    # The head starts at zero, so each of the twelve labels costs log 2.
    assert (with_clauses - without).tolist() == pytest.approx([0, 0.5 * 12 * 0.6931], abs=1e-3)
    assert classifier.train()(rows[:1]).item() == pytest.approx(without[0].item(), abs=1e-5)


def test_the_clauses_are_learned_by_the_layers_under_the_top_one(base):
    torch.manual_seed(0)
    classifier = RuleClassifier(RuleClassifierSettings(base, clause_weight=1))
    rows = classifier.rows(CONTEXT, CLAIMS, [False, False])
    optimizer = torch.optim.Adam(trainable(classifier), 0.005)
    for _ in range(120):
        optimizer.zero_grad()
        loss = (classifier.train()(rows) - classifier.eval()(rows)).sum()
        loss.backward()
        optimizer.step()
    assert loss < 1
    layers = classifier.model.encoder.layer
    taught = [any(each.grad.abs().max() > 1e-4 for each in trainable(layer)) for layer in layers]
    assert taught == [True, True, False]


@pytest.mark.parametrize("precision", ["no", "bf16"])
def test_a_model_trains_on_with_or_without_the_head_and_predicts_without_it(base, tmp_path, precision):
    assert "clause_head.weight" not in train(base, tmp_path / "plain", 0)
    taught = train(base, tmp_path / "taught", 1, tmp_path / "plain", precision)
    assert taught["clause_head.weight"].any()
    kept = train(base, tmp_path / "kept", 1, tmp_path / "taught", epochs=0)
    assert kept["clause_head.weight"].equal(taught["clause_head.weight"])
    assert "clause_head.weight" not in train(base, tmp_path / "dropped", 0, tmp_path / "taught", epochs=0)
    pairs = [(CONTEXT, claim) for claim in CLAIMS]
    assert Believer(tmp_path / "taught")(pairs) == Believer(tmp_path / "dropped")(pairs)


def test_of_twelve_layers_the_sixth_to_the_eleventh_are_asked():
    head, layers = ClauseHead(8), [torch.randn(1, 1, 8, requires_grad=True) for _ in range(13)]
    head.weight.detach().normal_()
    head(layers, torch.nn.Embedding(1, 8), [torch.tensor([[0, 0, 1]])]).sum().backward()
    assert [number for number, layer in enumerate(layers) if layer.grad is not None] == [6, 7, 8, 9, 10, 11]
