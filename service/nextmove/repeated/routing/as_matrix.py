"""A request in the matrix model's terms: a match in progress, and the career that came before."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from nextmove.repeated.clusters import cluster_index
from nextmove.repeated.matches import SIDES, in_character, match_is_over, moves_beside_profile
from nextmove.repeated.matrix.career import CAREER
from nextmove.repeated.matrix.model import Question
from nextmove.repeated.matrix.packing import on_seat, played_match
from nextmove.repeated.matrix.replay import blank_career, fold
from nextmove.repeated.matrix.seat import Seat, resolve_game
from nextmove.repeated.memory.encoding import decode_memory
from nextmove.repeated.memory.layouts import DILEMMA_RECORD
from nextmove.repeated.routing.case import Case, Kind
from nextmove.schema import Note, unused_input

_NOT_READ = "the model of matrix games does not use this"
_BEFORE_EACH_SITUATION = (
    (b"", b""),
    (b"\0", b"\0"),
    (b"\0", b"\1"),
    (b"\1", b"\0"),
    (b"\1", b"\1"),
)
"""For the first five rates of a dilemma's profile: the moves that lead to it, with 0 for C."""


def career_of(case: Case) -> np.ndarray | None:
    """After every finished match that was no dilemma, or None if there has been none."""
    career = None if case.memory.career is None else case.memory.career.copy()
    for past in case.earlier:
        if past.seat and past.kind is not Kind.DILEMMA:
            career = blank_career() if career is None else career
            fold(played_match(past.match, past.seat, f"earlier[{past.position}]"), career)
    return career


def as_question(
    case: Case, career: np.ndarray | None, dilemmas: str | None, clusters: Sequence[str]
) -> Question:
    """`dilemmas` is the `memory` of the person's dilemmas, those in `earlier` included."""
    request = in_character(case.request)
    if "profile" in request and (error := moves_beside_profile(request)):
        raise error
    seat = case.seat or resolve_game({"name": "coordination"})  # a profile needs no game
    assert seat is not None
    match = played_match(request.get("history", {}), seat, "history")
    if len(match.own) >= match.last_round:
        raise match_is_over()
    matches = 0 if career is None else int(career.view(CAREER)["matches"][0])
    career = blank_career() if career is None else career
    if dilemmas is not None:
        record = np.frombuffer(decode_memory(dilemmas), DILEMMA_RECORD)[0]
        matches += int(record["experience"])
        if "payoffs" in seat.stated:
            career = _with_gameless_matches(career, record, seat)
    cluster = cluster_index(clusters, request["cluster"]) if "cluster" in request else None
    return Question(request, seat, match, career, matches, cluster, list(_notes(case, seat)))


def _with_gameless_matches(career: np.ndarray, record: np.void, seat: Seat) -> np.ndarray:
    """Matches that named no game were stored with the dilemmas, and may have been of this one.

    Only their tallies are left, so each is played again as one move with the tally's weight.
    """
    tallies = record["profile"][: len(_BEFORE_EACH_SITUATION)]
    share = min(record["unsettled"][0] / max(tallies.sum(), 1), 1)
    career = career.copy()
    for (own, partner), (defected, cooperated) in zip(_BEFORE_EACH_SITUATION, tallies, strict=True):
        for move, times in ((b"\0", cooperated), (b"\1", defected)):
            if share * times:
                lesson = blank_career()
                fold(
                    on_seat(seat, own + move, partner + move, b"\1" * len(own)),
                    lesson,
                    float(share * times),
                )
                career += lesson
    return career


def _notes(case: Case, seat: Seat) -> Iterator[Note]:
    request = case.request
    if "noise" in seat.stated:
        yield unused_input("game.noise", _NOT_READ)
    for name in request.get("context", ()):
        yield unused_input(f"context.{name}", _NOT_READ)
    if "matches_played" in request:
        yield unused_input("matches_played", _NOT_READ)
    history: Any = request.get("history", {})
    if "player_realized" in history:
        yield unused_input("player_realized", _NOT_READ)
    if "payoffs" in seat.stated:
        moves = {move for side in SIDES for move in history.get(side, ())}
        if not moves.isdisjoint("Xx"):
            yield unused_input(
                "history", "outside a dilemma, a move marked X counts as not recorded"
            )
        if any(isinstance(move, float) and 0 < move < 1 for move in moves):
            yield unused_input(
                "history.partner", "a share of neighbours counts as the majority's move"
            )
