"""What repeated games other than the dilemma cost, in dilemma predictions."""

from dataclasses import replace

from benchmarks.effort import Effort
from benchmarks.load import CONNECTIONS, Load, compare
from benchmarks.servers import OURS, serving
from benchmarks.tables import Table, Target
from benchmarks.workloads import CLUSTERS, MOVES, RECOMMENDATIONS, matrix_matches
from nextmove import limits

_LARGEST_ROUNDS = limits.REQUEST_ROUND_ACTIONS // limits.ACTIONS
_PREDICTION, _ADVICE = "Next move, 3×3, 100 rounds", "Recommendation, 3×3, 100 rounds"
_CASES = {
    "Next move, an ordinary dilemma": (MOVES, CONNECTIONS),
    _PREDICTION: (matrix_matches(MOVES.path, 100), CONNECTIONS),
    _ADVICE: (matrix_matches(RECOMMENDATIONS.path, 100), CONNECTIONS),
    "Cluster, 3×3, 100 rounds": (matrix_matches(CLUSTERS.path, 100), CONNECTIONS),
    "Next move with `explain`, 3×3, 100 rounds": (
        matrix_matches(MOVES.path, 100, explain=True),
        CONNECTIONS,
    ),
    "A batch of 100 next moves, 3×3, 100 rounds": (
        replace(matrix_matches(MOVES.path, 100), items=100),
        1,
    ),
    **{
        f"Next move, 3×3, {rounds:,} rounds": (matrix_matches(MOVES.path, rounds), 1)
        for rounds in (1000, 10_000, limits.REQUEST_ROUNDS)
    },
    f"Recommendation with `explain`, 200×200, {_LARGEST_ROUNDS:,} rounds": (
        matrix_matches(RECOMMENDATIONS.path, _LARGEST_ROUNDS, limits.ACTIONS, explain=True),
        1,
    ),
}


def matrix(effort: Effort) -> Table:
    with serving(OURS) as server:
        runs = compare([Load(server, *case) for case in _CASES.values()], effort)
    times = {name: run.cpu_us / runs[0].cpu_us for name, run in zip(_CASES, runs, strict=True)}
    return Table(
        "Other repeated games",
        ["Request", "Connections", "CPU a request, µs", "In dilemma predictions"],
        [
            (name, case[1], run.cpu_us, times[name])
            for (name, case), run in zip(_CASES.items(), runs, strict=True)
        ],
        [
            Target(
                "A 3×3 prediction after 100 rounds, in dilemma predictions",
                times[_PREDICTION],
                at_most=2,
            ),
            Target("A 3×3 recommendation, in dilemma predictions", times[_ADVICE], at_most=6),
            Target(
                "The costliest of those requests, ms of CPU",
                max(run.cpu_us for run in runs) / 1000,
                at_most=1000,
            ),
        ],
    )
