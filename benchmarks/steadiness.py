"""Whether single requests stay quick beside the largest batches, and memory flat over time."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from benchmarks.comparisons import WORKER_MB
from benchmarks.effort import Effort
from benchmarks.load import Load, Run, bodies_of
from benchmarks.servers import OURS, serving
from benchmarks.tables import Cell, Table, Target
from benchmarks.workloads import MOVES, SINGLES, games_of, histories_of
from nextmove import limits

_ROUNDS_AN_ITEM = limits.BATCH_ROUNDS // limits.BATCH_ITEMS
_LARGEST = {
    "10,000 ordinary moves": replace(MOVES, items=limits.BATCH_ITEMS),
    "10,000 histories of 1,000 rounds": replace(
        histories_of(_ROUNDS_AN_ITEM)[0], items=limits.BATCH_ITEMS, distinct_items=100
    ),
    "50 games of 200×200": games_of(limits.ACTIONS, limits.BATCH_CELLS // limits.ACTIONS**2),
}
_PAUSE_MS = 5
_SOAK_STAGES = 5


def interference(effort: Effort) -> Table:
    """The single requests are paced: at full tilt they would leave the batches no CPU to run on."""
    seconds = effort.seconds * effort.repeats
    with serving(OURS) as server:
        singles = Load(server, MOVES, connections=8, pause_ms=_PAUSE_MS)
        singles.apply(1)
        idle = singles.measure(seconds)
        rows: list[tuple[Cell, ...]] = [("nothing", 0, *idle.cells[1:], 1.0)]
        slowdowns = []
        for name, workload in _LARGEST.items():
            batches = Load(server, workload, connections=2, niceness=19)
            run, finished = _beside(singles, batches, seconds)
            slowdowns.append(run.p99_ms / idle.p99_ms)
            rows.append((name, finished, *run.cells[1:], slowdowns[-1]))
    return Table(
        "`/predict-move` beside the largest batches, all on one core",
        ["Batches of", "Finished", "Requests a second", "p50, ms", "p99, ms", "p99 against idle"],
        rows,
        [Target("p99 beside the largest batches, against idle", max(slowdowns), at_most=5)],
    )


def soak(effort: Effort) -> Table:
    """In each stage the four endpoints take turns at full load."""
    seconds = max(1, effort.soak_seconds // (_SOAK_STAGES * len(SINGLES)))
    rows, elapsed, answered = [], 0, 0
    with serving(OURS) as server:
        for _ in range(_SOAK_STAGES):
            answered += sum(Load(server, workload).apply(seconds).requests for workload in SINGLES)
            elapsed += seconds * len(SINGLES)
            rows.append((elapsed, answered, server.family.busiest_mb(), server.family.total_mb()))
    worker_mb = [row[2] for row in rows]
    return Table(
        "Memory under sustained load",
        ["Seconds", "Requests", "Worker, MB", "All processes, MB"],
        rows,
        [
            Target(
                "A worker's most memory under sustained load, MB", max(worker_mb), at_most=WORKER_MB
            ),
            Target("Its growth after the first stage, MB", worker_mb[-1] - worker_mb[0], at_most=5),
        ],
    )


def _beside(singles: Load, batches: Load, seconds: int) -> tuple[Run, int]:
    """The run of `singles`, and how many batches were answered meanwhile: at least one."""
    bodies_of(batches.workload)  # drawn first, or the single requests would have a head start
    singles.server.family.wait_until_idle()
    with ThreadPoolExecutor() as pool:
        background = pool.submit(batches.apply, seconds + 1)
        run, finished = singles.apply(seconds), background.result().requests
    return (run, finished) if finished else _beside(singles, batches, seconds * 2)
