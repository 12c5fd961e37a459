"""Server CPU: against the peers, between endpoints, in batches and for monitoring."""

from contextlib import ExitStack
from dataclasses import replace
from itertools import batched

from benchmarks import servers
from benchmarks.effort import Effort
from benchmarks.load import COLUMNS, CONNECTIONS, LibraryLoad, Load, Run, compare
from benchmarks.servers import OURS, PEERS, Server, serving
from benchmarks.tables import Table, Target
from benchmarks.workloads import (
    BATCH_ITEMS,
    CLUSTERS,
    GAMES,
    MOVES,
    RECOMMENDATIONS,
    SINGLES,
    Workload,
    games_of,
)
from nextmove import Predictor

WORKER_MB = 300


def peers(effort: Effort) -> Table:
    with ExitStack() as stack:
        running = [stack.enter_context(serving(contender)) for contender in (OURS, *PEERS)]
        _require_same_answers(running)
        loads = [Load(server, MOVES, count) for count in (CONNECTIONS, 1) for server in running]
        *runs, batch = compare([*loads, Load(running[0], _batch(MOVES), 1)], effort)
        memory = [(server.family.busiest_mb(), server.family.total_mb()) for server in running]
    busy, alone = runs[: len(running)], runs[len(running) :]
    names = [server.contender.name for server in running]
    ratios = {name: run.cpu_us / busy[0].cpu_us for name, run in zip(names, busy, strict=True)}
    rows = [
        (name, *run.cells, ratios[name], lone.cpu_us, *megabytes)
        for name, run, lone, megabytes in zip(names, busy, alone, memory, strict=True)
    ]
    fastapi = min(ratios[servers.TYPED_FASTAPI.name], ratios[servers.RAW_FASTAPI.name])
    more = ["CPU against nextmove", "CPU at one connection, µs", "Worker, MB", "All processes, MB"]
    return Table(
        "`/predict-move` on each server",
        ["Server", *COLUMNS, *more],
        rows,
        [
            Target("Times less CPU than stock BentoML", ratios[servers.STOCK_BENTOML.name], 8),
            Target("Times less CPU than the faster FastAPI", fastapi, 1.6),
            *_against_the_fastest_peer(busy, alone, batch),
            Target("A worker's memory, MB", memory[0][0], at_most=WORKER_MB),
        ],
    )


def endpoints(effort: Effort) -> Table:
    solved = games_of(3, baselines=True)
    cases = [*((w, CONNECTIONS) for w in (*SINGLES, solved)), (MOVES, 1)]
    with serving(OURS) as server:
        runs = compare([Load(server, *case) for case in cases], effort)
    cpu = {case: run.cpu_us for case, run in zip(cases, runs, strict=True)}
    move, advice, game = (cpu[w, CONNECTIONS] for w in (MOVES, RECOMMENDATIONS, GAMES))
    return Table(
        "Each endpoint",
        ["Route", "Connections", *COLUMNS],
        [
            (f"`{w.route}`{' with baselines' * (w is solved)}", count, *run.cells)
            for (w, count), run in zip(cases, runs, strict=True)
        ],
        [
            Target("A 3×3 game, in `/predict-move` requests", game / move, at_most=3),
            Target(
                "A 3×3 game with baselines, against one without",
                cpu[solved, CONNECTIONS] / game,
                at_most=3,
            ),
            Target("A recommendation, in `/predict-move` requests", advice / move, at_most=10),
        ],
    )


def batches(effort: Effort) -> Table:
    workloads, predictor = [_batch(w) for w in SINGLES], Predictor(device="cpu", threads=1)
    with serving(OURS) as server:
        pairs = ((Load(server, w, 1), LibraryLoad(predictor, w)) for w in workloads)
        runs = compare([load for pair in pairs for load in pair], effort)
    rows, targets, per_item = [], [], {}
    for workload, (served, called) in zip(workloads, batched(runs, 2, strict=True), strict=True):
        route, ratio = f"`{workload.route}`", served.cpu_us / called.cpu_us
        per_item[workload.path] = item = served.cpu_us / BATCH_ITEMS
        rows.append((route, served.p50_ms, item, called.cpu_us / BATCH_ITEMS, ratio))
        targets.append(Target(f"An item of {route}, in library items", ratio, at_most=1.5))
    clusters = per_item[CLUSTERS.path] / per_item[MOVES.path]
    measure = "An item of `/assign-cluster/batch`, in `/predict-move/batch` items"
    return Table(
        f"Batches of {BATCH_ITEMS:,}, over one connection",
        ["Route", "p50, ms", "CPU an item, µs", "In the library, µs", "Ratio"],
        rows,
        [*targets, Target(measure, clusters, at_most=1.3)],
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


def _batch(workload: Workload) -> Workload:
    return replace(workload, items=BATCH_ITEMS)


def _against_the_fastest_peer(busy: list[Run], alone: list[Run], batch: Run) -> list[Target]:
    """Our own run is the first of each list."""
    busy_peer, lone_peer = (min(run.cpu_us for run in runs[1:]) for runs in (busy, alone))
    saving = "Times less CPU than the fastest peer"
    return [
        Target(f"{saving}, over {CONNECTIONS} connections", busy_peer / busy[0].cpu_us, 2.2),
        Target(f"{saving}, over one connection", lone_peer / alone[0].cpu_us, 1.6),
        Target(
            f"Times less CPU for a move in a batch of {BATCH_ITEMS:,} than for one request to it",
            busy_peer / (batch.cpu_us / BATCH_ITEMS),
            10,
        ),
    ]


def _require_same_answers(running: list[Server]) -> None:
    ours, *others = running
    for request in MOVES.requests()[:20]:
        expected = ours.ask(MOVES.route, request)
        for peer in others:
            if (answer := peer.ask(MOVES.route, request)) != expected:
                raise RuntimeError(f"{peer.contender.name} answers {answer}, not {expected}")
