"""Which base models are refused, over tiny models of the real architectures."""

import json
import shutil
from pathlib import Path

import pytest
import torch
import transformers

import nspdsl
from nspdsl import InputError
from nspdsl.neural import Believer, train_rules
from nspdsl.neural.models.classifier import Classifier
from nspdsl.neural.models.decoder import ProgramDecoder
from nspdsl.neural.models.predictors import Predictors
from nspdsl.neural.models.rule_classifier import RuleClassifier
from nspdsl.settings import ClassifierSettings, DecoderSettings, PredictorSettings, RuleClassifierSettings

FORMAT_1 = Path(__file__).parents[2] / "cases" / "format-1"
TOKENS = {"vocab_size": 300, "pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2}
STACK = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
SEQ2SEQ = {f"{stack}_{name}": size for stack in ("encoder", "decoder") for name, size in STACK.items()}
SEQ2SEQ |= {"d_model": 16, "decoder_start_token_id": 2, "decoder_vocab_size": 300}
ENCODER = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}


@pytest.fixture
def base(tmp_path):
    def save(family, auto_class, tokenizer=FORMAT_1 / "bart", **options):
        torch.manual_seed(0)
        config = transformers.AutoConfig.for_model(family, **TOKENS | options)
        auto_class.from_config(config).save_pretrained(tmp_path / family)
        transformers.AutoTokenizer.from_pretrained(tokenizer).save_pretrained(tmp_path / family)
        return str(tmp_path / family)

    return save


def decoder_over(base, family, for_training=True, **options):
    settings = DecoderSettings(base(family, transformers.AutoModelForSeq2SeqLM, **SEQ2SEQ | options))
    return ProgramDecoder(settings, nspdsl.Language().signatures, True, for_training=for_training)


def classifier_over(base, family, shared_context=True, **options):
    folder = base(family, transformers.AutoModel, **ENCODER | options)
    return RuleClassifier(RuleClassifierSettings(folder, shared_context=shared_context))


@pytest.mark.parametrize(
    ("family", "scaled"),
    [("bart", False), ("bart", True), ("mbart", True), ("pegasus", False), ("marian", False)],
)
def test_a_decoder_that_agrees_is_accepted(base, family, scaled):
    decoder = decoder_over(base, family, scale_embedding=scaled)
    example = decoder.example(nspdsl.prepare(passage="9 less 5", question="What?"), ["diff(N1,N2)"])
    assert decoder(decoder.collate([example])).isfinite().all()


@pytest.mark.parametrize("for_training", [True, False])
@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("m2m_100", {}),
        ("led", {"attention_window": 4}),
        ("pegasus", {"scale_embedding": True}),
        ("marian", {"scale_embedding": True}),
        ("blenderbot-small", {}),
        ("bigbird_pegasus", {}),
        ("bart", {"vocab_size": 100}),
    ],
)
def test_a_decoder_that_would_run_wrongly_is_refused(base, family, options, for_training):
    with pytest.raises(InputError, match=f"{family} can't be the base model of the decoder: .+"):
        decoder_over(base, family, for_training, **options)


def test_a_sentencepiece_decoder_is_refused(base):
    with pytest.raises(InputError, match="its tokenizer changes 'NULL'"):
        decoder_over(base, "bart", tokenizer="google-t5/t5-small", vocab_size=32128)


@pytest.mark.parametrize("shared_context", [True, False])
@pytest.mark.parametrize("family", ["roberta", "bert", "xlm-roberta", "electra"])
def test_a_classifier_that_agrees_is_accepted(base, family, shared_context):
    classifier = classifier_over(base, family, shared_context).eval()
    pairs = [("Al is red.", "Al is big."), ("Al is red.", "Al is not red.")]
    assert classifier.beliefs(pairs) == pytest.approx([classifier.beliefs([pair])[0] for pair in pairs])


@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("mpnet", {}),
        ("deberta", {"relative_attention": True, "pos_att_type": ["c2p", "p2c"], "initializer_range": 0.2}),
        (
            "deberta-v2",
            {"relative_attention": True, "pos_att_type": ["c2p", "p2c"], "initializer_range": 0.2},
        ),
        ("longformer", {"attention_window": 4}),
        ("modernbert", {"initializer_range": 0.2}),
        ("gpt2", {}),
    ],
)
def test_a_classifier_that_would_run_wrongly_is_refused(base, family, options):
    with pytest.raises(InputError, match=f"{family} can't be the base model of the classifier: .+"):
        classifier_over(base, family, **options)


def test_train_refuses_before_its_first_step(base, tmp_path):
    (tmp_path / "rows.json").write_text(json.dumps([{"context": "Al is red.", "claim": "Al is red."}]))
    config = {"classifier": {"base_model": base("mpnet", transformers.AutoModel, **ENCODER)}}
    with pytest.raises(InputError, match="doesn't give what its own pass gives"):
        train_rules([tmp_path / "rows.json"], tmp_path / "out", config=config)
    assert not list(tmp_path.glob("out/**/*.safetensors"))


def test_the_other_parts_refuse_a_model_that_they_cannot_run(base):
    folder = base("gpt2", transformers.AutoModel, **ENCODER, pad_token_id=None)
    with pytest.raises(InputError, match="can't be the base model of the classifier"):
        Classifier(ClassifierSettings(folder), adapted=True)
    with pytest.raises(InputError, match="can't be the base model of the predictors"):
        Predictors(PredictorSettings(folder))


def test_a_known_kind_predicts_without_a_pass_at_load(monkeypatch):
    monkeypatch.chdir(FORMAT_1)
    passes = []
    with torch.nn.modules.module.register_module_forward_hook(lambda *call: passes.append(call)):
        Believer("rules")
        ProgramDecoder(DecoderSettings("bart"), (), True, for_training=False)
    assert not passes


def test_a_base_model_without_its_tokenizer_is_refused(tmp_path):
    folder = shutil.copytree(FORMAT_1 / "roberta", tmp_path / "bare", ignore=shutil.ignore_patterns("tok*"))
    with pytest.raises(InputError, match="it has no tokenizer"):
        RuleClassifier(RuleClassifierSettings(str(folder)))
