"""A request's `game`, however it is spelled, as the person being predicted sees it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import Any

import msgspec
import numpy as np

from nextmove.errors import InvalidInputError
from nextmove.games.matrix_game import MatrixGame
from nextmove.games.requests import game_of
from nextmove.games.schema import MatrixFields
from nextmove.repeated.matrix.counts import UNSEEN
from nextmove.repeated.matrix.table import GameTable, table_of
from nextmove.repeated.requests import Game, Payoffs, is_dilemma

_SMALL_GAME_BYTES = 1024
_LETTERS = {"C": 0, "c": 0, "D": 1, "d": 1} | dict.fromkeys(["X", "x", "?", None], UNSEEN)


@dataclass(eq=False)
class Seat:
    """One side of a repeated game. Seats are cached, so each works out what it needs only once."""

    game: MatrixGame
    """With the person on the rows."""
    labels: list[str]
    partner_labels: list[str]
    rules: Game
    """The `game` as the request stated it."""

    @cached_property
    def cooperation(self) -> tuple[int, int] | None:
        """In a prisoner's dilemma, the action that cooperates: the person's, and the partner's."""
        if self.game.shape != (2, 2):
            return None
        for row, col in product(range(2), repeat=2):
            own, other = self.game.payoffs[:, :: 1 - 2 * row, :: 1 - 2 * col]
            if (own == other.T).all() and is_dilemma(_as_payoffs(own)):
                return (row, col) if not self.rules.payoffs or row == 0 else None
        return None

    @cached_property
    def dilemma_payoffs(self) -> Payoffs:
        """R, S, T and P, where `cooperation` says that this is a dilemma."""
        row, col = self.cooperation or (0, 0)
        return _as_payoffs(self.game.payoffs[0, :: 1 - 2 * row, :: 1 - 2 * col])

    @cached_property
    def table(self) -> GameTable:
        """The game as the matrix model reads it."""
        return table_of(self.game)

    @cached_property
    def actions_by_move(self) -> tuple[dict[Any, int], dict[Any, int]]:
        """For the person and for the partner, the action that each way of writing a move means."""
        if self.rules.payoffs:
            return _LETTERS, _LETTERS
        return _actions_by_move(self.labels), _actions_by_move(self.partner_labels)


def resolve_game(game: Game, field: str = "game") -> Seat | None:
    """None for a game that has neither `payoffs` nor a matrix. Errors are placed within `field`."""
    if not game.payoffs and not game.has_matrix:
        return None
    spelled = msgspec.json.encode(game)
    try:
        return (_small_seats if len(spelled) <= _SMALL_GAME_BYTES else _large_seats)(spelled)
    except InvalidInputError as error:
        raise type(error)(error.message, f"{field}.{error.field}") from None


def _seat_of(spelled: bytes) -> Seat:
    stated = msgspec.json.decode(spelled, type=Game)
    if stated.continuation is not None and stated.rounds:
        raise InvalidInputError("give `continuation` or `rounds`, not both", "rounds")
    if stated.payoffs and not stated.has_matrix:
        own = np.reshape(msgspec.structs.astuple(stated.payoffs), (2, 2))
        return Seat(MatrixGame(np.array([own, own.T])), ["C", "D"], ["C", "D"], stated)
    if stated.payoffs or stated.mode:
        name = "payoffs" if stated.payoffs else "mode"
        other = min(stated.stated().keys() & MatrixFields.__struct_fields__)
        raise InvalidInputError(f"give the game as `{name}` or with `{other}`, not both", name)
    game = game_of(stated)
    labels = [
        _labels(game.row_actions, game.shape[0], "row"),
        _labels(game.col_actions, game.shape[1], "col"),
    ]
    if stated.role == "col":
        return Seat(game.swapped(), labels[1], labels[0], stated)
    return Seat(game, labels[0], labels[1], stated)


# A platform plays a few games many times over.
_small_seats, _large_seats = lru_cache(maxsize=512)(_seat_of), lru_cache(maxsize=4)(_seat_of)


def _labels(given: list[str] | None, count: int, role: str) -> list[str]:
    if not given or not any(given):
        return [str(index) for index in range(count)]
    label, times = Counter(given).most_common(1)[0]
    if times > 1:
        message = f"moves are named by their labels, and {times} actions are called {label[:60]!r}"
        raise InvalidInputError(f"{message}: give each its own", f"{role}_actions")
    return given


def _actions_by_move(labels: list[str]) -> dict[Any, int]:
    actions: dict[Any, int] = {None: UNSEEN}
    for action, label in enumerate(labels):
        actions[label] = action
        if label.removeprefix("-").isdecimal() and str(int(label)) == label:
            actions[int(label)] = action
    return actions


def _as_payoffs(own: np.ndarray) -> Payoffs:
    return Payoffs(*own.ravel().tolist())
