"""A summary of ten sentences against a source of 3,000 tokens, beside a large classifier over windows."""

import random

import nspdsl
from benchmarks.windows import WindowClassifier
from nspdsl.neural import Verifier
from nspdsl.synthesis.written import bundled_documents

from .timing import race

_SOURCE_TOKENS, _SENTENCES = 3000, 10


def measure(rounds: int) -> None:
    verifier, peer = Verifier.from_pretrained(), WindowClassifier()

    def source_and_summary(number: int) -> tuple[str, list[str]]:
        documents, source, claims = bundled_documents(), "", []
        rng = random.Random(number)
        while verifier.writer.count_tokens(source) < _SOURCE_TOKENS:
            document = documents.pop(rng.randrange(len(documents)))
            source += f"{document.text}\n\n"
            claims += [document.claim(line)[0] for line in document.lines if line[0] == "C"]
        return source, rng.sample(claims, _SENTENCES)

    inputs = [source_and_summary(number) for number in range(rounds + 1)]
    sides = {
        "nspdsl": lambda number: verifier.predict(inputs[number][0], "\n\n".join(inputs[number][1])),
        "roberta-large-mnli over windows": lambda number: [
            peer.label(inputs[number][0], claim) for claim in inputs[number][1]
        ],
    }
    sides["nspdsl"](0)
    figures = sum(len(nspdsl.tag(" ".join(claims))) for _, claims in inputs[1:]) / rounds
    race(f"A summary with {figures:.0f} figures, on average", sides, rounds)
