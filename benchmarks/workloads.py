"""Seeded requests like those of a laboratory platform, drawn afresh for every body."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from nextmove import limits

Request = dict[str, Any]
Draw = Callable[[random.Random], Request]

HISTORY_ROUNDS = (0, 10, 100, 1000, 10_000, limits.REQUEST_ROUNDS)
GAME_ACTIONS = (2, 3, 10, 50, limits.ACTIONS)

_GAMES = [
    {"payoffs": {"R": reward, "S": 12, "T": 50, "P": 25}, "continuation": continuation}
    for reward in (32, 40, 48)
    for continuation in (0.5, 0.75)
]
_STRATEGIES = (  # P(C) in a first round, after the partner's C, and after their D
    (0.05, 0.1, 0.03),
    (0.9, 0.95, 0.1),
    (0.4, 0.8, 0.15),
    (0.95, 0.97, 0.6),
)
_THROWS = ["rock", "paper", "scissors"]
_MOST_EARLIER = 10
_SIZE_OF_A_WORKLOAD = 5000


@dataclass(frozen=True)
class Workload:
    path: str
    draw: Draw
    items: int | None = None
    """In each batch; None for single requests."""
    weight: int = 1
    """About how many ordinary requests one item is worth, which bounds how many are drawn."""
    distinct_items: int | None = None
    """For a batch that would take too long to draw in full: it repeats this many."""

    @property
    def route(self) -> str:
        return f"{self.path}/batch" if self.items else self.path

    @property
    def method(self) -> str:
        return self.route[1:].replace("-", "_").replace("/", "_")

    def requests(self) -> list[Request]:
        rng = random.Random(0)
        count = max(2, _SIZE_OF_A_WORKLOAD // (self.weight * (self.items or 1)))
        if self.items is None:
            return [self.draw(rng) for _ in range(count)]
        drawn = self.distinct_items or self.items
        pools = ([self.draw(rng) for _ in range(drawn)] for _ in range(count))
        return [{"items": pool * (self.items // drawn)} for pool in pools]


def play(rng: random.Random, strategy: tuple[float, ...], rounds: int) -> dict[str, str]:
    """A match between `strategy` and a partner drawn from the population."""
    strategies = (strategy, rng.choice(_STRATEGIES))
    moves: tuple[list[str], list[str]] = ([], [])
    situations = [0, 0]
    for _ in range(rounds):
        for side in (0, 1):
            moves[side].append("C" if rng.random() < strategies[side][situations[side]] else "D")
        situations = [1 if moves[1 - side][-1] == "C" else 2 for side in (0, 1)]
    return {"player": "".join(moves[0]), "partner": "".join(moves[1])}


def career(rng: random.Random, matches: int) -> tuple[Request, list[dict[str, str]]]:
    """A game, and one player's randomly ended matches in it."""
    game, strategy = rng.choice(_GAMES), rng.choice(_STRATEGIES)
    return game, [play(rng, strategy, _match_length(rng, game)) for _ in range(matches)]


def player(rng: random.Random) -> Request:
    """Somebody in mid-match, with up to ten matches behind them."""
    game, (*earlier, current) = career(rng, rng.randint(0, _MOST_EARLIER) + 1)
    history = {side: moves[:-1] for side, moves in current.items()}
    return {"history": history, "earlier": earlier, "game": game}


def long_match(rng: random.Random, rounds: int) -> Request:
    return {"history": play(rng, rng.choice(_STRATEGIES), rounds), "game": rng.choice(_GAMES)}


def against_bot(rng: random.Random, draw: Draw = player) -> Request:
    def renamed(match: dict[str, str]) -> dict[str, str]:
        return {"human": match["player"], "bot": match["partner"]}

    request = draw(rng)
    request["history"] = renamed(request["history"])
    if "earlier" in request:
        request["earlier"] = [renamed(match) for match in request["earlier"]]
    return request


def matrix_game(rng: random.Random, actions: int, **fields: Any) -> Request:
    def payoffs() -> list[list[int]]:
        return [rng.choices(range(101), k=actions) for _ in range(actions)]

    return {"row_payoffs": payoffs(), "col_payoffs": payoffs(), **fields}


def games_of(actions: int, items: int | None = None, **fields: Any) -> Workload:
    draw = partial(matrix_game, actions=actions, **fields)
    return Workload("/predict-distribution", draw, items, weight=1 + actions**2 // 20)


def histories_of(rounds: int) -> list[Workload]:
    """For each repeated-game endpoint, a match that has lasted `rounds` so far."""
    draw, weight = partial(long_match, rounds=rounds), 1 + rounds // 20
    return [
        Workload(MOVES.path, draw, weight=weight),
        Workload(CLUSTERS.path, draw, weight=weight),
        Workload(RECOMMENDATIONS.path, partial(against_bot, draw=draw), weight=weight),
    ]


def _match_length(rng: random.Random, game: Request) -> int:
    rounds = 1
    while rng.random() < game["continuation"]:
        rounds += 1
    return rounds


MOVES = Workload("/predict-move", player)
CLUSTERS = Workload("/assign-cluster", player)
RECOMMENDATIONS = Workload("/recommend-move", against_bot)
GAMES = games_of(3)
SINGLES = (MOVES, CLUSTERS, RECOMMENDATIONS, GAMES)
BATCH_ITEMS = 1000


def throwing(rng: random.Random, rounds: int, actions: int = 3, **fields: Any) -> Request:
    """Somebody `rounds` into a match of rock-paper-scissors, or of one larger game."""
    is_small = actions == len(_THROWS)
    game = {"name": "rock_paper_scissors"} if is_small else matrix_game(random.Random(0), actions)
    labels = _THROWS if is_small else [str(action) for action in range(actions)]
    history = {side: rng.choices(labels, k=rounds) for side in ("player", "partner")}
    return {"game": game, "history": history, **fields}


def matrix_matches(path: str, rounds: int, actions: int = 3, **fields: Any) -> Workload:
    """Requests to a repeated-game route, about a game that is no dilemma."""
    draw = partial(throwing, rounds=rounds, actions=actions, **fields)
    is_bot, weight = path == RECOMMENDATIONS.path, 2 + rounds // 20 + actions**2 // 20
    return Workload(path, partial(against_bot, draw=draw) if is_bot else draw, weight=weight)
