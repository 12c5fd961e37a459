"""A dropout's moves, drawn from the service's model of that person.

Each request is built afresh from the rounds in oTree's database. Pairs play at their own speed, so
one dropout may be in two matches at once, and a history kept on the participant would mix them.
"""

import logging
import random
import secrets
from itertools import groupby
from os import environ

from nextmove_client import Client, RejectedError, UnavailableError
from otree.api import BasePlayer

from .game import Json, is_symmetric, matrices_of, side_of

_log = logging.getLogger(__name__)

_URL, _KEY = environ.get("NEXTMOVE_URL", "http://127.0.0.1:3000"), environ.get("NEXTMOVE_KEY")
# oTree serves one page at a time, so a slow answer would stall every participant.
_service = Client(_URL, _KEY, timeout=float(environ.get("NEXTMOVE_TIMEOUT", "0.5")))


def checked_matrices(game: Json) -> Json:
    """The game's matrices, once the service has shown that it can stand in at it."""
    try:
        with Client(_URL, _KEY, timeout=max(_service.timeout, 10)) as patient:
            patient.predict_move(game=game)
            return matrices_of(game, patient)
    except UnavailableError as error:
        raise RuntimeError(f"start nextmove, or set NEXTMOVE_URL: {error}") from None
    except RejectedError as error:
        setting = "NEXTMOVE_KEY" if error.status == 401 else "NEXTMOVE_URL and the session's `game`"
        raise RuntimeError(f"check {setting}: nextmove refused the session: {error}") from None


def play_for(player: BasePlayer, rounds: int) -> None:
    """Make this round's move, in a match of so many `rounds`. No fault of the service stops it."""
    *earlier, history = _matches(player, rounds)
    request = {"game": history.pop("game"), "history": history, "earlier": earlier}
    player.automated = True
    try:
        answer = _service.predict_move(**request, stand_in=True, seed=secrets.randbits(53))
        player.move = answer["sampled_move"]
    except (UnavailableError, RejectedError) as error:
        _log.error("the stand-in plays its fallback: %s", error)
        player.move, player.fallback = _fallback(player, history["partner"]), True


def _matches(player: BasePlayer, rounds: int) -> list[Json]:
    """What has been played so far of each of their matches, up to this one."""
    matches = []
    for _, each in groupby(player.in_all_rounds(), key=lambda row: row.subsession.match):
        rows = list(each)
        played = [row for row in rows if row.group.settled]
        match = {
            "game": {**player.session.matrices, "role": rows[0].role, "rounds": rounds},
            "player": [row.move for row in played],
            "partner": [row.partner_move for row in played],
            "automated": [row.subsession.round_in_match for row in played if row.automated],
        }
        matches.append(match)
    return matches


def _fallback(player: BasePlayer, partner_moves: list[str]) -> str:
    """Tit for tat in a symmetric game of two actions, and a random move in any other."""
    side = side_of(player.session.matrices, player.role)
    if len(side.actions) != 2 or not is_symmetric(player.session.matrices):
        return random.choice(side.actions)
    best_for_both = max(side.actions, key=lambda action: side.payoff(action, action))
    return partner_moves[-1] if partner_moves else best_for_both
