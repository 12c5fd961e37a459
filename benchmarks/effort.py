"""How long and how large the measurements are."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Effort:
    seconds: int
    """Of each run of wrk."""
    repeats: int
    """Runs of each case in a comparison. The cases take turns, and the median run is reported."""
    soak_seconds: int
    decisions: tuple[int, ...]
    """The sizes of the move logs."""


FULL = Effort(seconds=1, repeats=7, soak_seconds=300, decisions=(100_000, 1_000_000))
QUICK = Effort(seconds=1, repeats=1, soak_seconds=5, decisions=(2_000,))
