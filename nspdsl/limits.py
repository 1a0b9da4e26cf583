"""The sizes past which input is refused."""

from typing import Final

MAX_PROGRAM_CHARACTERS: Final = 100_000
MAX_DEPTH: Final = 200
MAX_DIGITS: Final = 1_000
MAX_TEXT_CHARACTERS: Final = 1_000_000
MAX_SEARCHED_PASSAGE: Final = 20_000
MAX_SEARCHED_QUESTION: Final = 1_000
MAX_QUESTION_TOKENS: Final = 200
