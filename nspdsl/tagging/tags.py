"""The tagger's entry point and what it returns."""

from dataclasses import dataclass
from fractions import Fraction

from nspdsl.errors import InputError, LimitError
from nspdsl.limits import MAX_TEXT_CHARACTERS
from nspdsl.printing import to_json
from nspdsl.tagging.mentions import Mention
from nspdsl.tagging.numerals import checked_number
from nspdsl.tagging.qualifiers import find_qualifier
from nspdsl.tagging.scanner import scan
from nspdsl.tagging.tokens import Tokens
from nspdsl.values import Type, Value, type_of


@dataclass(frozen=True, slots=True)
class Tag:
    """A value found in a text, where `text` is `source[start:end]`."""

    symbol: str
    text: str
    start: int
    end: int
    type: Type
    value: Value
    unit: str | None = None
    qualifier: str | None = None

    def to_json(self) -> dict[str, object]:
        return {
            "symbol": self.symbol,
            "text": self.text,
            "start": self.start,
            "end": self.end,
            "type": self.type.value,
            "value": to_json(self.value),
            "unit": self.unit,
            "qualifier": self.qualifier,
        }


def tag(text: str, prefix: str = "N") -> list[Tag]:
    """The numbers, dates, times and game clocks in the text, in order, as N1, N2 and so on.

    Raises LimitError for a text or a number that is too long. Any other text can be tagged.
    """
    check_length(text)
    tokens = Tokens(text)
    return [_finish(tokens, mention, f"{prefix}{number}") for number, mention in enumerate(scan(tokens), 1)]


def check_length(text: str) -> None:
    if not isinstance(text, str):
        raise InputError(f"expected a text, but got {type(text).__name__}")
    if len(text) > MAX_TEXT_CHARACTERS:
        raise LimitError(f"the text has {len(text):,} characters, past the limit of {MAX_TEXT_CHARACTERS:,}")


def _finish(tokens: Tokens, mention: Mention, symbol: str) -> Tag:
    start, end = tokens.starts[mention.first], tokens.ends[mention.stop - 1]
    value = checked_number(mention.value) if isinstance(mention.value, int | Fraction) else mention.value
    qualifier = find_qualifier(tokens, mention)
    return Tag(symbol, tokens.source[start:end], start, end, type_of(value), value, mention.unit, qualifier)
