"""Lessons in what the laboratory studies of repeated games are too few to show.

Simulated players teach it to pick up a plain pattern in a game of any size, and to expect the
obvious. They back no claim about people. Their first rounds show no pattern yet, and are left out.
"""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from nextmove.files.games.observations import Observation
from nextmove.games.matrix_game import MatrixGame
from nextmove.games.named import NAMED_GAMES
from nextmove.repeated.matrix.replay import PlayedMatch
from nextmove.repeated.matrix.table import table_of
from nextmove_training.matrix import rules
from nextmove_training.matrix.examples import Decided, decided_at
from nextmove_training.matrix.rules import MakeRule

_RULES: dict[MakeRule, float] = {
    rules.at_random: 1.5,
    rules.biased: 1,
    rules.cycling: 2,
    rules.pulsing: 1,
    rules.sticking: 1,
    rules.by_table: 2,
    rules.win_stay_lose_shift: 0.5,
    rules.forgetful_play: 1.5,
    rules.pattern_matching: 3,
}
_SIZES = {2: 6, 3: 5, 4: 1, 6: 1, 12: 0.3}
_SLIPS = (0, 0, 0, 0.02, 0.1, 0.3, 0.5, 0.7)
_FIRST_LEARNED, _ROUNDS_KEPT = 6, 70
_SENSIBLE = 0.96
"""How often a person takes an action that is plainly right."""


def patterned_play(pairs: int, seed: int) -> Iterator[Decided]:
    """Both sides of matches between rules, which slip now and then and may change their minds."""
    rng = Random(seed)
    for _ in range(pairs):
        people = [rng.getrandbits(32), rng.getrandbits(32)]
        for match in _match_between(people, rng.choice([30, 60, 150, 400]), rng):
            late = range(_FIRST_LEARNED, len(match.own))
            kept = [
                each for each in late if rng.random() < min(each / 25, _ROUNDS_KEPT / len(late))
            ]
            yield decided_at(match, np.array(kept))


def carried_play(pairs: int, seed: int) -> Iterator[Decided]:
    """Early rounds by players who have kept to the same rule in a match of another game."""
    rng = Random(seed)
    for _ in range(pairs):
        people = [rng.getrandbits(32), rng.getrandbits(32)]
        earlier, later = (
            _match_between(people, rounds, rng) for rounds in (rng.choice([15, 60]), 10)
        )
        for before, match in zip(earlier, later, strict=True):
            yield decided_at(match, np.arange(1, len(match.own)), before)


def obvious_play(games: int, seed: int) -> Iterator[Decided]:
    """Games with an outcome that is best for both: openings where it is safe, and settled pairs."""
    rng = Random(seed)
    for number in range(games):
        is_opening = number % 4 > 0
        game = _with_an_ideal(rng, is_dominant=is_opening)
        rows = game.payoffs.shape[1]
        settled = bytes(0 if is_opening else rng.randint(8, 40))
        move = 0 if rng.random() < (_SENSIBLE if is_opening else 0.985) else rng.randrange(rows)
        last_round = rng.choice([np.inf, len(settled) + 1, len(settled) + 10])
        match = PlayedMatch(
            table_of(game), settled + bytes([move]), settled + bytes(1), last_round=last_round
        )
        yield decided_at(match, np.array([len(settled)]))


def slips_from_the_obvious(games: int, seed: int) -> Iterator[Decided]:
    """Somebody who has missed an action that is plainly right soon comes back to it."""
    rng = Random(seed)
    for _ in range(games):
        game, rounds = _with_an_ideal(rng, is_dominant=True), rng.choice([4, 8, 20])
        _, rows, cols = game.payoffs.shape
        own = [0 if rng.random() < _SENSIBLE else rng.randrange(rows) for _ in range(rounds)]
        slip, wandering = rng.randrange(rounds // 2), rng.choice([0, 0.2, 1])
        own[slip] = rng.randrange(1, rows)
        partner = bytes(rng.randrange(cols) * (rng.random() < wandering) for _ in own)
        match = PlayedMatch(table_of(game), bytes(own), partner)
        yield decided_at(match, np.arange(slip + 1, min(slip + 5, rounds)))


def first_moves(observations: Sequence[Observation], seed: int) -> Iterator[Decided]:
    """Real people's choices in one-shot games, as openings: a few drawn from each game's shares."""
    rng = Random(seed)
    for each in observations:
        inputs, _ = decided_at(
            PlayedMatch(table_of(each.game), bytes(1), bytes(1)), np.zeros(4, int)
        )
        yield (
            inputs,
            np.array(rng.choices(range(len(each.frequencies)), each.frequencies.tolist(), k=4)),
        )


def _with_an_ideal(rng: Random, *, is_dominant: bool) -> MatrixGame:
    """The first row and column meet in the outcome that is best for both."""
    rows = rng.choice([2, 2, 3, 3, 4, 6, 12, 40])
    payoffs = _random_payoffs(rows, rng.choice([2, 3, rows]), rng)
    margin = rng.choice([0.02, 0.1, 0.3, 1])
    if is_dominant:
        payoffs[0, 0] = payoffs[0].max(axis=0) + margin
    payoffs[:, 0, 0] = payoffs.max(axis=(1, 2)) + margin
    return MatrixGame(payoffs)


def _any_game(rng: Random) -> MatrixGame:
    if rng.random() < 0.3:
        return NAMED_GAMES["rock_paper_scissors"].game
    [size] = rng.choices(list(_SIZES), list(_SIZES.values()))
    payoffs = _random_payoffs(size, size, rng)
    kind = rng.choice(["any", "symmetric", "zero-sum", "coordination"])
    if kind == "coordination":
        payoffs += np.eye(size)
    elif kind != "any":
        payoffs[1] = payoffs[0].T if kind == "symmetric" else -payoffs[0]
    return MatrixGame(payoffs)


def _random_payoffs(rows: int, cols: int, rng: Random) -> np.ndarray:
    levels = rng.choice([2, 4, 10, 100])
    return (
        np.random.default_rng(rng.getrandbits(32)).integers(levels, size=(2, rows, cols)) / levels
    )


def _match_between(people: list[int], rounds: int, rng: Random) -> list[PlayedMatch]:
    """Each side's view of a match of any game. A person is the seed of their rules."""
    game = _any_game(rng)
    seats = [game, game.swapped()]
    moves = rules.play(
        [
            _fickle(seat.payoffs, Random(person), rng)
            for seat, person in zip(seats, people, strict=True)
        ],
        rounds,
    )
    return [
        PlayedMatch(table_of(seat), moves[side], moves[1 - side]) for side, seat in enumerate(seats)
    ]


def _fickle(payoffs: np.ndarray, person: Random, luck: Random) -> rules.Rule:
    slips, changes = person.choice(_SLIPS), person.choice([0, 0, 0, 0.01, 0.04])
    while True:
        rule = person.choices(list(_RULES), list(_RULES.values()))[0](payoffs, person)
        move = next(rule)
        while luck.random() >= changes:
            move = rule.send(
                (yield luck.randrange(payoffs.shape[1]) if luck.random() < slips else move)
            )
