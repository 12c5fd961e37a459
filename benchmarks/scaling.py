"""How the cost of one request grows with its size, for a lone client."""

from benchmarks.effort import Effort
from benchmarks.load import COLUMNS, Load
from benchmarks.servers import OURS, Server, serving
from benchmarks.tables import Table
from benchmarks.workloads import GAME_ACTIONS, HISTORY_ROUNDS, Workload, games_of, histories_of

_COLUMNS = (*COLUMNS, "All processes, MB")


def histories(effort: Effort) -> Table:
    with serving(OURS) as server:
        rows = [
            (f"`{workload.route}`", rounds, *_cells(server, workload, effort))
            for rounds in HISTORY_ROUNDS
            for workload in histories_of(rounds)
        ]
    rows.sort(key=lambda row: row[0])
    return Table("Long histories, one connection", ["Route", "Rounds", *_COLUMNS], rows)


def games(effort: Effort) -> Table:
    with serving(OURS) as server:
        rows = [
            (f"{n}×{n}", label, *_cells(server, games_of(n, **fields), effort))
            for label, fields in (("no", {}), ("yes", {"baselines": True}))
            for n in GAME_ACTIONS
        ]
    return Table("Large games, one connection", ["Game", "Baselines", *_COLUMNS], rows)


def _cells(server: Server, workload: Workload, effort: Effort) -> tuple[float, ...]:
    # No ratio rests on these many rows, so each gets half the time.
    run = Load(server, workload, connections=1).measure(max(1, effort.seconds // 2))
    return *run.cells, server.family.total_mb()
