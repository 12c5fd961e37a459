"""A request in the dilemma model's terms, C and D, and the answer back in the request's own."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import structs

from nextmove import limits
from nextmove.errors import InvalidInputError
from nextmove.repeated.matches import rounds_played, sides_of
from nextmove.repeated.matrix.career import CAREER
from nextmove.repeated.matrix.counts import UNSEEN
from nextmove.repeated.matrix.packing import actions_of
from nextmove.repeated.matrix.seat import Seat
from nextmove.repeated.requests import NO_GAME, NO_MATCH, Game, Match, PlayerRequest
from nextmove.repeated.routing.case import Case, Kind, Past
from nextmove.schema import unused_input


class DilemmaView(NamedTuple):
    case: Case
    request: PlayerRequest
    kept: Sequence[Past]
    """The earlier matches that `request` still has."""

    def own_field(self, field: str) -> str:
        """A field of `request`, as the caller knows it."""
        return re.sub(r"(?<=^earlier\[)\d+", lambda n: str(self.kept[int(n[0])].position), field)

    def own_answer(self, answer: Any) -> Any:
        """`answer`, with the caller's labels and fields."""
        seat = self.case.seat
        answer["notes"] = [
            note | {"field": self.own_field(note["field"])} for note in answer["notes"]
        ]
        if "probabilities" in answer and self.case.request.game.matching == "random":
            message = "the dilemma model takes the partner to stay the same"
            answer["notes"].append(unused_input("game.matching", message))
        if seat is None or seat.rules.payoffs or "probabilities" not in answer:
            return answer
        own, partner = _letters(seat, 0), _letters(seat, 1)
        answer["probabilities"] = {label: answer["probabilities"][own[label]] for label in own}
        mover = partner if "values" in answer else own
        if "values" in answer:
            answer["values"] = {label: answer["values"][partner[label]] for label in partner}
        for name in answer.keys() & {"move", "sampled_move"}:
            answer[name] = next(label for label in mover if mover[label] == answer[name])
        return answer


def as_dilemma(case: Case, *, any_payoffs: bool) -> DilemmaView:
    """With `any_payoffs`, every game of R, S, T and P is taken for a dilemma."""
    kinds = (Kind.DILEMMA, Kind.OTHER_PAYOFFS) if any_payoffs else (Kind.DILEMMA,)
    kept = [past for past in case.earlier if past.kind in kinds]
    memory = (any_payoffs and case.memory.letter_games) or case.memory.dilemmas
    earlier: Any = case.request.earlier and [
        _in_letters(past.match, past.seat, f"earlier[{past.position}]") for past in kept
    ]
    if case.kind not in kinds:  # only the past is wanted
        return DilemmaView(case, PlayerRequest(memory=memory, earlier=earlier), kept)
    history = _in_letters(case.request.history, case.seat, "history")
    if (played := case.request.matches_played) is not None:
        played -= _other_matches(case, len(kept), any_payoffs)
        if played < 0:
            raise InvalidInputError("is fewer than the matches that were given", "matches_played")
    game = NO_GAME if case.inherits_game else _as_payoffs(case.request.game, case.seat)
    request = structs.replace(
        case.request,
        game=game,
        memory=memory,
        earlier=earlier,
        history=history,
        matches_played=played,
    )
    return DilemmaView(case, request, kept)


def _other_matches(case: Case, kept: int, any_payoffs: bool) -> int:
    career = case.memory.career
    remembered = 0 if career is None or any_payoffs else int(career.view(CAREER)["matches"][0])
    return remembered + len(case.earlier) - kept


def _as_payoffs(game: Game, seat: Seat | None) -> Game:
    return Game(
        payoffs=seat.dilemma_payoffs if seat and game.has_matrix else game.payoffs,
        continuation=game.continuation,
        rounds=game.rounds,
        noise=game.noise,
        mode=game.mode,
    )


def _in_letters(match: Match, seat: Seat | None, field: str) -> Match:
    written: dict[str, Any] = (
        {} if match.game is NO_GAME else {"game": _as_payoffs(match.game, seat)}
    )
    if seat is not None and not seat.rules.payoffs and match is not NO_MATCH:
        played = rounds_played(match, field, limits.REQUEST_ROUNDS)
        for side in sides_of(match):
            letters = "".join(_letters(seat, side == "partner").values()).ljust(UNSEEN + 1, "?")
            written[side] = (
                actions_of(match, side, seat, field, played).translate(letters.encode()).decode()
            )
    return structs.replace(match, **written) if written else match


def _letters(seat: Seat, side: int) -> dict[str, str]:
    """C or D for each label of the person (0) or of the partner (1), in the game's order."""
    assert seat.cooperation
    labels = seat.partner_labels if side else seat.labels
    return dict(zip(labels, "DC" if seat.cooperation[side] else "CD", strict=True))
