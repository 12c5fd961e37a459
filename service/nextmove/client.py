"""A client for the nextmove service. It needs only the standard library: copy it anywhere.

client = Client("http://127.0.0.1:3000")
person = Person(client, {"name": "rock_paper_scissors", "rounds": 30})
bot_move = person.recommend(fallback="rock").move
person.record(player="paper", partner=bot_move)
person.finish_match()
"""

from __future__ import annotations

import json
import logging
import secrets
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from numbers import Integral
from typing import Any, NamedTuple
from urllib.parse import urlsplit

_log = logging.getLogger(__name__)

_LETTERS = ("C", "D", "X", "?")
_MATRIX_FIELDS = ("name", "nfg", "row_payoffs")
_BOT_NAMES = {"player": "human", "partner": "bot", "player_realized": "human_realized"}


class UnavailableError(Exception):
    """No answer in time: the service is down, slow or overloaded. A fallback covers this."""


class RejectedError(Exception):
    """The service refused the request. No fallback covers this, since it would hide a mistake."""

    def __init__(self, status: int, code: str, message: str, field: str | None) -> None:
        super().__init__(status, code, message, field)
        self.status, self.code, self.message, self.field = status, code, message, field

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message


class Client:
    """Keeps its connections open, and may be shared between threads. `timeout` is in seconds."""

    def __init__(
        self, url: str = "http://127.0.0.1:3000", api_key: str | None = None, timeout: float = 0.5
    ) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.username:
            raise ValueError("the URL must be like http://host:port, with any key in `api_key`")
        self.url, self.timeout = url, timeout
        self._address, self._prefix = parts.netloc, parts.path.rstrip("/")
        self._connection_type = HTTPSConnection if parts.scheme == "https" else HTTPConnection
        self._headers = {"Content-Type": "application/json"}
        if api_key:
            self._headers["Authorization"] = f"Bearer {api_key}"
        self._idle: deque[HTTPConnection] = deque()

    def predict_move(self, **fields: Any) -> dict[str, Any]:
        return self.post("/predict-move", fields)

    def assign_cluster(self, **fields: Any) -> dict[str, Any]:
        return self.post("/assign-cluster", fields)

    def recommend_move(self, **fields: Any) -> dict[str, Any]:
        return self.post("/recommend-move", fields)

    def predict_distribution(self, **fields: Any) -> dict[str, Any]:
        return self.post("/predict-distribution", fields)

    def games(self) -> dict[str, dict[str, Any]]:
        """The well-known games by name, each with its labels and payoffs."""
        return self._ask("/games", None)["games"]

    def post(self, path: str, request: dict[str, Any]) -> dict[str, Any]:
        """The answer of any endpoint, such as `/predict-move/batch`."""
        return self._ask(path, json.dumps(request, allow_nan=False).encode())

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, path: str, body: bytes | None) -> dict[str, Any]:
        try:
            status, content = self._send(self._prefix + path, body)
            if status == 200:
                return json.loads(content)
        except (OSError, HTTPException, json.JSONDecodeError, UnicodeDecodeError) as error:
            raise UnavailableError(f"no answer from {self.url}: {error!r}") from error
        if status >= 500 or status in (408, 429):
            raise UnavailableError(f"{self.url} answered with status {status}")
        raise _rejection(status, content)

    def _send(self, path: str, body: bytes | None) -> tuple[int, bytes]:
        deadline = time.monotonic() + self.timeout
        # There may be no idle connection, or the service may have closed it. Requests change
        # nothing there, so sending one again is safe.
        with suppress(IndexError, ConnectionError):
            return self._exchange(self._idle.pop(), path, body, deadline)
        return self._exchange(self._connection_type(self._address), path, body, deadline)

    def _exchange(
        self, connection: HTTPConnection, path: str, body: bytes | None, deadline: float
    ) -> tuple[int, bytes]:
        try:
            if connection.sock is None:
                connection.timeout = _time_left(deadline)
                connection.connect()
            channel = connection.sock
            channel.settimeout(_time_left(deadline))
            connection.request("GET" if body is None else "POST", path, body, self._headers)
            channel.settimeout(_time_left(deadline))
            response = connection.getresponse()
            content = response.read()
        except BaseException:
            connection.close()  # or its late answer would be taken for the next request's
            raise
        self._idle.append(connection)
        return response.status, content


def _time_left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 1e-3)


def _rejection(status: int, content: bytes) -> RejectedError:
    try:
        error = json.loads(content)["error"]
        return RejectedError(status, error["code"], error["message"], error["field"])
    except (ValueError, LookupError, TypeError):  # a proxy's own page
        return RejectedError(status, "http", f"refused with status {status}", None)


class Decision(NamedTuple):
    move: str
    answer: dict[str, Any] | None
    """The service's whole answer, or None if `move` is the fallback."""

    @property
    def is_fallback(self) -> bool:
        return self.answer is None


