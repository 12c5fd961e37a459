"""Load from wrk, on a core of its own, and the same batches in the library."""

import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np
import orjson

from benchmarks.effort import Effort
from benchmarks.processes import load_core, on_core
from benchmarks.servers import Server
from benchmarks.workloads import Workload
from nextmove import Predictor

CONNECTIONS = 16
COLUMNS = ("CPU a request, µs", "Requests a second", "p50, ms", "p99, ms")

# The request that is cut off when a run ends uses CPU but is not counted.
_LEAST_REQUESTS = 8
_SCRIPT = Path(__file__).with_name("load.lua")


@dataclass(frozen=True)
class Run:
    requests: int
    errors: int
    seconds: float
    p50_ms: float
    p99_ms: float
    cpu_seconds: float = 0

    @property
    def cpu_us(self) -> float:
        return 1e6 * self.cpu_seconds / self.requests

    @property
    def cells(self) -> tuple[float, ...]:
        return self.cpu_us, self.requests / self.seconds, self.p50_ms, self.p99_ms


@dataclass(frozen=True)
class Load:
    server: Server
    workload: Workload
    connections: int = CONNECTIONS
    pause_ms: int = 0
    niceness: int = 0

    def measure(self, seconds: int) -> Run:
        """One run, lengthened if need be, with the CPU that all the server's processes used."""
        family = self.server.family
        family.wait_until_idle()
        before = family.cpu_seconds()
        run = self.apply(seconds)
        if run.requests < _LEAST_REQUESTS:
            return self.measure(seconds * 2)
        return replace(run, cpu_seconds=family.cpu_seconds() - before)

    def apply(self, seconds: int) -> Run:
        address = self.server.address(self.workload.route)
        options = f"-t1 -c{self.connections} -d{seconds}s --timeout 60s".split()
        with tempfile.NamedTemporaryFile() as file:
            file.writelines(body + b"\n" for body in bodies_of(self.workload))
            file.flush()
            wrk = ["wrk", *options, "-s", _SCRIPT, address, "--", file.name, self.pause_ms]
            command = on_core(load_core(), ["nice", f"-n{self.niceness}", *wrk])
            run = Run(**orjson.loads(subprocess.check_output(command).splitlines()[-1]))
        if run.errors:  # A refusal costs less than an answer, and would flatter the server.
            raise RuntimeError(f"{run.errors} requests to {address} failed")
        return run


@dataclass(frozen=True)
class LibraryLoad:
    """Calls of a batch method in this process, which can take turns with loads on a server."""

    predictor: Predictor
    workload: Workload

    def measure(self, seconds: int) -> Run:
        batches = [orjson.loads(body)["items"] for body in bodies_of(self.workload)]
        answer = getattr(self.predictor, self.workload.method)
        ends, cpu_before = [time.perf_counter()], time.process_time()
        for batch in cycle(batches):
            answer(batch)
            ends.append(time.perf_counter())
            if ends[-1] - ends[0] >= seconds:
                break
        cpu_seconds = time.process_time() - cpu_before
        p50, p99 = np.percentile(np.diff(ends) * 1000, [50, 99])
        return Run(len(ends) - 1, 0, ends[-1] - ends[0], p50, p99, cpu_seconds)

    apply = measure


@cache
def bodies_of(workload: Workload) -> list[bytes]:
    return [orjson.dumps(request) for request in workload.requests()]


def compare(loads: Sequence[Load | LibraryLoad], effort: Effort) -> list[Run]:
    """Each load's median run by CPU. They take turns, so a slow spell falls on all alike."""
    for load in loads:
        load.apply(1)  # to warm up
    turns = [[load.measure(effort.seconds) for load in loads] for _ in range(effort.repeats)]
    return [
        sorted(runs, key=lambda run: run.cpu_us)[len(runs) // 2]
        for runs in zip(*turns, strict=True)
    ]
