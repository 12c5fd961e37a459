"""The players under test. Each faces a whole population at once, one match with each member."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from nextmove.predictor import Predictor
from nextmove.repeated.dilemma.strategies import COOPERATES, NEXT_STATE, STRATEGIES
from nextmove_training.studies.bots.opponents import TREMBLE, Automata, Treatment, outcome_of

_SWEEPS = 200


class Contestant(ABC):
    @abstractmethod
    def begin_match(self) -> None: ...

    @abstractmethod
    def cooperate(self, playing: np.ndarray) -> np.ndarray:
        """A choice against each opponent. Only those whose match is still `playing` count."""

    @abstractmethod
    def observe(self, own: np.ndarray, other: np.ndarray, playing: np.ndarray) -> None: ...


class FixedRule(Contestant):
    """One of STRATEGIES, which turns a share `generosity` of its defections into cooperation."""

    def __init__(self, name: str, size: int, generosity: float = 0.0) -> None:
        self._strategies = np.full(size, STRATEGIES.index(name))
        self._generosity = generosity
        self._rng = np.random.default_rng(0)

    def begin_match(self) -> None:
        self._automata = Automata(self._strategies)

    def cooperate(self, playing: np.ndarray) -> np.ndarray:
        return self._automata.cooperate() | (self._rng.random(len(playing)) < self._generosity)

    def observe(self, own: np.ndarray, other: np.ndarray, playing: np.ndarray) -> None:
        self._automata.observe(own, other)


def generous_tit_for_tat(game: Treatment, size: int) -> FixedRule:
    """As generous as it can be without inviting defection, by Nowak and Sigmund's formula."""
    _, R, S, T, P = game
    return FixedRule("TFT", size, min(1 - (T - R) / (R - S), (R - P) / (T - P)))


class Informed(Contestant):
    """Is told each opponent's strategy and how often it trembles, and plays the best reply."""

    def __init__(self, treatment: Treatment, strategies: np.ndarray) -> None:
        self._strategies = strategies
        self._replies = best_replies(treatment)

    def begin_match(self) -> None:
        self._opponents = Automata(self._strategies)

    def cooperate(self, playing: np.ndarray) -> np.ndarray:
        return self._replies[self._strategies, self._opponents.states]

    def observe(self, own: np.ndarray, other: np.ndarray, playing: np.ndarray) -> None:
        self._opponents.observe(other, own)


def best_replies(treatment: Treatment) -> np.ndarray:
    """[strategy, state]: whether to cooperate with that automaton, by value iteration."""
    p = np.where(COOPERATES, 1 - TREMBLE, TREMBLE)[..., None]
    theirs, ours = np.array([1, 1, 0, 0]), np.array([1, 0, 1, 0])
    rewards = treatment.payoffs[outcome_of(ours, theirs)]
    strategies = np.arange(len(STRATEGIES))[:, None, None]
    values = np.zeros(COOPERATES.shape)
    for _ in range(_SWEEPS):
        by_outcome = rewards + treatment.continuation * values[strategies, NEXT_STATE]
        by_move = p * by_outcome[..., :2] + (1 - p) * by_outcome[..., 2:]
        values = by_move.max(axis=-1)
    return by_move[..., 0] >= by_move[..., 1]


class Bot(Contestant):
    """Plays what /recommend-move says, knowing only the game and the moves so far."""

    def __init__(self, predictor: Predictor, treatment: Treatment, size: int) -> None:
        self._predictor = predictor
        self._game = treatment.game
        self._matches: list[list[Any]] = [[] for _ in range(size)]

    def begin_match(self) -> None:
        for matches in self._matches:
            matches.append({"human": "", "bot": ""})

    def cooperate(self, playing: np.ndarray) -> np.ndarray:
        records = [self._matches[index] for index in np.flatnonzero(playing)]
        answers = self._predictor.recommend_move_batch(
            [{"game": self._game, "earlier": each[:-1], "history": each[-1]} for each in records]
        )
        choices = np.zeros_like(playing)
        choices[playing] = [answer["move"] == "C" for answer in answers]
        return choices

    def observe(self, own: np.ndarray, other: np.ndarray, playing: np.ndarray) -> None:
        for index in np.flatnonzero(playing):
            match = self._matches[index][-1]
            match["human"] += "C" if other[index] else "D"
            match["bot"] += "C" if own[index] else "D"
