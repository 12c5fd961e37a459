"""`Predictor` in process, with no HTTP."""

import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle
from statistics import median
from typing import Any

import numpy as np

from benchmarks.effort import Effort
from benchmarks.tables import Table, Target
from benchmarks.workloads import (
    BATCH_ITEMS,
    GAME_ACTIONS,
    HISTORY_ROUNDS,
    MOVES,
    SINGLES,
    Workload,
    games_of,
    histories_of,
)
from nextmove import Predictor
from tests.support.server import NEXTMOVE

Timed = tuple[Callable[[Any], object], Sequence[Any]]
"""A function, and the arguments to call it on in turn."""

_GBDT = "scikit-learn's `predict_proba`, the paper's GBDT"


def calls(effort: Effort) -> Table:
    predictor = Predictor(device="cpu", threads=1)
    workloads = [
        *((w, "ordinary") for w in SINGLES),
        *((replace(w, items=BATCH_ITEMS), "1,000 ordinary") for w in SINGLES),
        *((histories_of(n)[0], f"{n:,} rounds") for n in HISTORY_ROUNDS),
        *((games_of(n), f"{n}×{n}") for n in GAME_ACTIONS),
    ]
    cases = {(f"`{w.method}`", size): _call(predictor, w) for w, size in workloads}
    cases[_GBDT, "one row, given its features"] = _papers_gbdt()
    seconds = effort.seconds / 10
    turns = [
        [_microseconds(*case, seconds) for case in cases.values()] for _ in range(effort.repeats)
    ]
    times = dict(zip(cases, map(median, zip(*turns, strict=True)), strict=True))
    ratio = list(times.values())[-1] / times[f"`{MOVES.method}`", "ordinary"]
    return Table(
        "The library, one thread",
        ["Call", "Input", "A call, µs"],
        [(*case, microseconds) for case, microseconds in times.items()],
        [Target("Times faster than `predict_proba` on the paper's GBDT", ratio, 5)],
    )


def gpu(effort: Effort) -> Table:
    """What `nextmove check-gpu` measures, or why it can't."""
    check = subprocess.run([*NEXTMOVE, "check-gpu"], capture_output=True, text=True)
    said = (check.stdout + check.stderr).splitlines()
    return Table("The GPU", ["`nextmove check-gpu`"], [[line] for line in said if line.strip()])


def _call(predictor: Predictor, workload: Workload) -> Timed:
    arguments = [r["items"] if workload.items else r for r in workload.requests()]
    return getattr(predictor, workload.method), arguments


def _papers_gbdt() -> Timed:
    """The bare estimator, with no pipeline round it. Its speed depends only on its shape."""
    from nextmove_training.studies.paper.classifiers import CLASSIFIERS
    from nextmove_training.studies.paper.observations import STATE

    rng = np.random.default_rng(0)
    states = rng.random((2000, len(STATE)), dtype=np.float32)
    cooperated = rng.random(len(states)) < states.mean(axis=1)
    model = CLASSIFIERS["gbdt"].make(random_state=0).fit(states, cooperated)
    return model.predict_proba, list(states[:, None])


def _microseconds(
    function: Callable[[Any], object], arguments: Sequence[Any], seconds: float
) -> float:
    function(arguments[0])  # to warm up
    upcoming, count, started = cycle(arguments), 0, time.perf_counter()
    while (elapsed := time.perf_counter() - started) < seconds:
        function(next(upcoming))
        count += 1
    return 1e6 * elapsed / count
