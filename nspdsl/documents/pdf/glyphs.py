"""The words of each page with their positions, through pdfminer."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Final

from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdffont import PDFFont, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream, dict_value, resolve1
from pdfminer.utils import Matrix, apply_matrix_rect

from nspdsl.documents.pdf.streams import LimitedParser
from nspdsl.documents.plain import check_length
from nspdsl.errors import InputError

# Distances are in ems, here and in the other modules of this package.
WORD_GAP: Final = 0.15
_UNKNOWN: Final = "\ufffd"
_STRING: Final = re.compile(
    rb"(?:<([0-9A-Fa-f]++)>|\(((?:[^\\()]|\\[^(]|\\\(){0,40000}+)\))(?=\s*(?:Tj|[-\d(<\]']))"
)
# An escape, or a run of blanks or leading dots.
_ONE_GLYPH: Final = re.compile(rb"\\(?:\d{1,3}|.)|[ ._]{2,}")
_LONGEST_STAMP: Final = 100
_TITLE_POINTS: Final = 16


@dataclass(slots=True)
class PlacedWord:
    """`y` is the baseline, and grows down the page. `is_spaced` says that a blank was drawn after it."""

    text: str
    left: float
    right: float
    y: float
    size: float
    is_spaced: bool = False


@dataclass(frozen=True, slots=True)
class PdfPage:
    """The words that run in one direction, turned upright, and where the sheet starts and ends."""

    words: list[PlacedWord]
    top: float
    bottom: float


def read_pages(data: bytes) -> Iterator[PdfPage]:
    """Raises `InputError` if the file is encrypted, or if any page is a scan or has no readable letters."""
    try:
        document = PDFDocument(parser := LimitedParser(data))
    except PDFEncryptionError:
        raise InputError("it is encrypted; save a copy without the password") from None
    pages = list(PDFPage.create_pages(document))
    if not pages or len(pages) < resolve1(resolve1(document.catalog["Pages"]).get("Count", 0)):
        raise ValueError("pages are missing")
    for glyphs in accumulate(map(_glyphs_at_least, pages)):
        check_length(glyphs)
    resources, length, parser.unpacked = PDFResourceManager(), 0, 0
    for number, page in enumerate(pages, 1):
        device = _Device(resources, length)
        PDFPageInterpreter(resources, device).process_page(page)
        length = device.length
        _check_legible(device, number)
        for turns, words in sorted(device.words.items(), key=lambda item: -len(item[1])):
            edges = sorted(-_turned(x, y, turns)[1] for x, y in ((0, 0), device.corner))
            yield PdfPage(words, *edges)
    if not length:
        raise InputError("it has no text, so it may be a scan; run OCR on it first")


def _glyphs_at_least(page: PDFPage) -> int:
    """A count from the page's strings, so that a long file is refused before the slow work of drawing it."""
    fonts = map(dict_value, dict_value(dict_value(page.resources).get("Font", {})).values())
    width = 2 if any("DescendantFonts" in font for font in fonts) else 1
    count = 0
    for part in page.contents:
        for hexadecimal, literal in _STRING.findall(resolve1(part).get_data()):
            count += len(hexadecimal) // 2 + len(_ONE_GLYPH.sub(b" ", literal))
    return count // width


def _check_legible(device: "_Device", number: int) -> None:
    words = [word for words in device.words.values() for word in words]
    text = "".join(word.text for word in words)
    covered = device.image_area / (device.corner[0] * device.corner[1])
    # A scanner may stamp a line of text on its picture. A cover has a title on its own.
    is_stamp = len(text) < _LONGEST_STAMP and all(word.size < _TITLE_POINTS for word in words)
    if is_stamp and covered > (0.6 if text else 0.25):
        raise InputError(
            f"page {number} is a scan or a picture, with no text; run OCR on it, or leave it out"
        )
    if text.count(_UNKNOWN) > max(len(text) / 5, 5):
        raise InputError(f"the fonts of page {number} don't say which letters they draw; run OCR on it")


def _turned(x: float, y: float, turns: int) -> tuple[float, float]:
    return ((x, y), (y, -x), (-x, -y), (-y, x))[turns]


class _Device(PDFTextDevice):
    """Gathers glyphs into words as they are drawn, by the quarter turns of their direction."""

    def __init__(self, resources: PDFResourceManager, length: int) -> None:
        super().__init__(resources)
        self.words: dict[int, list[PlacedWord]] = defaultdict(list)
        self.length, self.image_area, self.corner = length, 0.0, (1.0, 1.0)
        self._spacing = 0.0
        self._outer: list[Matrix | None] = []

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        self.corner = apply_matrix_rect(ctm, page.mediabox)[2:]

    def begin_figure(self, *_: Any, **__: Any) -> None:
        self._outer.append(self.ctm)

    def end_figure(self, *_: Any, **__: Any) -> None:
        # Pdfminer leaves a form's matrix in force after the form.
        self.ctm = self._outer.pop()

    def render_image(self, name: str, stream: PDFStream) -> None:
        a, b, c, d, _, _ = self.ctm or (0,) * 6
        self.image_area += abs(a * d - b * c)

    def render_string(self, textstate: Any, *rest: Any, **named: Any) -> None:
        # Letter spacing within a word. Some producers make the gaps between cells with a wider one.
        self._spacing = textstate.charspace if textstate.charspace < 0.3 * textstate.fontsize else 0
        super().render_string(textstate, *rest, **named)

    def render_char(
        self, matrix: Matrix, font: PDFFont, fontsize: float, scaling: float, rise: float, cid: int, *_: Any
    ) -> float:
        advance = font.char_width(cid) * fontsize * scaling
        a, b, c, d, x, y = matrix
        angle = math.atan2(b, a) / (math.pi / 2)
        # Slanting text is a watermark.
        if abs(angle - round(angle)) > 0.1 or not (-1 <= x <= self.corner[0] and -1 <= y <= self.corner[1]):
            return advance
        try:
            text = font.to_unichr(cid).replace("\0", _UNKNOWN)
        except PDFUnicodeNotDefined:
            text = _UNKNOWN
        turns = round(angle) % 4
        left, up = _turned(x + rise * c, y + rise * d, turns)
        right, size = left + (advance + self._spacing) * math.hypot(a, b), abs(fontsize) * math.hypot(c, d)
        self._add(self.words[turns], PlacedWord(text, left, right, -up, size or 1))
        return advance

    def _add(self, words: list[PlacedWord], glyph: PlacedWord) -> None:
        last = words[-1] if words else None
        if not glyph.text.strip():
            if last and abs(glyph.left - last.right) < glyph.size:
                last.is_spaced = True
            return
        self.length += 1
        check_length(self.length)
        if "\ufb00" <= glyph.text <= "\ufb06":
            glyph.text = unicodedata.normalize("NFKC", glyph.text)
        if (
            last
            and not last.is_spaced
            and abs(glyph.y - last.y) + abs(glyph.size - last.size) < 0.1 * last.size
            and -0.25 < (glyph.left - last.right) / last.size < WORD_GAP
        ):
            last.text, last.right = last.text + glyph.text, glyph.right
        else:
            words.append(glyph)
