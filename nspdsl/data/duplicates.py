"""Near-duplicate texts, which must not stand on both sides of a split."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from nspdsl.tagging import tag
from nspdsl.text.words import content_words
from nspdsl.values import Value

_SAME_WORDING = 0.5
# A reworded problem keeps its numbers, so far less of its wording needs to match.
_SAME_NUMBERS_WORDING = 0.2


class NearDuplicates:
    """`text in NearDuplicates(texts)` when it shares half its content words with one of them, or a fifth and
    its numbers. The share is Jaccard's."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._known = [_fingerprint(text) for text in dict.fromkeys(texts)]
        self._by_word = defaultdict(list)
        for index, (words, _) in enumerate(self._known):
            for word in words:
                self._by_word[word].append(index)

    def __contains__(self, text: str) -> bool:
        words, numbers = _fingerprint(text)
        for index, shared in Counter(
            index for word in words for index in self._by_word.get(word, ())
        ).items():
            known_words, known_numbers = self._known[index]
            fewer, more = sorted((numbers, known_numbers), key=len)
            same_numbers = len(fewer) > 1 and fewer <= more
            if shared / len(words | known_words) >= (
                _SAME_NUMBERS_WORDING if same_numbers else _SAME_WORDING
            ):
                return True
        return False


def _fingerprint(text: str) -> tuple[frozenset[str], frozenset[Value]]:
    words = frozenset(content_words(re.sub(r"\d", " ", text))) or frozenset({text})
    return words, frozenset(each.value for each in tag(text))
