"""Which programs a decoder may write for an input, as a typed grammar, a byte automaton and token masks."""

from nspdsl.decoding.export import GrammarFormat, export_grammar
from nspdsl.decoding.masks import Cursor, TokenMasks
from nspdsl.decoding.typed_grammar import Scope
from nspdsl.decoding.vocabulary import Vocabulary

__all__ = [
    "Cursor",
    "GrammarFormat",
    "Scope",
    "TokenMasks",
    "Vocabulary",
    "export_grammar",
]
