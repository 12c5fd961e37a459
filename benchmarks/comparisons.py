"""Server CPU for ordinary requests: against the peers, between endpoints, and for monitoring."""

from contextlib import ExitStack
from dataclasses import replace

from benchmarks import servers
from benchmarks.effort import Effort
from benchmarks.load import COLUMNS, Load, compare
from benchmarks.servers import OURS, PEERS, Server, serving
from benchmarks.tables import Table, Target
from benchmarks.workloads import BATCH_ITEMS, GAMES, MOVES, RECOMMENDATIONS, SINGLES

WORKER_MB = 300


def peers(effort: Effort) -> Table:
    with ExitStack() as stack:
        running = [stack.enter_context(serving(contender)) for contender in (OURS, *PEERS)]
        _require_same_answers(running)
        runs = compare([Load(server, MOVES) for server in running], effort)
        memory = [(server.family.busiest_mb(), server.family.total_mb()) for server in running]
    names = [server.contender.name for server in running]
    times = {name: run.cpu_us / runs[0].cpu_us for name, run in zip(names, runs, strict=True)}
    fastapi = min(times[servers.TYPED_FASTAPI.name], times[servers.RAW_FASTAPI.name])
    return Table(
        "`/predict-move` on each server",
        ["Server", *COLUMNS, "CPU against nextmove", "Worker, MB", "All processes, MB"],
        [(n, *run.cells, times[n], *mb) for n, run, mb in zip(names, runs, memory, strict=True)],
        [
            Target("Times less CPU than stock BentoML", times[servers.STOCK_BENTOML.name], 8),
            Target("Times less CPU than the faster FastAPI", fastapi, 1.6),
            Target("Times less CPU than MLServer", times[servers.MLSERVER.name], 2.5),
            Target("A worker's memory, MB", memory[0][0], at_most=WORKER_MB),
        ],
    )


def endpoints(effort: Effort) -> Table:
    batches = [replace(workload, items=BATCH_ITEMS) for workload in SINGLES]
    with serving(OURS) as server:
        loads = [Load(server, workload) for workload in SINGLES]
        loads += [Load(server, workload, connections=1) for workload in batches]
        runs = dict(zip([*SINGLES, *batches], compare(loads, effort), strict=True))
    per_item = {workload: run.cpu_us / (workload.items or 1) for workload, run in runs.items()}
    cost = {workload: cpu / per_item[MOVES] for workload, cpu in per_item.items()}
    return Table(
        "Each endpoint",
        ["Route", "Items", *COLUMNS, "CPU an item, µs"],
        [(f"`{w.route}`", w.items or 1, *run.cells, per_item[w]) for w, run in runs.items()],
        [
            Target("Times less CPU for a move in a batch of 1,000", 1 / cost[batches[0]], 8),
            Target("A 3×3 game, in `/predict-move` requests", cost[GAMES], at_most=3),
            Target("A recommendation, in the same", cost[RECOMMENDATIONS], at_most=10),
        ],
    )


def monitoring(effort: Effort) -> Table:
    with serving(OURS) as watched, serving(servers.UNMONITORED) as unwatched:
        # The difference is small, so it takes more runs to see.
        longer = replace(effort, repeats=2 * effort.repeats - 1)
        on, off = compare([Load(watched, MOVES), Load(unwatched, MOVES)], longer)
    return Table(
        "The cost of monitoring `/predict-move`",
        ["Monitoring", *COLUMNS],
        [("on", *on.cells), ("off", *off.cells)],
        [Target("CPU added by monitoring, %", 100 * (on.cpu_us / off.cpu_us - 1), at_most=10)],
    )


def _require_same_answers(running: list[Server]) -> None:
    ours, *others = running
    for request in MOVES.requests()[:20]:
        expected = ours.ask(MOVES.route, request)
        for peer in others:
            if (answer := peer.ask(MOVES.route, request)) != expected:
                raise RuntimeError(f"{peer.contender.name} answers {answer}, not {expected}")
