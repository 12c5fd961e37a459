"""The bot beside three textbook players, against simple rules and stand-ins in five games."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from nextmove.evaluation.report.section import Cell, Section, Table
from nextmove.games.matrix_game import MatrixGame
from nextmove.games.named import NAMED_GAMES
from nextmove.games.nash import nash
from nextmove.predictor import Predictor
from nextmove_training.fitting.progress import with_progress
from nextmove_training.matrix import rules
from nextmove_training.matrix.rules import Rule

GAMES = ("matching_pennies", "stag_hunt", "chicken", "battle_of_the_sexes", "volunteers_dilemma")
_ROUNDS = 100
_SLIPS = 0.05

Player = Callable[[str, int, Random], Rule]
"""Takes the name of the game, and the side: 0 for the rows and 1 for the columns."""


def rivals(_: Path, matches: int = 10) -> Section:
    """Each contestant's mean payoff, as a share of the range of its payoffs."""
    predictor = Predictor(device="cpu")
    contestants: dict[str, Player] = {"Bot": partial(bot, predictor), **_TEXTBOOK}
    opponents = {name: partial(_slipping, each) for name, each in _SIMPLE.items()}
    opponents["Stand-in"] = partial(stand_in, predictor)
    earned = np.array(
        [
            [
                [mean_payoff(game, each, other, matches) for each in contestants.values()]
                for other in opponents.values()
            ]
            for game in with_progress(GAMES, "Five games")
        ]
    )
    groups = {"simple rules": earned[:, :-1].mean(axis=1), "stand-ins": earned[:, -1]}
    overall = [_row(f"Against {name}", each.mean(axis=0)) for name, each in groups.items()]
    by_game = [
        _row(f"{NAMED_GAMES[game].title}, against {name}", each[n])
        for name, each in groups.items()
        for n, game in enumerate(GAMES)
    ]
    by_opponent = [_row(name, earned[:, n].mean(axis=0)) for n, name in enumerate(opponents)]
    table = partial(
        Table, columns=["Opponents", *contestants, "The bot's lead over the best"], tolerance=0.02
    )
    return Section(
        title="The bot in five other games",
        text=f"This is a simulation, not a trial with people. Each contestant plays {matches} "
        f"matches of {_ROUNDS} rounds against each opponent. The simple rules move at random "
        f"{_SLIPS:.0%} of the time, and a stand-in is drawn from the model. Figures are the mean "
        "payoff, from 0 for the game's worst to 1 for its best, so higher is better.",
        tables=[
            table(caption="Mean of the five games", rows=overall),
            table(caption="Each game", rows=by_game),
            table(caption="Each opponent, over the five games", rows=by_opponent),
        ],
    )


def mean_payoff(
    game: str, contestant: Player, opponent: Player, matches: int, rounds: int = _ROUNDS
) -> float:
    """The contestant takes the columns. Every contestant meets the same opponents and luck."""
    payoffs, earned = NAMED_GAMES[game].game.payoffs[1], []
    for seed in range(matches):
        moves = rules.play(
            [opponent(game, 0, Random(seed)), contestant(game, 1, Random(-1 - seed))], rounds
        )
        earned.append(payoffs[tuple(map(list, moves))].mean())
    return float((np.mean(earned) - payoffs.min()) / np.ptp(payoffs))


def bot(predictor: Predictor, game: str, side: int, rng: Random, **fields: Any) -> Rule:
    """Plays what /recommend-move says, knowing only the game and the moves so far."""
    stated = {"name": game, "rounds": _ROUNDS + 1, "role": "row" if side else "col"}
    request = {"game": stated, "seed": rng.getrandbits(32), **fields}
    return _asking(
        lambda own, other: predictor.recommend_move(request, history={"bot": own, "human": other})[
            "move"
        ],
        game,
    )


def stand_in(predictor: Predictor, game: str, side: int, rng: Random) -> Rule:
    """Plays as the model expects a person to."""
    stated = {"name": game, "rounds": _ROUNDS + 1, "role": "col" if side else "row"}
    request = {"game": stated, "seed": rng.getrandbits(32)}
    return _asking(
        lambda own, other: predictor.predict_move(
            request, history={"player": own, "partner": other}
        )["sampled_move"],
        game,
    )


def following(rule: rules.MakeRule) -> Player:
    """A player who keeps to `rule`."""
    return lambda game, side, rng: rule(_from_side(game, side).payoffs, rng)


def _asking(ask: Callable[[list[str], list[str]], str], game: str) -> Rule:
    labels = NAMED_GAMES[game].game.row_actions or []
    own: list[str] = []
    other: list[str] = []
    while True:
        move, seen = yield labels.index(ask(own, other))
        own.append(labels[move])
        other.append(labels[seen])


def _from_side(game: str, side: int) -> MatrixGame:
    return NAMED_GAMES[game].game.swapped() if side else NAMED_GAMES[game].game


def _nash_play(game: str, side: int, rng: Random) -> Rule:
    [mix] = nash([NAMED_GAMES[game].game])[side].tolist()
    while True:
        yield rng.choices(range(len(mix)), mix)[0]


def _slipping(player: Player, game: str, side: int, rng: Random) -> Rule:
    rule, actions = player(game, side, Random(rng.random())), _from_side(game, side).shape[0]
    move = next(rule)
    while True:
        slip, chance = rng.randrange(actions), rng.random()
        move = rule.send((yield slip if chance < _SLIPS else move))


def _row(name: str, earned: np.ndarray) -> list[Cell]:
    return [name, *earned.tolist(), float(earned[0] - earned[1:].max())]


_TEXTBOOK: dict[str, Player] = {
    "Fictitious play": following(rules.fictitious_play),
    "Nash play": _nash_play,
    "Win-stay lose-shift": following(rules.win_stay_lose_shift),
}
_SIMPLE: dict[str, Player] = {
    **_TEXTBOOK,
    "Best reply to the last move": following(partial(rules.fictitious_play, keep=0)),
    "A cycle": following(rules.cycling),
    "Favourites at random": following(rules.biased),
    "A fixed reply to the last rounds": following(rules.by_table),
}
