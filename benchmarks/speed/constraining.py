"""`ProgramConstraint` beside xgrammar and llguidance, which get our exported grammar."""

from collections.abc import Callable, Iterator
from functools import partial

import llguidance
import llguidance.gbnf_to_lark
import llguidance.hf
import llguidance.torch
import torch
import xgrammar
from transformers import AutoTokenizer

import nspdsl
from nspdsl.decoding import export_grammar
from nspdsl.neural import ProgramConstraint

from .inputs import of_length
from .timing import race, require_same

_PROGRAMS = 12
# Far from any program's length, since the peers know no budget.
_BUDGET = 128

Masker = Callable[["Case"], Iterator[torch.Tensor]]


class Case:
    """The peers' grammars are exported beforehand, and that time is not counted against them."""

    def __init__(self, prepared: nspdsl.Prepared, tokens: list[int], gbnf: str) -> None:
        self.prepared, self.tokens, self.gbnf = prepared, tokens, gbnf
        self.lark = llguidance.gbnf_to_lark.gbnf_to_lark(gbnf)


def measure(rounds: int) -> None:
    tokenizer = AutoTokenizer.from_pretrained("facebook/bart-base")
    logits = torch.randn(1, len(tokenizer), generator=torch.Generator().manual_seed(0))
    compiler = xgrammar.GrammarCompiler(xgrammar.TokenizerInfo.from_huggingface(tokenizer))
    maskers: dict[str, Masker] = {
        "nspdsl": partial(_ours, tokenizer, logits),
        "xgrammar": partial(_xgrammar, compiler, logits),
        "llguidance": partial(_llguidance, llguidance.hf.from_tokenizer(tokenizer), logits),
    }
    for length in 50, 350:
        cases = []
        for example, *_ in of_length(
            length, _PROGRAMS * (rounds + 1), lambda text: len(tokenizer.tokenize(text))
        ):
            prepared = example.prepare()
            tokens = tokenizer(example.programs[0], add_special_tokens=False).input_ids
            cases.append(
                Case(prepared, [*tokens, tokenizer.eos_token_id], export_grammar(prepared, format="gbnf"))
            )
        by_round = [cases[at :: rounds + 1] for at in range(rounds + 1)]
        _compare(maskers, by_round[0], tokenizer)
        sides = {name: partial(_mask_all, masker, by_round) for name, masker in maskers.items()}
        race(f"Mask one program for a new {length}-token input", sides, rounds, _PROGRAMS)
        sides = {
            name: partial(_mask_all, masker, [by_round[0]] * (rounds + 1)) for name, masker in maskers.items()
        }
        race("The same for an input seen before, whose grammar xgrammar has kept", sides, rounds, _PROGRAMS)


def _mask_all(masker: Masker, by_round: list[list[Case]], number: int) -> None:
    for case in by_round[number]:
        for _ in masker(case):
            pass


def _compare(maskers: dict[str, Masker], cases: list[Case], tokenizer: AutoTokenizer) -> None:
    """We also allow a first blank, `<s>` and pieces of a character, none of which a grammar says."""

    def allowed(masker: Masker, case: Case) -> list[set[str]]:
        rows = (masked[0].isfinite().nonzero()[:, 0].tolist() for masked in masker(case))
        return [set(tokenizer.convert_ids_to_tokens(row)) for row in rows]

    for case in cases:
        ours, xgrammars, llguidances = (allowed(masker, case) for masker in maskers.values())
        ours[0] = {token for token in ours[0] if not token.startswith(("Ġ", "<s>"))}
        require_same(
            "xgrammar's mask",
            [one ^ other for one, other in zip(ours, xgrammars, strict=True)],
            [set()] * len(ours),
        )
        # Where the next bytes are forced, llguidance allows only the tokenizer's own way to write them.
        extra = [other - one for one, other in zip(ours, llguidances, strict=True)]
        require_same("llguidance's mask", extra, [set()] * len(ours))


def _ours(tokenizer: AutoTokenizer, logits: torch.Tensor, case: Case) -> Iterator[torch.Tensor]:
    constraint = ProgramConstraint(tokenizer, case.prepared, _BUDGET)
    ids = torch.tensor([[tokenizer.eos_token_id, *case.tokens]])
    for length in range(len(case.tokens)):
        yield constraint(ids[:, : length + 1], logits)


def _xgrammar(compiler: xgrammar.GrammarCompiler, logits: torch.Tensor, case: Case) -> Iterator[torch.Tensor]:
    matcher = xgrammar.GrammarMatcher(compiler.compile_grammar(case.gbnf))
    bits = xgrammar.allocate_token_bitmask(*logits.shape)
    for token in case.tokens:
        matcher.fill_next_token_bitmask(bits)
        xgrammar.apply_token_bitmask_inplace(masked := logits.clone(), bits)
        yield masked
        matcher.accept_token(token)


def _llguidance(
    tokenizer: llguidance.LLTokenizer, logits: torch.Tensor, case: Case
) -> Iterator[torch.Tensor]:
    matcher = llguidance.LLMatcher(tokenizer, llguidance.LLMatcher.grammar_from_lark(case.lark))
    bits = xgrammar.allocate_token_bitmask(*logits.shape)
    for token in case.tokens:
        llguidance.torch.fill_next_token_bitmask(matcher, bits)
        # The same layout of bits, and llguidance's own way to apply them needs a compiler.
        xgrammar.apply_token_bitmask_inplace(masked := logits.clone(), bits)
        yield masked
        if not matcher.consume_token(token):
            raise SystemExit(f"llguidance refuses a program: {matcher.get_error():.300}")
