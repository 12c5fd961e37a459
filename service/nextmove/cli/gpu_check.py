"""Checking, on a machine with a GPU, that it gives the CPU's answers and how much sooner."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nextmove.endpoints import PREDICT_DISTRIBUTION, PREDICT_MOVE, Endpoint
from nextmove.games.named import NAMED_GAMES
from nextmove.inference.runtime import Graph
from nextmove.inference.sessions import Feeds
from nextmove.predictor import Predictor

TOLERANCE = 1e-4

_RPS = "rock_paper_scissors"


@dataclass(frozen=True)
class Timing:
    probabilities: np.ndarray
    model_seconds: float
    total_seconds: float
    cuda_runs: int


@dataclass(frozen=True)
class Comparison:
    kind: str
    cpu: Timing
    cuda: Timing

    @property
    def largest_difference(self) -> float:
        return float(np.abs(self.cpu.probabilities - self.cuda.probabilities).max())

    @property
    def fault(self) -> str | None:
        """Why the GPU fails the check, if it does."""
        if not self.cuda.cuda_runs:
            return "nothing ran on the GPU"
        return None if self.largest_difference <= TOLERANCE else "the answers differ"

    def __str__(self) -> str:
        cpu, cuda = self.cpu, self.cuda
        return (
            f"{self.kind}: {self.fault or 'ok'}; answers within {self.largest_difference:.1e}; "
            f"model time {cpu.model_seconds:.3f} s on one core and {cuda.model_seconds:.3f} s with "
            f"CUDA ({cpu.model_seconds / cuda.model_seconds:.1f}×); "
            f"in all {cpu.total_seconds:.2f} s and {cuda.total_seconds:.2f} s"
        )


def compare_devices(models: Path | None, items: int) -> Iterator[Comparison]:
    """Raises DeviceError if CUDA can't be loaded."""
    on_cuda = _Stopwatch(Predictor(models, device="cuda"))
    on_cpu = _Stopwatch(Predictor(models, device="cpu", threads=1))
    random = np.random.default_rng(0)
    batches = {
        "one-shot games": (PREDICT_DISTRIBUTION, _games(random, items)),
        "dilemmas": (PREDICT_MOVE, _matches(random, items, PREDICT_MOVE.example["game"], "CD")),
    }
    if on_cpu.predictor.manifest.matrix:
        throws = NAMED_GAMES[_RPS].game.row_actions or ()
        batches["other repeated games"] = (
            PREDICT_MOVE,
            _matches(random, items, {"name": _RPS}, throws),
        )
    for name, batch in batches.items():
        yield Comparison(name, on_cpu.time(*batch), on_cuda.time(*batch))


class _Stopwatch:
    """Times a predictor, and within that the calls of its graphs."""

    def __init__(self, predictor: Predictor) -> None:
        self.predictor = predictor
        self._graphs = predictor.runtime.graphs.values()
        self._model_seconds = 0.0
        for graph in self._graphs:
            self._watch(graph)

    def time(self, endpoint: Endpoint, batch: list[Any]) -> Timing:
        answer = getattr(self.predictor, f"{endpoint.name}_batch")
        answer(batch)  # The first call compiles and allocates.
        self._model_seconds, runs_before, started = 0.0, self._cuda_runs(), time.perf_counter()
        answers = answer(batch)
        seconds = time.perf_counter() - started
        found = [
            a["row"] + a["col"] if "row" in a else [*a["probabilities"].values()] for a in answers
        ]
        return Timing(
            np.array(found), self._model_seconds, seconds, self._cuda_runs() - runs_before
        )

    def _cuda_runs(self) -> int:
        return sum(graph.cuda_runs for graph in self._graphs)

    def _watch(self, graph: Graph) -> None:
        run = graph.run

        def timed_run(feeds: Feeds) -> list[np.ndarray]:
            started = time.perf_counter()
            outputs = run(feeds)
            self._model_seconds += time.perf_counter() - started
            return outputs

        graph.run = timed_run  # type: ignore[method-assign]


def _games(random: np.random.Generator, count: int) -> list[Any]:
    payoffs = random.integers(0, 100, (count, 2, 3, 3)).tolist()
    return [{"row_payoffs": row, "col_payoffs": col} for row, col in payoffs]


def _matches(random: np.random.Generator, count: int, game: Any, moves: Sequence[str]) -> list[Any]:
    played = random.choice(list(moves), (count, 2, 8)).tolist()
    return [{"history": {"player": own, "partner": seen}, "game": game} for own, seen in played]
