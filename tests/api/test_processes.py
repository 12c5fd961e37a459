"""Starting, stopping and killing the service's processes."""

import os
import shutil
import socket
import subprocess
from contextlib import suppress

import httpx
import psutil
import pytest

from nextmove.bundles.bundle import SHIPPED
from tests.support.programs import in_background
from tests.support.server import NEXTMOVE, eventually, free_port, paused, running_server
from tests.support.sockets import connect, post, read_response

LARGE_BATCH = {"items": [{}] * 100}


@pytest.fixture
def bundle(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "bundle")


def failure_to_start(*arguments, port=None, before=()):
    command = [*NEXTMOVE, "serve", "--port", str(port or free_port()), *arguments]
    hidden_gpu = ["env", "CUDA_VISIBLE_DEVICES="]
    attempt = subprocess.run(
        [*hidden_gpu, *before, *command], capture_output=True, text=True, timeout=240
    )
    assert attempt.returncode == 1
    assert "Traceback" not in attempt.stderr
    return attempt.stderr


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def test_a_damaged_bundle_is_refused_at_start(bundle):
    graph = next(bundle.glob("*.onnx"))
    graph.write_bytes(graph.read_bytes()[:-1])
    assert f"error: {graph} is damaged" in failure_to_start("--models", bundle)


def test_cuda_that_does_not_load_is_refused_at_start():
    assert "error: CUDA can't run" in failure_to_start("--device", "cuda")


def test_a_port_in_use_is_refused_at_start():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "error: can't listen on" in failure_to_start(port=taken.getsockname()[1])


def test_an_empty_list_of_keys_is_refused_at_start():
    said = failure_to_start(before=["NEXTMOVE_API_KEYS="])
    assert "error: NEXTMOVE_API_KEYS: " in said


@pytest.mark.parametrize("option", ["-v", "-d"])
def test_too_little_memory_is_refused_at_start(option):
    said = failure_to_start(before=["sh", "-c", f'ulimit {option} 307200 && exec "$@"', "sh"])
    assert f"error: `ulimit {option}` allows 300 MiB, and the service needs at least" in said


def test_the_port_is_kept_but_refuses_connections_until_a_worker_is_warm():
    port = free_port()
    with in_background(*NEXTMOVE, "serve", "--port", port, "--workers", 1) as process:
        supervisor = psutil.Process(process.pid)

        def starting_worker():
            with suppress(psutil.NoSuchProcess):
                return next((p for p in supervisor.children() if "--fd" in p.cmdline()), None)

        with paused(eventually(starting_worker, 240)):
            with pytest.raises(ConnectionRefusedError):
                socket.create_connection(("127.0.0.1", port))
            with pytest.raises(OSError, match="in use"):
                socket.create_server(("127.0.0.1", port))
    assert process.returncode == 0


def test_killed_processes_come_back_with_the_same_models_and_counts(bundle, predictor):
    with running_server("--workers", "2", "--models", bundle) as server:
        shutil.rmtree(bundle)
        fresh = httpx.Client(base_url=server.url, headers={"connection": "close"}, timeout=120)

        def served(path="/predict-move"):
            return server.metric("nextmove_requests_total", endpoint=path, status="200")

        # While one worker is paused, the other takes every connection.
        for worker in server.workers():
            worker.suspend()
            for _ in range(5):
                fresh.post("/predict-move", json={})
            fresh.get("/metrics")
            worker.resume()
        assert served() == 10

        victim, survivor = server.workers()
        (orphan,) = victim.children()
        victim.kill()
        eventually(lambda: has_ended(orphan))
        assert fresh.post("/predict-move", json={}).status_code == 200
        eventually(lambda: server.log().count("worker ready") == 3)

        survivor.suspend()
        assert fresh.post("/predict-move", json={}).json()["model"] == predictor.manifest.version
        survivor.resume()
        server.http = fresh
        eventually(lambda: served() == 12)


def test_a_killed_bulk_process_is_replaced_and_sigterm_finishes_what_is_in_flight():
    patient = {"NEXTMOVE_CLIENT_TIMEOUT": "240", "NEXTMOVE_BULK_WAIT": "240"}
    started = running_server(env=patient | {"NEXTMOVE_THREADS": "2"})
    with started as server, connect(server) as doomed, connect(server) as waiting:
        (worker,) = server.workers()
        (bulk,) = worker.children()
        bulk.suspend()
        doomed.sendall(post("/predict-move/batch", LARGE_BATCH))
        assert server.is_ready()
        bulk.kill()
        status, headers, _ = read_response(doomed)
        assert (status, headers["retry-after"]) == (503, "1")
        assert server.http.post("/predict-move/batch", json=LARGE_BATCH).status_code == 200
        assert server.metric("nextmove_bulk_restarts_total") == 1

        (bulk,) = worker.children()
        assert bulk.num_threads() > 1
        assert {os.getpriority(os.PRIO_PROCESS, thread.id) for thread in bulk.threads()} == {19}
        bulk.suspend()
        waiting.sendall(post("/predict-move/batch", LARGE_BATCH))
        half_sent, request = connect(server), post("/predict-move", {"seed": 1})
        half_sent.sendall(request[:-2])
        assert server.is_ready()
        server.process.terminate()
        eventually(lambda: all(each.status != "LISTEN" for each in worker.net_connections()))
        with pytest.raises(ConnectionRefusedError):  # And not accepted, to wait in vain.
            connect(server)
        bulk.resume()
        with half_sent:
            half_sent.sendall(request[-2:])
            assert read_response(half_sent)[0] == read_response(waiting)[0] == 200
        assert server.process.wait(60) == 0
        assert has_ended(worker)
        assert has_ended(bulk)
        assert [path.name for path in server.log_file.parent.iterdir()] == ["log"]


def test_workers_end_with_their_supervisor():
    with running_server(env={"NEXTMOVE_MONITORING": "false"}) as server:
        assert server.http.post("/predict-move", json={}).status_code == 200
        assert server.http.get("/metrics").status_code == 404
        family = psutil.Process(server.process.pid).children(recursive=True)
        server.process.kill()
        eventually(lambda: all(map(has_ended, family)))
