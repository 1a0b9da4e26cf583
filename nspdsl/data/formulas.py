"""The apostrophe that keeps a spreadsheet from running a cell's text as a formula."""

import re
from typing import Final

_FORMULA: Final = re.compile(r"'*(?:[\t\r]|\s*(?![-+][\d.,]*\Z)[-+=@])")


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
