"""The tokens that a search has fed to the decoder, as a tree in which each sees only its ancestors."""

from collections.abc import Callable, Sequence

import torch

Feed = Callable[[Sequence[tuple[int, int]], torch.Tensor], torch.Tensor]


class TokenTree:
    """`feed` takes owners with their tokens, and what each sees. A token is known by its row."""

    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._rows: dict[tuple[int, int], int] = {}
        self._paths: dict[int, list[int]] = {}
        self._states: list[torch.Tensor] = []

    def row(self, parent: int, token: int) -> int | None:
        """None if the token has not been fed after that row."""
        return self._rows.get((parent, token))

    def states(self, rows: Sequence[int]) -> torch.Tensor:
        return torch.stack([self._states[row] for row in rows])

    def grow(self, runs: Sequence[tuple[int, int, Sequence[int]]]) -> None:
        """Feeds, in one step, each owner's tokens after a row. A negative row stands for a beginning."""
        fed = []
        for owner, parent, tokens in runs:
            for token in tokens:
                row = self._rows[parent, token] = len(self._paths)
                self._paths[row], parent = [*self._paths.get(parent, ()), row], row
                fed.append((owner, token))
        done, width = len(self._states), len(self._paths)
        seen = [(row - done) * width + each for row in range(done, width) for each in self._paths[row]]
        sees = torch.zeros(len(fed) * width, dtype=torch.bool).index_fill_(0, torch.tensor(seen), True)
        self._states += self._feed(fed, sees.view(len(fed), width))
