"""Decisions as the network learns from them, grouped by their number of actions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
import torch
from torch import Tensor

from nextmove.evaluation.moves.matrix_replay import replay_matches
from nextmove.repeated.matrix.features import Inputs
from nextmove.repeated.matrix.replay import PlayedMatch, blank_career, describe_each, fold

Decided = tuple[Inputs, np.ndarray]
"""Some decisions of one match, and the index of the move that was made in each."""


class Group(NamedTuple):
    inputs: list[Tensor]
    """In half precision, which halves the memory that a large log takes."""
    moves: Tensor
    numbers: np.ndarray
    """Each decision's place among all of the examples."""

    def batch(self, chosen: np.ndarray) -> list[Tensor]:
        """The network's inputs for the decisions at these places in the group."""
        return [part.index_select(0, torch.from_numpy(chosen)).float() for part in self.inputs]


class Examples:
    """Decisions are numbered in the order in which they are given."""

    def __init__(self, decided: Iterable[Decided]) -> None:
        by_size = defaultdict(list)
        self.count = 0
        for inputs, moves in decided:
            halved = [torch.from_numpy(part).half() for part in inputs]
            numbers = torch.arange(self.count, self.count + len(moves))
            by_size[inputs.cues.shape[1]].append((*halved, torch.tensor(moves).long(), numbers))
            self.count += len(moves)
        self.groups = []
        for actions in sorted(by_size):
            *joined, chosen, numbers = map(torch.cat, zip(*by_size.pop(actions), strict=True))
            self.groups.append(Group(joined, chosen, numbers.numpy()))


def decided_in(decisions: pl.DataFrame) -> Iterator[Decided]:
    """Every row of a decisions table. A move that was not recorded must be given no weight."""
    for match, inputs, _ in replay_matches(decisions):
        yield inputs, match.moves


def decided_at(match: PlayedMatch, rounds: np.ndarray, *earlier: PlayedMatch) -> Decided:
    """These rounds, from 0, of a match by somebody who has played only the `earlier` ones."""
    career = blank_career()
    for each in earlier:
        fold(each, career)
    inputs = describe_each(match, career)
    return Inputs(*(part[rounds] for part in inputs)), np.frombuffer(match.own, np.uint8)[rounds]