class Person:
    """One person's match in progress, and the `memory` of their finished ones.

    `state` is plain JSON. Store it between page loads, and pass it back to carry on. Without
    one they start as a newcomer. `seed`, random by default, fixes the draws of their stand-in and
    of the bot, so keep the state from the player.

    Each decision takes a `fallback`: a move to play while the service is unavailable, or None to
    raise UnavailableError. Other keywords, such as `skill`, go into the request.
    """

    def __init__(
        self,
        client: Client,
        game: dict[str, Any] | None = None,
        *,
        state: dict[str, Any] | None = None,
        seed: int | None = None,
    ) -> None:
        self.client, self.game = client, game or {}
        self.state = deepcopy(state) if state else {"past": {"earlier": []}, "history": {}}
        if seed is not None or "seed" not in self.state:
            self.state["seed"] = secrets.randbits(53) if seed is None else seed

    def record(
        self,
        *,
        player: str | int | None,
        partner: str | float | None,
        automated: bool = False,
        realized: str | int | None = None,
    ) -> None:
        """Add a round: what this person chose, and what they saw their partner do.

        None is a move that was not recorded. `automated` marks one by a time-out or a stand-in,
        and `realized` is what noise made of it.
        """
        moves = {
            "player": _move(self.game, "player", player),
            "partner": _move(self.game, "partner", partner),
            "player_realized": _move(self.game, "realized", realized),
        }
        history = self.state["history"]
        played = len(history.get("player", ()))
        for side, move in moves.items():
            if side in history or side != "player_realized" or realized is not None:
                history.setdefault(side, [_move(self.game, side, None)] * played).append(move)
        if automated:
            history.setdefault("automated", []).append(played + 1)

    def finish_match(self) -> None:
        """Fold the match into `memory`. While the service is unavailable it is kept whole."""
        if self.state["history"]:
            game = deepcopy(self.game)
            self.state["past"]["earlier"].append({**self.state["history"], "game": game})
            self.state["history"] = {}
        try:
            memory = self.client.assign_cluster(**self.state["past"])["memory"]
        except UnavailableError as error:
            _log.warning("keeping the finished match until the next one ends: %s", error)
        else:
            self.state["past"] = {"memory": memory, "earlier": []}

    def predict(self, *, fallback: str | None, **fields: Any) -> Decision:
        """This person's likeliest next move."""
        return self._decide("/predict-move", {**self._request(), **fields}, "move", fallback)

    def stand_in(self, *, fallback: str | None, **fields: Any) -> Decision:
        """A move drawn as this person would play. Record it as `automated`."""
        request = {**self._request(), "seed": self.state["seed"], "stand_in": True, **fields}
        return self._decide("/predict-move", request, "sampled_move", fallback)

    def recommend(self, *, fallback: str | None, **fields: Any) -> Decision:
        """The move for a bot that is this person's partner."""
        # With the stand-in's own seed, the two would draw in step.
        request = {**self._request(), "seed": ~self.state["seed"]}
        request["history"] = _for_bot(request["history"])
        request["earlier"] = [_for_bot(match) for match in request["earlier"]]
        return self._decide("/recommend-move", {**request, **fields}, "move", fallback)

    def _request(self) -> dict[str, Any]:
        return {"game": self.game, "history": self.state["history"], **self.state["past"]}

    def _decide(
        self, path: str, request: dict[str, Any], key: str, fallback: str | None
    ) -> Decision:
        if fallback is not None:
            actions = _actions(self.game, of_partner=path == "/recommend-move")
            fallback = _label(fallback, actions, "fallback")
        try:
            answer = self.client.post(path, request)
        except UnavailableError as error:
            if fallback is None:
                raise
            _log.warning("playing the fallback, %s: %s", fallback, error)
            return Decision(fallback, None)
        return Decision(answer[key], answer)


def _is_matrix(game: dict[str, Any]) -> bool:
    return any(game.get(field) is not None for field in _MATRIX_FIELDS)


def _actions(game: dict[str, Any], of_partner: bool) -> Sequence[str] | None:
    """One side's labels, or None where only the service knows them."""
    if not _is_matrix(game):
        return ("C", "D")
    rows = game.get("row_payoffs")
    if not rows:
        return None
    is_row = (game.get("role") == "col") == of_partner
    field, count = ("row_actions", len(rows)) if is_row else ("col_actions", len(rows[0]))
    return game.get(field) or [str(number) for number in range(count)]


def _move(game: dict[str, Any], name: str, move: Any) -> str | float | None:
    """`move` as a history holds it."""
    if _is_matrix(game):
        return None if move is None else _label(move, _actions(game, name == "partner"), name)
    if move is None:
        return "?"
    is_number = isinstance(move, (int, float)) and not isinstance(move, bool)
    if name == "partner" and is_number and 0 <= move <= 1:  # the share who cooperated
        return move
    return _label(move.upper() if isinstance(move, str) else move, _LETTERS, name)


def _label(move: object, labels: Sequence[str] | None, name: str) -> str:
    is_label = isinstance(move, (str, Integral)) and not isinstance(move, bool)
    if not is_label or (labels is not None and str(move) not in labels):
        wanted = ", ".join(labels or ["the game's labels"])
        raise ValueError(f"{name} must be one of {wanted}, not {move!r}")
    return str(move)


def _for_bot(match: dict[str, Any]) -> dict[str, Any]:
    return {_BOT_NAMES.get(name, name): moves for name, moves in match.items()}
