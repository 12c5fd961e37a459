"""Players who follow a plain rule. They teach the model patterns, and test the bot.

A rule is a generator: it yields a move, and is sent the round as played, its own move first.
"""

from collections import defaultdict
from collections.abc import Callable, Generator
from itertools import cycle
from random import Random

import numpy as np

Rule = Generator[int, tuple[int, int]]
MakeRule = Callable[[np.ndarray, Random], Rule]
"""Takes the payoffs [2, own actions, the other's], with the player's own first."""


def best_of(values: list[float], rng: Random) -> int:
    """The index of the greatest value, drawn at random from a tie."""
    best = max(values)
    return rng.choice([index for index, value in enumerate(values) if value >= best - 1e-9])


def at_random(payoffs: np.ndarray, rng: Random) -> Rule:
    """Every action is as likely as any other."""
    while True:
        yield rng.randrange(payoffs.shape[1])


def biased(payoffs: np.ndarray, rng: Random) -> Rule:
    """At random, with favourites."""
    weights = [rng.expovariate(1) ** 2 for _ in payoffs[0]]
    while True:
        yield rng.choices(range(len(weights)), weights)[0]


def cycling(payoffs: np.ndarray, rng: Random) -> Rule:
    """The same one to eight moves, over and over."""
    weights = [rng.choice([1, 1, 4]) for _ in payoffs[0]]
    for move in cycle(rng.choices(range(len(weights)), weights, k=rng.randint(1, 8))):  # noqa: UP028
        yield move


def pulsing(payoffs: np.ndarray, rng: Random) -> Rule:
    """A cycle that is easy to overlook: one move, with another at a fixed interval."""
    usual, odd = rng.sample(range(payoffs.shape[1]), 2)
    for move in cycle([usual] * rng.randint(3, 6) + [odd]):  # noqa: UP028
        yield move


def by_table(payoffs: np.ndarray, rng: Random) -> Rule:
    """A fixed reply to each recent history: the last move or two of either side, or of both."""
    replies: dict[tuple, int] = defaultdict(lambda: rng.randrange(payoffs.shape[1]))
    moment, rounds = _moment_of(rng, rng.choice([1, 1, 2])), list[tuple[int, int]]()
    while True:
        rounds.append((yield replies[moment(rounds)]))


def win_stay_lose_shift(payoffs: np.ndarray, rng: Random) -> Rule:
    """Stays after a payoff above the game's average, and otherwise moves at random."""
    own, average = payoffs[0].tolist(), payoffs[0].mean()
    move = rng.randrange(len(own))
    while True:
        move, other = yield move
        if own[move][other] <= average and len(own) > 1:
            move = (move + rng.randrange(1, len(own))) % len(own)


def sticking(payoffs: np.ndarray, rng: Random) -> Rule:
    """Repeats a move with one chance after a best reply, and with another after anything else."""
    chances = (
        [rng.choice([0, 0.2, 0.8, 1])] * 2 if rng.random() < 0.6 else [rng.random(), rng.random()]
    )
    was_best, actions = (payoffs[0] == payoffs[0].max(axis=0)).tolist(), payoffs.shape[1]
    move = rng.randrange(actions)
    while True:
        move, other = yield move
        if rng.random() >= chances[was_best[move][other]]:
            move = (move + rng.randrange(1, actions)) % actions


def fictitious_play(payoffs: np.ndarray, rng: Random, keep: float = 1.0) -> Rule:
    """The best reply to the other's moves so far. With `keep` 0, to their last alone."""
    values = payoffs[0].mean(axis=1)
    while True:
        _, other = yield best_of(values.tolist(), rng)
        values = keep * values + payoffs[0, :, other]


def forgetful_play(payoffs: np.ndarray, rng: Random) -> Rule:
    """Fictitious play with a memory of any length."""
    return fictitious_play(payoffs, rng, rng.choice([0, 0, 0.5, 0.9, 0.98, 1]))


def pattern_matching(payoffs: np.ndarray, rng: Random) -> Rule:
    """The best reply to what the other did at moments like this one, perhaps a step deeper."""
    keep, moment = rng.choice([0, 0.8, 1, 1]), _moment_of(rng, rng.choice([1, 1, 2, 2, 3, 4]))
    values: dict[tuple, np.ndarray] = defaultdict(lambda: np.zeros(payoffs.shape[1]))
    steps, rounds = rng.choice([0, 0, 0, 1, 2]), list[tuple[int, int]]()
    while True:
        now = moment(rounds)
        move = best_of(values[now].tolist(), rng)
        for _ in range(steps):
            move = int(payoffs[0, :, payoffs[1, move].argmax()].argmax())
        rounds.append((yield move))
        values[now] = keep * values[now] + payoffs[0, :, rounds[-1][1]]


def _moment_of(rng: Random, depth: int) -> Callable[[list[tuple[int, int]]], tuple]:
    """What of the last `depth` rounds a rule looks at: its own moves, the other's, or both."""
    sides = rng.choice([slice(1), slice(1, 2), slice(2)])
    return lambda rounds: tuple(moves[sides] for moves in rounds[-depth:])


def play(players: list[Rule], rounds: int) -> list[bytes]:
    """The moves of each of two players, a byte a round."""
    played = [(next(players[0]), next(players[1]))]
    while len(played) < rounds:
        played.append((players[0].send(played[-1]), players[1].send(played[-1][::-1])))
    return [bytes(moves) for moves in zip(*played, strict=True)]
