"""A request in the dilemma model's terms, C and D, and the answer back in the request's own."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from nextmove import limits
from nextmove.errors import InvalidInputError
from nextmove.repeated.matches import SIDES, rounds_played
from nextmove.repeated.matrix.career import CAREER
from nextmove.repeated.matrix.counts import UNSEEN
from nextmove.repeated.matrix.packing import actions_of
from nextmove.repeated.matrix.seat import Seat
from nextmove.repeated.routing.case import Case, Kind, Past
from nextmove.schema import unused_input

_DILEMMA_FIELDS = ("payoffs", "continuation", "rounds", "noise", "mode")


class DilemmaView(NamedTuple):
    case: Case
    request: Any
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
        if (
            "probabilities" in answer
            and self.case.request.get("game", {}).get("matching") == "random"
        ):
            message = "the dilemma model takes the partner to stay the same"
            answer["notes"].append(unused_input("game.matching", message))
        if seat is None or "payoffs" in seat.stated or "probabilities" not in answer:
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
    request = {
        name: value for name, value in case.request.items() if name not in ("memory", "game")
    }
    if memory := (any_payoffs and case.memory.letter_games) or case.memory.dilemmas:
        request["memory"] = memory
    if "earlier" in request:
        request["earlier"] = [
            _in_letters(past.match, past.seat, f"earlier[{past.position}]") for past in kept
        ]
    if case.kind not in kinds:  # only the past is wanted
        past_only = {name: request[name] for name in request.keys() & {"memory", "earlier"}}
        return DilemmaView(case, past_only, kept)
    if "history" in request:
        request["history"] = _in_letters(request["history"], case.seat, "history")
    if "game" in case.request and not case.inherits_game:
        request["game"] = _as_payoffs(case.request["game"], case.seat)
    if "matches_played" in request:
        request["matches_played"] -= _other_matches(case, len(kept), any_payoffs)
        if request["matches_played"] < 0:
            raise InvalidInputError("is fewer than the matches that were given", "matches_played")
    return DilemmaView(case, request, kept)


def _other_matches(case: Case, kept: int, any_payoffs: bool) -> int:
    career = case.memory.career
    remembered = 0 if career is None or any_payoffs else int(career.view(CAREER)["matches"][0])
    return remembered + len(case.earlier) - kept


def _as_payoffs(game: Mapping[str, Any], seat: Seat | None) -> dict[str, Any]:
    kept = {name: game[name] for name in game if name in _DILEMMA_FIELDS}
    return kept if seat is None or "payoffs" in game else {"payoffs": seat.dilemma_payoffs} | kept


def _in_letters(match: Mapping[str, Any], seat: Seat | None, field: str) -> Mapping[str, Any]:
    written = dict(match)
    if "game" in match:
        written["game"] = _as_payoffs(match["game"], seat if match["game"] else None)
    if seat is not None and "payoffs" not in seat.stated:
        played = rounds_played(match, field, limits.REQUEST_ROUNDS)
        for side in match.keys() & SIDES:
            letters = "".join(_letters(seat, side == "partner").values()).ljust(UNSEEN + 1, "?")
            written[side] = (
                actions_of(match, side, seat, field, played).translate(letters.encode()).decode()
            )
    return written


def _letters(seat: Seat, side: int) -> dict[str, str]:
    """C or D for each label of the person (0) or of the partner (1), in the game's order."""
    assert seat.cooperation
    labels = seat.partner_labels if side else seat.labels
    return dict(zip(labels, "DC" if seat.cooperation[side] else "CD", strict=True))
