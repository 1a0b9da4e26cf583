"""An invoice number or a version is no figure, but a claim can't bring one that its source lacks."""

import re
from typing import Final

from nspdsl.claims.cases import ClaimInput
from nspdsl.claims.gaps import plain
from nspdsl.evidence.pieces import tags_in

_WORD: Final = re.compile(r"[^\W_]++(?:[-_./][^\W_]++)*+")
_A_REFERENCE: Final = re.compile(
    r"https?://\S+|\[[^\[\]]*\]|(?<!\S)\S+\.(?:pdf|docx?|xlsx?|csv|txt|md|html)\b"
)
_FILLER: Final = re.compile(r"[\W_]+")
_DIGITS: Final = re.compile(r"\d+")
# With fewer it is as often a name that the source spells another way, as in "Q3" or "COVID-19".
_FEWEST_DIGITS: Final = 3


def unknown_identifier(case: ClaimInput) -> str | None:
    """A word with digits that is no figure, and that stands nowhere in the premise."""
    premise, hypothesis = case.prepared.documents
    rest = case.text
    for tag in tags_in(hypothesis, case.span):
        start, end = tag.start - case.span.start, tag.end - case.span.start
        rest = rest[:start] + "x" * (end - start) + rest[end:]
    for word in _WORD.findall(_A_REFERENCE.sub("", plain(rest))):
        digits = "".join(_DIGITS.findall(word))
        if len(digits) >= _FEWEST_DIGITS and not _holds(premise.text, digits):
            return str(word)
        if (
            0 < len(digits) < _FEWEST_DIGITS
            and _has_a_rival(premise.text, word)
            and not _holds(premise.text, word)
        ):
            return str(word)
    return None


def _has_a_rival(text: str, word: str) -> bool:
    """The same letters with other digits, as "KF-02" is to "KF-07"."""
    form = r"\d+".join(map(re.escape, _DIGITS.split(word)))
    return (
        len(word) > 2 and any(map(str.isalpha, word)) and re.search(rf"(?<!\w){form}(?!\w)", text) is not None
    )


def _holds(text: str, word: str) -> bool:
    """However it is punctuated there."""
    pattern = r"\D{0,3}" if word.isdecimal() else r"[\W_]?"
    spread = pattern.join(_FILLER.sub("", word).lstrip("0"))
    return re.search(rf"(?<!\d)0*{spread}(?!\d)", text, re.IGNORECASE) is not None
