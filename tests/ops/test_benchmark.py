"""The benchmark's own accounting. Nothing here is timed."""

import sys
from contextlib import suppress

import psutil
import pytest

from benchmarks import workloads
from benchmarks.load import Load, bodies_of
from benchmarks.processes import Family, started
from benchmarks.servers import OURS, Server
from benchmarks.tables import Target, markdown, targets_table
from tests.support.programs import program
from tests.support.server import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmark needs Linux")


@pytest.fixture
def target(server):
    program("wrk")
    return Server(OURS, server.url, Family(server.process, server.log_file), server.http)


@pytest.mark.parametrize("workload", workloads.SINGLES, ids=lambda workload: workload.path)
def test_requests_are_valid_varied_and_seeded(workload, predictor):
    requests = workload.requests()
    assert len(set(bodies_of(workload))) > 0.85 * len(requests)
    assert requests == workload.requests()
    assert len(getattr(predictor, f"{workload.method}_batch")(requests[:50])) == 50


def test_wrk_counts_what_the_server_answered(target, server):
    def answered():
        return server.metric("nextmove_requests_total", endpoint="/assign-cluster", status="200")

    before = answered()
    run = Load(target, workloads.CLUSTERS, connections=2, pause_ms=5).measure(1)
    eventually(lambda: answered() >= before + run.requests)
    assert run.requests > 0
    assert run.p50_ms <= run.p99_ms


def test_a_run_with_refusals_gives_no_figure(target):
    invalid = workloads.Workload("/predict-move", lambda rng: {"unknown": 1})
    with pytest.raises(RuntimeError, match="failed"):
        Load(target, invalid, connections=1, pause_ms=50).measure(1)


def test_cpu_is_summed_over_descendants_living_and_dead():
    burn = "import time\nwhile time.process_time() < 0.2: pass"
    script = f"{sys.executable} -c '{burn}'; ({sys.executable} -c '{burn}\ntime.sleep(60)'; :); :"
    with started(["sh", "-c", script]) as family:

        def has_both():
            with suppress(psutil.NoSuchProcess):
                return family.cpu_seconds() >= 0.36

        assert eventually(has_both, 30)


def test_a_missed_target_is_marked():
    targets = [Target("a", 7.94, at_least=8), Target("b", 2.5, at_most=3)]
    assert markdown(targets_table(targets)).splitlines()[-2:] == [
        "| a | 7.94 | at least 8 | **no** |",
        "| b | 2.5 | at most 3 | yes |",
    ]
