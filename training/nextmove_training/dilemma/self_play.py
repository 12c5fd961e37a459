"""Laboratory sessions that a model plays against itself, in games like those it was trained on."""

from typing import Any

import numpy as np
import polars as pl
from msgspec import convert

from nextmove.bundles.manifest import DEFAULT_MODE
from nextmove.files.logs.columns import as_decisions
from nextmove.repeated.dilemma.model import DilemmaModel
from nextmove.repeated.requests import MoveRequest

Ranges = dict[str, tuple[float, float]]

_SESSIONS, _SEATS = 160, 4
_MOST_ROUNDS = 100
_USUAL_CONTINUATION = 0.8
_SMALLEST_STAKE = 0.05
_SHARES = {"rounds": 0.35, "noise": 0.2, "neighbors": 0.15, "time_resource": 0.5}
"""Of the sessions that have each, where the model's training data had it."""
_COLUMNS = ("session", "player", "match", "round", "move", "move_realized", "partner_share")


class _Session:
    """A few newcomers, paired afresh for each match. In a network each faces all the others."""

    def __init__(self, number: int, ranges: Ranges, mode: str, rng: np.random.Generator) -> None:
        self.game, self.context = _draw_setting(ranges, mode, rng)
        self.rounds = _MOST_ROUNDS * rng.uniform(0.1, 1)
        self.rows: list[tuple[Any, ...]] = []
        self._number, self._rng = number, rng
        # Each has a lasting bent on the odds of C, so that unusual records are met too.
        self._bents = rng.lognormal(sigma=0.7, size=_SEATS)
        self._matches: list[list[dict[str, str]]] = [[] for _ in range(_SEATS)]
        self._begin_match()

    def requests(self) -> list[Any]:
        shared = {"game": self.game, "context": self.context}
        return [shared | {"earlier": each[:-1], "history": each[-1]} for each in self._matches]

    def play(self, p_cooperate: np.ndarray) -> None:
        draws, slips = self._rng.random((2, _SEATS))
        chosen = draws / (1 - draws) < self._bents * p_cooperate / (1 - p_cooperate)
        realized = chosen ^ (slips < self.game.get("noise", 0))
        seen = self._faces @ realized
        for seat, moves in enumerate(np.column_stack([chosen, realized, seen]).tolist()):
            self._record(seat, *moves)
        self._left -= 1
        if not self._left:
            self._begin_match()

    def setting(self) -> dict[str, Any]:
        """The columns that all of its rows share."""
        stated = {"session": self._number, **self.game, **self.context}
        return stated.pop("payoffs", {}) | stated

    def _begin_match(self) -> None:
        ends = 1 - self.game.get("continuation", _USUAL_CONTINUATION)
        self._left = self.game.get("rounds") or self._rng.geometric(max(ends, 1 / _MOST_ROUNDS))
        seats = np.eye(_SEATS)
        pairs = seats[np.arange(_SEATS) ^ self._rng.integers(1, _SEATS)]
        self._faces = (1 - seats) / (_SEATS - 1) if "neighbors" in self.context else pairs
        for matches in self._matches:
            matches.append({"player": "", "partner": ""})

    def _record(self, seat: int, chosen: float, realized: float, seen: float) -> None:
        match, move = self._matches[seat][-1], _letter(chosen)
        match["player"] += move
        match["partner"] += _letter(seen)
        place = (self._number, seat, len(self._matches[seat]), len(match["player"]))
        self.rows.append((*place, move, _letter(realized), seen))


def play_itself(model: DilemmaModel, mode: str, rng: np.random.Generator) -> pl.DataFrame:
    """A decisions table, with every move drawn from what the model of `mode` predicts."""
    ranges = model.modes[mode].entry.ranges
    sessions = [_Session(number, ranges, mode, rng) for number in range(_SESSIONS)]
    for played in range(_MOST_ROUNDS):
        if playing := [session for session in sessions if played < session.rounds]:
            requests = [each for session in playing for each in session.requests()]
            answers = model.predict(convert(requests, list[MoveRequest]))
            chances = np.reshape([answer["p_cooperate"] for answer in answers], (-1, _SEATS))
            for session, p_cooperate in zip(playing, chances, strict=True):
                session.play(p_cooperate)
    rows = pl.DataFrame([row for each in sessions for row in each.rows], _COLUMNS, orient="row")
    settings = pl.DataFrame([each.setting() for each in sessions], infer_schema_length=None)
    return as_decisions(rows.join(settings, on="session"))


def _letter(share: float) -> str:
    return "C" if share >= 0.5 else "D"


def _draw_setting(
    ranges: Ranges, mode: str, rng: np.random.Generator
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A request's `game` and its `context`."""
    game: dict[str, Any] = {
        name: rng.uniform(*ranges[name])
        for name in ("continuation", *_SHARES)
        if name in ranges and rng.random() < _SHARES.get(name, 1)
    }
    game |= {name: round(game[name]) for name in ("rounds", "neighbors") if name in game}
    context: dict[str, Any] = {
        name: game.pop(name) for name in ("neighbors", "time_resource") if name in game
    }
    if "rounds" in game:
        game.pop("continuation", None)
    if mode != DEFAULT_MODE:
        game["mode"] = mode
    elif "gain" in ranges:
        spans = np.log(np.maximum([ranges["gain"], ranges["loss"]], _SMALLEST_STAKE))
        gain, loss = np.exp(rng.uniform(*spans.T)).tolist()
        game["payoffs"] = {"R": 1.0, "S": -loss, "T": 1 + gain, "P": 0.0}
    return game, context
