"""Real tokenizers over tiny, randomly initialised models of the real architectures."""

import json
import os
import socket
import subprocess
import sys
from functools import cache

import pytest
import torch
import transformers

TOKENIZERS = {
    "bart": "facebook/bart-base",
    "t5": "google-t5/t5-small",
    "gpt2": "openai-community/gpt2",
    "chat": "HuggingFaceTB/SmolLM2-135M-Instruct",
}


@cache
def load_tokenizer(family):
    if family in ("bart", "t5"):
        return transformers.AutoTokenizer.from_pretrained(TOKENIZERS[family])
    tokenizer = transformers.AutoTokenizer.from_pretrained(TOKENIZERS[family], padding_side="left")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    return tokenizer


def build_model(family, width=16):
    tokenizer = load_tokenizer(family)
    shared = {"vocab_size": len(tokenizer), "pad_token_id": tokenizer.pad_token_id}
    ends = {"bos_token_id": tokenizer.bos_token_id, "eos_token_id": tokenizer.eos_token_id}
    torch.manual_seed(0)
    if family == "bart":
        sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 2 * width}
        stacks = {f"{stack}_{name}": size for stack in ("encoder", "decoder") for name, size in sizes.items()}
        config = transformers.BartConfig(d_model=width, init_std=0.2, **stacks, **shared)
        model = transformers.BartForConditionalGeneration(config)
        # The output layer is never trained, so its rows must be long enough for a token to win outright.
        model.get_output_embeddings().weight.data *= 4
        model.generation_config.forced_bos_token_id = tokenizer.bos_token_id
    elif family == "t5":
        config = transformers.T5Config(
            d_model=width,
            d_kv=8,
            d_ff=32,
            num_layers=1,
            num_heads=2,
            decoder_start_token_id=0,
            vocab_size=32128,
        )
        model = transformers.T5ForConditionalGeneration(config)
    elif family == "gpt2":
        model = transformers.GPT2LMHeadModel(
            transformers.GPT2Config(n_embd=width, n_layer=1, n_head=2, **shared, **ends)
        )
    else:
        config = transformers.LlamaConfig(
            hidden_size=width,
            intermediate_size=32,
            num_hidden_layers=1,
            num_attention_heads=2,
            **shared,
            **ends,
        )
        model = transformers.LlamaForCausalLM(config)
    return model.eval()


@pytest.fixture(scope="session", params=list(TOKENIZERS))
def family(request):
    return request.param


@pytest.fixture(scope="session")
def tokenizer(family):
    return load_tokenizer(family)


@pytest.fixture(scope="session")
def model(family):
    return build_model(family)


@pytest.fixture(scope="session")
def bart():
    return load_tokenizer("bart"), build_model("bart")


@pytest.fixture(scope="session")
def tiny_config(tmp_path_factory):
    """Settings over a tiny BART and a tiny RoBERTa with an inference head."""
    folder = tmp_path_factory.mktemp("bases")
    tokenizer = load_tokenizer("bart")
    roberta = transformers.RobertaConfig(
        vocab_size=len(tokenizer),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=514,
        initializer_range=0.2,
        id2label={0: "CONTRADICTION", 1: "NEUTRAL", 2: "ENTAILMENT"},
    )
    models = {
        "bart": build_model("bart", 32),
        "roberta": transformers.RobertaForSequenceClassification(roberta),
    }
    for name, each in models.items():
        each.save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)
    return {
        "mixed_precision": "no",
        "decoder": {"base_model": str(folder / "bart"), "epochs": 1, "batch_size": 8, "learning_rate": 0.01},
        "classifier": {"base_model": str(folder / "roberta")},
    }


@pytest.fixture(scope="session")
def rows():
    """Two problems that differ in a verb, each with a right and a wrong claim, and a claim about neither."""
    made = []
    for had, moved in (9, 4), (12, 7), (30, 11), (8, 2):
        for verb, function, right in ("found", "add", had + moved), ("lost", "diff", had - moved):
            premise = f"Ann had {had} pens and {verb} {moved}."
            programs = {"e_program": f"{function}(M1,M2)=N1", "c_program": f"{function}(M1,M2)!=N1"}
            for claimed, label in (right, "entailment"), (right + 1, "contradiction"):
                made.append(
                    {"premise": premise, "hypothesis": f"She has {claimed} pens.", "label": label, **programs}
                )
        made.append({"premise": premise, "hypothesis": "Rain is on its way.", "label": "neutral"})
    return made


@pytest.fixture(scope="session")
def rows_file(rows, tmp_path_factory):
    path = tmp_path_factory.mktemp("rows") / "rows.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def train_on_two_processes(tmp_path):
    def train(task, file, settings, out):
        (tmp_path / "config.json").write_text(json.dumps(settings))
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
        launch = f"-m torch.distributed.run --nproc-per-node=2 --master-addr=127.0.0.1 --master-port={port}"
        command = f"-m nspdsl train {task} --config config.json --device cpu"
        subprocess.run(
            [sys.executable, *launch.split(), *command.split(), file, "--out", out],
            cwd=tmp_path,
            check=True,
            env=os.environ | {"OMP_NUM_THREADS": "1"},
            timeout=300,
        )

    return train


@pytest.fixture(scope="session")
def wide_bart(tmp_path_factory):
    """Narrower layers are never rounded."""
    folder, tokenizer = tmp_path_factory.mktemp("wide"), load_tokenizer("bart")
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 512}
    stacks = {f"{stack}_{name}": size for stack in ("encoder", "decoder") for name, size in sizes.items()}
    torch.manual_seed(0)
    model = transformers.BartForConditionalGeneration(transformers.BartConfig(d_model=256, **stacks))
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
