"""The whole path on a real llama-server. Set NSPDSL_TEST_GGUF to any small chat model's file."""

import os
import re
import subprocess

import pytest

import nspdsl
from nspdsl.questions.pipeline import QuestionPipeline
from nspdsl.writers.client import ChatClient

pytestmark = pytest.mark.skipif("NSPDSL_TEST_GGUF" not in os.environ, reason="needs llama-server and a model")

SAM = "Sam had 98 pennies and spent 93."


@pytest.fixture(scope="module")
def address():
    options = "--host 127.0.0.1 --port 0 --threads 1 --parallel 1 --ctx-size 4096 --api-key test-key"
    command = ["llama-server", "--model", os.environ["NSPDSL_TEST_GGUF"], *options.split()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield (
                next(
                    found[1]
                    for line in server.stderr
                    if (found := re.search(r"listening on (http\S+)", line))
                )
                + "/v1"
            )
        finally:
            server.kill()


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("NSPDSL_API_KEY", "test-key")


def test_the_server_holds_the_model_to_our_grammar(address):
    """It would ignore one that it can't read. Unprompted, no model writes a program."""
    prepared = nspdsl.prepare(passage=f"At 9:30 on 3 May 1942, {SAM}")
    grammar = nspdsl.decoding.export_grammar(prepared, format="gbnf", quotes="none", result_type="time")
    reply = ChatClient(address, "m", 600).reply([{"role": "user", "content": "Say hello."}], grammar, False)
    assert re.match(r"N1$|NULL$|(add|diff|sub|max|min|largest|smallest)\(", reply.text)
    assert reply.probability(reply.text) < 0.5


def test_questions_get_programs_with_probabilities_and_share_the_cache(address):
    writer = nspdsl.ChatWriter(address, "m", timeout=600, max_requests=1)
    pairs = [(SAM, "How many pennies did Sam have?"), (SAM, "How many did Sam spend?")]
    assert all(
        each.has_probabilities
        for each in writer.write([nspdsl.prepare(passage=p, question=q) for p, q in pairs])
    )
    assert all(each.to_html() for each in QuestionPipeline(writer).predict_batch(pairs))
    assert writer.usage["cached_tokens"] > writer.usage["prompt_tokens"] / 2


def test_its_errors_are_understood(address, monkeypatch):
    long = nspdsl.prepare(passage=SAM * 300, question="How many?")
    with pytest.raises(nspdsl.WriterError, match="too long"):
        nspdsl.ChatWriter(address, "m").write([long])
    monkeypatch.setenv("NSPDSL_API_KEY", "another")
    with pytest.raises(nspdsl.WriterError, match="refused the key"):
        nspdsl.ChatWriter(address, "m").write([long])
