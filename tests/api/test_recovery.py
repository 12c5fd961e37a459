"""What goes wrong round a running service: its clients, files, descriptors and device."""

import re
import shutil
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest

from tests.support.server import NEXTMOVE, eventually, paused, running_server
from tests.support.sockets import connect, post, read_response

BATCHES, LARGE_BATCH = "/predict-move/batch", {"items": [{}] * 1000}
OPEN_FILES = 200
LEAST_KIB = 1 << 20
"""The least address space with which the service agrees to start."""


@pytest.fixture(scope="module")
def fault(tmp_path_factory):
    """The stand-in device fails while this file exists."""
    return tmp_path_factory.mktemp("device") / "fault"


@pytest.fixture(scope="module")
def tried(fault):
    env = {
        "NEXTMOVE_BULK_WAIT": "3",
        "PYTHONPATH": str(Path(__file__).parents[1] / "support/stand_in_gpu"),
        "STAND_IN_FAULT": str(fault),
    }
    script = f'ulimit -n {OPEN_FILES} && ulimit -v {LEAST_KIB} && exec "$@"'
    limited = ("sh", "-c", script, "sh", *NEXTMOVE, "serve")
    with running_server(env=env, command=limited) as running:
        yield running


def bulk_process(server):
    """Once there is one that answers."""
    eventually(lambda: server.http.post(BATCHES, json=LARGE_BATCH).is_success, 240)
    (bulk,) = server.workers()[0].children()
    return bulk


def test_a_batch_that_has_waited_too_long_is_refused_while_the_one_before_runs(tried):
    with connect(tried) as running:
        with paused(bulk_process(tried)):
            running.sendall(post(BATCHES, LARGE_BATCH))
            assert tried.is_ready()
            refused = tried.http.post(BATCHES, json=LARGE_BATCH)
            assert refused.status_code == 503
            assert "waiting too long" in refused.text
        assert read_response(running)[0] == 200


def test_a_long_batch_is_stopped_when_its_client_has_gone(tried):
    with paused(busy := bulk_process(tried)):
        with connect(tried) as leaving:
            leaving.sendall(post(BATCHES, LARGE_BATCH))
            assert tried.is_ready()
        assert bulk_process(tried).pid != busy.pid
    assert tried.metric("nextmove_requests_total", endpoint=BATCHES, status="499") == 1
    assert tried.metric("nextmove_bulk_restarts_total") == 0


@pytest.mark.parametrize("sent", [b"", b"POST /predict-move HT", post("/predict-move", {})])
def test_idle_connections_make_room_and_one_in_flight_keeps_its_place(tried, sent):
    with ExitStack() as stack:
        in_flight = stack.enter_context(connect(tried))
        with paused(bulk_process(tried)):
            in_flight.sendall(post(BATCHES, LARGE_BATCH))
            assert tried.is_ready()
            for _ in range(3 * OPEN_FILES):
                stack.enter_context(connect(tried)).sendall(sent)
            newcomer = stack.enter_context(connect(tried))
            newcomer.sendall(post("/predict-move", {}))
            assert read_response(newcomer)[0] == 200
            assert tried.metric("nextmove_model_info") == 1  # Which takes descriptors too.
        assert read_response(in_flight)[0] == 200


def test_a_batch_for_which_memory_runs_out_is_refused_and_the_next_is_answered(tried):
    bulk = bulk_process(tried)
    bulk.rlimit(psutil.RLIMIT_AS, [bulk.memory_info().vms + (8 << 20)] * 2)
    items = [{"earlier": [{"player": "CD", "partner": "DD"}] * 30}] * 10_000
    refused = tried.http.post(BATCHES, json={"items": items})
    assert (refused.status_code, "fewer items" in refused.text) == (503, True)
    assert tried.http.post("/predict-move", json={}).is_success
    eventually(lambda: re.search("want of memory|out of memory", tried.log()))
    with suppress(psutil.NoSuchProcess):  # It may have lived, with its limit.
        bulk.kill()
    assert bulk_process(tried).pid != bulk.pid


def test_a_broken_device_gets_a_new_process_and_counts_as_lost_until_it_is_back(tried, fault):
    def lost_seconds():
        return tried.metric("nextmove_gpu_lost_seconds_total")

    def runs_on_the_device():
        before = tried.metric("nextmove_model_runs_total", device="cuda")
        bulk_process(tried)
        return tried.metric("nextmove_model_runs_total", device="cuda") > before

    first = bulk_process(tried)
    assert (runs_on_the_device(), lost_seconds()) == (True, 0)

    fault.touch()
    assert tried.http.post(BATCHES, json=LARGE_BATCH).is_success
    second = bulk_process(tried)
    assert (second.pid != first.pid, runs_on_the_device()) == (True, False)
    assert tried.metric("nextmove_device_errors_total") == 1
    so_far = lost_seconds()
    eventually(lambda: lost_seconds() > so_far)

    fault.unlink()
    second.kill()  # In place of the minute until the next try.
    eventually(runs_on_the_device)
    so_far = lost_seconds()
    assert runs_on_the_device()
    assert lost_seconds() == so_far


def test_a_cleaner_may_remove_every_temporary_folder(tried, predictor):
    bulk = bulk_process(tried)
    counted = tried.metric("nextmove_predictions_total", endpoint=BATCHES)
    with paused(tried.supervisor()):
        for folder in tried.log_file.parent.glob("*/"):
            shutil.rmtree(folder)
        assert tried.metric("nextmove_predictions_total", endpoint=BATCHES) == counted > 0
        bulk.kill()
        # With no models to start from, it says so.
        eventually(lambda: tried.http.get("/readyz").status_code == 503, 240)
        assert tried.http.post(BATCHES, json=LARGE_BATCH).status_code == 503
    bulk_process(tried)
    assert tried.is_ready()

    tried.workers()[0].kill()
    eventually(lambda: tried.log().count("worker ready") == 2, 240)
    answers = tried.http.post(BATCHES, json=LARGE_BATCH).json()["items"]
    assert answers[0]["model"] == predictor.manifest.version
    assert tried.metric("nextmove_predictions_total", endpoint=BATCHES) == counted + 2000


def test_bentoml_serve_keeps_its_metrics_out_of_the_folder_that_instances_share(tmp_path):
    command = (sys.executable, "-m", "bentoml", "serve", "nextmove.api.service:service")
    env = {"BENTOML_HOME": str(tmp_path)}
    with running_server("--host", "127.0.0.1", env=env, cwd=tmp_path, command=command) as server:
        server.http.post("/predict-move", json={})
        assert server.metric("nextmove_requests_total") == 1
        assert list((tmp_path / "prometheus_multiproc_dir").iterdir()) == []
