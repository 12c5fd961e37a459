"""The command line on large files: wall time and peak memory, start-up included."""

import random
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import orjson

from benchmarks.effort import Effort
from benchmarks.processes import started
from benchmarks.tables import Table, Target
from benchmarks.workloads import career, matrix_game
from tests.support.server import NEXTMOVE

_COLUMNS = ["Command", "Rows", "Seconds", "Peak memory, MB"]
_COPY = "import sys, polars; polars.read_csv(sys.argv[1]).write_csv(sys.argv[2])"
_HEADER = "session,player,match,round,move,partner_move,R,S,T,P,continuation\n"
_MATCHES_A_PLAYER = 30
_PLAYERS_A_SESSION = 16
_DECISIONS_A_GAME = 100


class Cost(NamedTuple):
    seconds: float
    peak_mb: float


def files(effort: Effort) -> Table:
    costs: dict[tuple[str, int], Cost] = {}
    for size in effort.decisions:
        with tempfile.TemporaryDirectory() as scratch:
            log, out = write_log(Path(scratch), size), Path(scratch, "out.csv")
            few = size // _DECISIONS_A_GAME
            games = _write_games(Path(scratch), few)
            commands = {
                ("read and write with polars", size): [sys.executable, "-c", _COPY, log, out],
                ("`score`", size): [*NEXTMOVE, "score", log, "--out", out],
                ("`evaluate`", size): [*NEXTMOVE, "evaluate", log],
                ("`score`, 3×3 games", few): [*NEXTMOVE, "score", games, "--out", out],
            }
            for case, command in commands.items():
                costs[case] = sorted(_costs(command, out, effort.repeats))[effort.repeats // 2]
    largest = effort.decisions[-1]
    ratio = costs["`score`", largest].seconds / costs["read and write with polars", largest].seconds
    return Table(
        "Scoring files",
        _COLUMNS,
        [(*case, *cost) for case, cost in sorted(costs.items())],
        [Target(f"`score` on {largest:,} decisions, against copying", ratio, at_most=10)],
    )


def memory(effort: Effort) -> Table:
    size = 10 * effort.decisions[-1]
    with tempfile.TemporaryDirectory() as scratch:
        log, out = write_log(Path(scratch), size), Path(scratch, "out.csv")
        cost = _cost([*NEXTMOVE, "score", log, "--out", out])
    target = Target(f"Peak MB of `score` on {size:,} decisions", cost.peak_mb, at_most=1500)
    return Table("Scoring a long log", _COLUMNS, [("`score`", size, *cost)], [target])


def train(effort: Effort) -> Table:
    rows = []
    for size in effort.decisions:
        with tempfile.TemporaryDirectory() as scratch:
            log, out = write_log(Path(scratch), size), Path(scratch, "bundle")
            cost = _cost([*NEXTMOVE, "train", "moves", log, "--out", out])
            rows.append(("`train moves`", size, *cost))
    return Table("Training", _COLUMNS, rows)


def _costs(command: Sequence[object], out: Path, repeats: int) -> Iterator[Cost]:
    for _ in range(repeats):
        out.unlink(missing_ok=True)
        yield _cost(command)


def _cost(command: Sequence[object]) -> Cost:
    # Sampled, since `getrusage` for a child starts from this process's own peak.
    begun, peak_mb = time.perf_counter(), 0.0
    with started([str(word) for word in command]) as family:
        while family.leader.poll() is None:
            peak_mb = max(peak_mb, family.peak_mb())
            time.sleep(0.005)
        if family.leader.returncode:
            raise family.failure()
        return Cost(time.perf_counter() - begun, peak_mb)


def write_log(folder: Path, decisions: int) -> Path:
    path = folder / "moves.csv"
    with path.open("w") as file:
        file.write(_HEADER)
        file.writelines(islice(_log_lines(), decisions))
    return path


def _log_lines() -> Iterator[str]:
    rng = random.Random(0)
    for player in count():
        game, matches = career(rng, _MATCHES_A_PLAYER)
        who = f"s{player // _PLAYERS_A_SESSION},p{player}"
        stakes = ",".join(map(str, [*game["payoffs"].values(), game["continuation"]]))
        for number, match in enumerate(matches, 1):
            for turn, moves in enumerate(zip(match["player"], match["partner"], strict=True), 1):
                yield f"{who},{number},{turn},{','.join(moves)},{stakes}\n"


def _write_games(folder: Path, games: int) -> Path:
    path, rng = folder / "games.jsonl", random.Random(0)
    path.write_bytes(b"".join(orjson.dumps(matrix_game(rng, 3)) + b"\n" for _ in range(games)))
    return path
