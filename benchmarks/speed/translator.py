"""CTranslate2 in a process of its own, since glibc's settings hold for a whole process."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import ctranslate2

from nspdsl.cli.heap import keep_freed_memory

Translate = Callable[[list[list[str]], int], object]

_loaded: list[Any] = []


def convert(base_model: str, folder: str) -> None:
    ctranslate2.converters.TransformersConverter(base_model).convert(folder, quantization="int8", force=True)


def translator(folder: str, threads: int, *, keeps_memory: bool) -> Translate:
    """A function that decodes lists of tokens for a number of steps."""
    pool = ProcessPoolExecutor(1, get_context("spawn"))
    pool.submit(_load, folder, threads, keeps_memory).result()
    return lambda sources, steps: pool.submit(_translate, sources, steps).result()


def _load(folder: str, threads: int, keeps_memory: bool) -> None:
    if keeps_memory:
        keep_freed_memory()
    _loaded.append(ctranslate2.Translator(folder, compute_type="int8", intra_threads=threads))


def _translate(sources: list[list[str]], steps: int) -> None:
    _loaded[0].translate_batch(sources, beam_size=1, min_decoding_length=steps, max_decoding_length=steps)
