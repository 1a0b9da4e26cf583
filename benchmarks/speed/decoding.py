"""The shipped answerer's decoder beside `generate` on the same weights, and beside CTranslate2."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from tempfile import TemporaryDirectory

import torch

import nspdsl
from nspdsl.cli.heap import keep_freed_memory
from nspdsl.neural import QuestionAnswerer
from nspdsl.neural.models.decoder import ProgramDecoder
from nspdsl.neural.runtime.adapters import merge_adapter
from nspdsl.neural.runtime.precision import computing_in
from nspdsl.neural.writers.reference import generate_programs

from .inputs import of_length
from .timing import race, require_same

_SINGLES = 4

Batch = Sequence[nspdsl.Prepared]


def measure(rounds: int, device: str) -> None:
    keep_freed_memory()
    fast, exact = (
        QuestionAnswerer.from_pretrained(device=device, precision=each) for each in ("auto", "fp32")
    )
    stock = _stock(exact).to(device)
    translators = _translators(exact.settings.decoder.base_model) if device == "cpu" else {}
    writers: dict[str, Callable[[Batch], list[str]]] = {
        f"nspdsl, {fast.precision}": partial(_write, fast, 1),
        "nspdsl, fp32": partial(_write, exact, 1),
        "generate, fp32": partial(generate_programs, stock),
    }
    short, long = (
        [group[0].prepare() for group in of_length(length, count, stock.count_tokens)]
        for length, count in ((50, 32), (350, 16))
    )
    shared = [each.prepare() for group in of_length(350, 2, stock.count_tokens, 8) for each in group[:8]]
    for title, batches in {
        "one at a time": [[each] for each in short[:_SINGLES]],
        "32 at a time": [short],
        "one at a time ": [[each] for each in long[:_SINGLES]],
        "16 at a time": [long],
        "16 at a time, on two passages": [shared],
    }.items():
        inputs = [each for batch in batches for each in batch]
        rounded, ours, theirs = (_write_all(write, batches) for write in writers.values())
        require_same("the program", ours, theirs)
        examples = {
            each.text: stock.example(each, [program]) for each, program in zip(inputs, ours, strict=True)
        }

        def translate(translator: Callable, batch: Batch, examples: dict = examples) -> list[str]:
            """It can't point at tags, so it writes as many tokens as we do, of no use."""
            own = [examples[each.text] for each in batch]
            steps = round(fmean(len(each.programs[0]) + 1 for each in own))
            sources = [stock.tokenizer.convert_ids_to_tokens(each.input_ids) for each in own]
            translator(sources, steps)
            return []

        peers = {name: partial(translate, each) for name, each in translators.items()}
        sides = {name: partial(_write_all, write, batches) for name, write in (writers | peers).items()}
        sides["nspdsl, with its usual beams"] = partial(
            _write_all, partial(_write, fast, fast.settings.decoder.beams), batches
        )
        same = sum(one == other for one, other in zip(rounded, ours, strict=True))
        race(
            f"{fmean(map(len, examples.values())):.0f} tokens, {title.strip()}, for each input "
            f"({same} of {len(ours)} programs are the same in {fast.precision})",
            sides,
            rounds,
            len(inputs),
        )


def _write_all(write: Callable[[Batch], list[str]], batches: Sequence[Batch], _round: int = 0) -> list[str]:
    return [program for batch in batches for program in write(batch)]


def _write(answerer: QuestionAnswerer, beams: int, batch: Batch) -> list[str]:
    decoder = answerer.writer.decoder
    decoder.settings = replace(decoder.settings, beams=beams)
    with computing_in(answerer.precision, answerer.device):
        return [each.drafts[0].program if each.drafts else "NULL" for each in decoder.write(batch)]


def _stock(answerer: QuestionAnswerer) -> ProgramDecoder:
    """The same weights in torch's own layers."""
    folder, settings = answerer.folder, answerer.settings.decoder
    signatures = folder.signatures(answerer.language)
    decoder = ProgramDecoder(settings, signatures, folder.config["quotes"], for_training=False)
    merge_adapter(decoder, folder.weights("decoder"), settings)
    return decoder.eval()


def _translators(base_model: str) -> dict[str, Callable]:
    from .translator import convert, translator

    with TemporaryDirectory() as folder:
        convert(base_model, folder)
        return {
            f"CTranslate2, {name}": translator(folder, torch.get_num_threads(), keeps_memory=keeps)
            for name, keeps in (("glibc as it comes", False), ("keeping memory", True))
        }
