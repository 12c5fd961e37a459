"""`nextmove serve` from its command to its first answer, with no kernel cache and then with one."""

import statistics
import tempfile
import time
from contextlib import suppress

import httpx

from benchmarks.effort import Effort
from benchmarks.processes import Family, started
from benchmarks.tables import Table, Target
from nextmove.endpoints import PREDICT_MOVE
from tests.support.server import NEXTMOVE, free_port

_STARTS = ("first", "second")


def starts(effort: Effort) -> Table:
    runs: dict[str, list[tuple[float, float]]] = {name: [] for name in _STARTS}
    for _ in range(effort.repeats):
        with tempfile.TemporaryDirectory() as cache:
            for name in _STARTS:
                runs[name].append(_start(cache))
    first, second = (tuple(map(statistics.median, zip(*runs[n], strict=True))) for n in _STARTS)
    measure = "Time to the first answer with no kernel cache, against a second start"
    return Table(
        "Starting",
        ["Start", "Seconds to an answer from `/predict-move`", "Seconds until `/readyz`"],
        [("first", *first), ("second", *second)],
        [Target(measure, first[0] / second[0], at_most=3)],
    )


def _start(cache: str) -> tuple[float, float]:
    port, begun = free_port(), time.perf_counter()
    with (
        started([*NEXTMOVE, "serve", "--port", str(port)], {"NUMBA_CACHE_DIR": cache}) as family,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False) as http,
    ):
        question = http.build_request("POST", "/predict-move", json=PREDICT_MOVE.example)
        answered = _time_of_success(family, http, question)
        ready = _time_of_success(family, http, http.build_request("GET", "/readyz"))
    return answered - begun, ready - begun


def _time_of_success(family: Family, http: httpx.Client, request: httpx.Request) -> float:
    while family.leader.poll() is None:
        with suppress(httpx.TransportError):
            if http.send(request).is_success:
                return time.perf_counter()
        time.sleep(0.05)
    raise family.failure()
