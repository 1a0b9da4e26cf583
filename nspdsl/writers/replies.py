"""Finds the program in a chat model's reply, how likely it was, and what is wrong with it."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from typing import Final

from nspdsl.language import Language, Literal, Node, NullWord, ProgramError, Symbol, check, parse
from nspdsl.language.rewriting import quotes_in, symbols_in
from nspdsl.printing import shorten
from nspdsl.tagging import Prepared
from nspdsl.values import Type, type_of

_THOUGHTS: Final = re.compile(r".*(?:</think(?:ing)?>|\[/THINK\])", re.DOTALL)
_FENCED: Final = re.compile(r"```(?:[\w-]*[ \t\r]*\n)?(.*?)```", re.DOTALL)
_NEW_LINE: Final = re.compile(r"(?:(?<![,(&|<=>+/-])|(?<=[a-z],|--))\n")
_TAG: Final = re.compile(r"</?(?:answer|program|reasoning|analysis|output|result|code)>", re.IGNORECASE)
# Not just any blank: in "so N1 minus N2" or "where the total is N2", the last word is no answer.
_LEAD_IN: Final = re.compile(
    rf"{_NEW_LINE.pattern}|\b(?:program|answer|expression)\**(?::| is:?| would be:?)"
    r"|(?:[a-z*]:|[a-z]\.|\b(?:is|be|use|gives|yields|(?:therefore|thus|hence|so),))(?=[ *`]+[a-z_]+\()"
    r"|[a-z]\.(?=[ *`]+(?-i:NULL|[NQ]\d+)\Z)",
    re.IGNORECASE,
)
_BOXED: Final = re.compile(r"\$*\\boxed\{([^{}]*)\}\$*")
_QUOTE: Final = re.compile(r'"((?:[^"\\]|\\.)*)"')
_MARKER: Final = re.compile(r"@[NQ]\d+")
_MARKUP: Final = "`* \t\r\n"
_LONGEST_ENDING: Final = 4000


@dataclass(frozen=True, slots=True)
class Reply:
    """A model's text. `tokens` has the bytes and the log probability of each, if the server gave them."""

    text: str
    tokens: Sequence[tuple[bytes, float]] = ()
    is_cut_off: bool = False

    def probability(self, program: str) -> float | None:
        """That of the tokens in which the program was last written."""
        written = program.encode(errors="replace")
        start = b"".join(token for token, _ in self.tokens).rfind(written)
        if start < 0 or not self.tokens:
            return None
        ends = accumulate(len(token) for token, _ in self.tokens)
        own = (
            logprob
            for (token, logprob), end in zip(self.tokens, ends, strict=True)
            if start < end and end - len(token) < start + len(written)
        )
        return math.exp(min(sum(own), 0))


def without_thoughts(text: str) -> str:
    """Thoughts that never end leave nothing."""
    rest = text[found.end() :] if (found := _THOUGHTS.match(text)) else text
    return "" if re.match(r"\s*(?:<think(?:ing)?>|\[THINK\])", rest) else rest.strip()


def program_in(text: str) -> str:
    """The program that the reply ends in, or else its last fenced block, or else its last line."""
    text = _TAG.sub("\n", _BOXED.sub(r"\n\1", without_thoughts(text))).replace("~~~", "```").strip()
    fenced = [block.strip() for block in _FENCED.findall(text)[-1:]]
    for candidate in _endings(text):
        with suppress(ProgramError):
            is_a_figure = isinstance(parse(candidate), Literal | Symbol) and candidate[0] != '"'
            # After a fenced program, a lone figure is only a remark on it.
            if not (fenced and is_a_figure):
                return candidate
    return next(iter(fenced), _NEW_LINE.split(text)[-1].strip())


def with_exact_quotes(program: str, scope: Prepared) -> str:
    """A model may quote the passage with its markers, or with other blanks and apostrophes."""

    def exact(quote: re.Match[str]) -> str:
        words = quote[1].replace("\\n", " ").split() or [quote[1]]
        loose = re.compile(r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in words))
        found = next(filter(None, map(loose.search, scope.sources)), None)
        is_kept = any(quote[1] in source for source in scope.sources)
        return f'"{found[0]}"' if found and not is_kept and not {*found[0]} & {'"', "\\"} else quote[0]

    return _QUOTE.sub(exact, _MARKER.sub("", program)) if '"' in program else program


def fault_of(program: str, scope: Prepared, wanted: Type | None, language: Language) -> str | None:
    """Why the program can't be an answer, in words that a model can act on."""
    try:
        if isinstance(tree := parse(program), NullWord):
            return None
        found = check(tree, {symbol: type_of(value) for symbol, value in scope.bindings.items()}, language)
    except ProgramError as error:
        return error.reason
    return (
        f"it must give a {wanted}, not a {found}" if wanted not in (None, found) else _unfounded(tree, scope)
    )


def _unfounded(tree: Node, scope: Prepared) -> str | None:
    quotes = quotes_in(tree)
    for quote in quotes:
        # Not the 20 of 3200.
        whole = re.compile(rf"(?!(?<=\d)\d){re.escape(quote)}(?!(?<=\d)\d)")
        if not (quote.strip() and any(map(whole.search, scope.sources))):
            return f'"{shorten(quote)}" is not in the passage, letter for letter'
    return None if quotes or symbols_in(tree) else "it takes nothing from the passage: use its symbols"


def _endings(text: str) -> Iterator[str]:
    """Longest first."""
    text = text.rstrip(_MARKUP + ".")
    yield text.lstrip(_MARKUP)
    for found in _LEAD_IN.finditer(text, max(len(text) - _LONGEST_ENDING, 0)):
        yield text[found.end() :].lstrip(_MARKUP)
