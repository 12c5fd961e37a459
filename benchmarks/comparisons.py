"""Server CPU for ordinary requests: against the peers, between endpoints, and for monitoring."""

from contextlib import ExitStack
from dataclasses import replace

from benchmarks import servers
from benchmarks.effort import Effort
from benchmarks.load import COLUMNS, CONNECTIONS, Load, compare
from benchmarks.servers import OURS, PEERS, Server, serving
from benchmarks.tables import Table, Target
from benchmarks.workloads import BATCH_ITEMS, GAMES, MOVES, RECOMMENDATIONS, SINGLES

WORKER_MB = 300


def peers(effort: Effort) -> Table:
    with ExitStack() as stack:
        running = [stack.enter_context(serving(contender)) for contender in (OURS, *PEERS)]
        _require_same_answers(running)
        runs = compare([Load(server, MOVES) for server in running], effort)
        rows, times = [], {}
        for server, run in zip(running, runs, strict=True):
            times[server.contender.name] = ratio = run.cpu_us / runs[0].cpu_us
            alone = Load(server, MOVES, connections=1).measure(effort.seconds)
            memory = server.family.busiest_mb(), server.family.total_mb()
            rows.append((server.contender.name, *run.cells, ratio, alone.cpu_us, *memory))
        worker_mb = running[0].family.busiest_mb()
    fastapi = min(times[servers.TYPED_FASTAPI.name], times[servers.RAW_FASTAPI.name])
    more = ["CPU against nextmove", "CPU at one connection, µs", "Worker, MB", "All processes, MB"]
    return Table(
        "`/predict-move` on each server",
        ["Server", *COLUMNS, *more],
        rows,
        [
            Target("Times less CPU than stock BentoML", times[servers.STOCK_BENTOML.name], 8),
            Target("Times less CPU than the faster FastAPI", fastapi, 1.6),
            Target("Times less CPU than Granian", times[servers.GRANIAN.name], 2),
            Target("A worker's memory, MB", worker_mb, at_most=WORKER_MB),
        ],
    )


def endpoints(effort: Effort) -> Table:
    batches = [replace(workload, items=BATCH_ITEMS) for workload in SINGLES]
    cases = [*((w, CONNECTIONS) for w in SINGLES), *((w, 1) for w in (MOVES, *batches))]
    with serving(OURS) as server:
        runs = compare([Load(server, *case) for case in cases], effort)
    rows, per_item = [], {}
    for (workload, connections), run in zip(cases, runs, strict=True):
        items = workload.items or 1
        per_item[workload, connections] = cpu = run.cpu_us / items
        rows.append((f"`{workload.route}`", items, connections, *run.cells, cpu))
    move, advice, game = (per_item[w, CONNECTIONS] for w in (MOVES, RECOMMENDATIONS, GAMES))
    batched, alone = per_item[batches[0], 1], per_item[MOVES, 1]
    saving = "Times less CPU for a move in a batch of 1,000 than singly"
    return Table(
        "Each endpoint",
        ["Route", "Items", "Connections", *COLUMNS, "CPU an item, µs"],
        rows,
        [
            Target(f"{saving}, over {CONNECTIONS} connections", move / batched, 8),
            Target(f"{saving}, over one connection", alone / batched, 8),
            Target("A 3×3 game, in `/predict-move` requests", game / move, at_most=3),
            Target("A recommendation, in `/predict-move` requests", advice / move, at_most=10),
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
