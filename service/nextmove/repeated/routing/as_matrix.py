"""A request in the matrix model's terms: a match in progress, and the career that came before."""

from collections.abc import Iterator, Sequence

import numpy as np

from nextmove.repeated.clusters import cluster_index
from nextmove.repeated.matches import in_character, match_is_over, moves_beside_profile, sides_of
from nextmove.repeated.matrix.career import CAREER
from nextmove.repeated.matrix.model import Question
from nextmove.repeated.matrix.packing import on_seat, played_match
from nextmove.repeated.matrix.replay import blank_career, fold
from nextmove.repeated.matrix.seat import Seat, resolve_game
from nextmove.repeated.memory.encoding import decode_memory
from nextmove.repeated.memory.layouts import DILEMMA_RECORD
from nextmove.repeated.requests import Game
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
    if request.profile and (error := moves_beside_profile(request)):
        raise error
    seat = case.seat or resolve_game(Game(name="coordination"))  # a profile needs no game
    assert seat is not None
    match = played_match(request.history, seat, "history")
    if len(match.own) >= match.last_round:
        raise match_is_over()
    matches = 0 if career is None else int(career.view(CAREER)["matches"][0])
    career = blank_career() if career is None else career
    if dilemmas is not None:
        record = np.frombuffer(decode_memory(dilemmas), DILEMMA_RECORD)[0]
        matches += int(record["experience"])
        if seat.rules.payoffs:
            career = _with_gameless_matches(career, record, seat)
    cluster = None if request.cluster is None else cluster_index(clusters, request.cluster)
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
    if seat.rules.noise is not None:
        yield unused_input("game.noise", _NOT_READ)
    for name in request.context.stated() if request.context else ():
        yield unused_input(f"context.{name}", _NOT_READ)
    if request.matches_played is not None:
        yield unused_input("matches_played", _NOT_READ)
    if request.history.player_realized is not None:
        yield unused_input("player_realized", _NOT_READ)
    if seat.rules.payoffs:
        moves = {move for side in sides_of(request.history).values() for move in side}
        if not moves.isdisjoint("Xx"):
            yield unused_input(
                "history", "outside a dilemma, a move marked X counts as not recorded"
            )
        if any(isinstance(move, float) and 0 < move < 1 for move in moves):
            yield unused_input(
                "history.partner", "a share of neighbours counts as the majority's move"
            )
