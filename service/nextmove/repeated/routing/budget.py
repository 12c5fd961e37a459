"""Counting the work that requests of matrix games ask for, before any of it is done."""

from nextmove import limits
from nextmove.errors import TooLargeError
from nextmove.repeated.matches import too_many_rounds
from nextmove.repeated.matrix.seat import Seat
from nextmove.repeated.requests import Match

_MATCH_AS_ROUNDS = 20
"""What it costs to begin and end a match."""


class Budget:
    """One batch's. Each method raises TooLargeError as soon as a limit is passed."""

    def __init__(self) -> None:
        self._batch_rounds = self._batch_work = self._batch_cells = 0
        self._batch_seats: set[Seat] = set()
        self.begin_request()

    def begin_request(self) -> None:
        """Start counting for the next request of the batch."""
        self._rounds = self._work = self._cells = 0
        self._seats: set[Seat] = set()

    def add_game(self, seat: Seat | None) -> Seat | None:
        """Count `seat` if it is new, and give it back."""
        if seat is not None and seat not in self._seats:
            cells = max(seat.game.payoffs[0].size, limits.LEAST_GAME_CELLS)
            self._cells += cells
            self._batch_cells += cells * (seat not in self._batch_seats)
            self._seats.add(seat)
            self._batch_seats.add(seat)
            if self._cells > limits.REQUEST_GAME_CELLS:
                raise _past(
                    f"{limits.REQUEST_GAME_CELLS:,} cells in a request's different games", "earlier"
                )
            if self._batch_cells > limits.BATCH_CELLS:
                raise TooLargeError(
                    f"the games have more than the limit of {limits.BATCH_CELLS:,} cells"
                )
        return seat

    def add_match(self, match: Match, seat: Seat | None, field: str) -> None:
        """Count the rounds of `match`, which lies in `field`."""
        played = len(match.player or match.partner or match.player_realized or ())
        counted = max(played, _MATCH_AS_ROUNDS) if field == "earlier" else played
        work = counted * max(seat.game.shape) if seat else played
        self._rounds += played
        self._work += work
        self._batch_rounds += played
        self._batch_work += work
        if self._rounds > limits.REQUEST_ROUNDS:
            raise too_many_rounds(field)
        if self._work > limits.REQUEST_ROUND_ACTIONS:
            raise _past(f"{limits.REQUEST_ROUND_ACTIONS:,} rounds × actions in a request", field)
        if (
            self._batch_rounds > limits.BATCH_ROUNDS
            or self._batch_work > limits.BATCH_ROUND_ACTIONS
        ):
            most = f"{limits.BATCH_ROUNDS:,} rounds, and {limits.BATCH_ROUND_ACTIONS:,}"
            raise TooLargeError(f"a batch may hold {most} rounds × actions")


def _past(limit: str, field: str) -> TooLargeError:
    return TooLargeError(f"is past the limit of {limit}: send `memory` for older matches", field)
