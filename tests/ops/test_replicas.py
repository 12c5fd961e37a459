"""Three replicas behind a real nginx with the shipped configuration, under steady load."""

import os
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from nextmove import Predictor
from nextmove.bundles.bundle import open_bundle
from nextmove.bundles.manifest import DEFAULT_MODE
from nextmove.endpoints import PREDICT_MOVE
from nextmove_training.fitting.bundling import Trained, assemble, write_bundle
from tests.support.programs import in_background, program
from tests.support.server import eventually, free_port, running_server

SITE = Path(__file__).parents[2] / "deploy/nginx.conf"
REPLICAS = 3
RESTARTS = max(REPLICAS, int(os.environ.get("ROLLING_RESTARTS", "0")))
REQUEST = PREDICT_MOVE.example
SINGLE = ("/predict-move", REQUEST, 0.1)
"""A client's route, its request, and the seconds for which it pauses."""
BATCH = ("/predict-move/batch", {"items": [REQUEST] * 200}, 0.3)
CLIENTS = (SINGLE, SINGLE, SINGLE, BATCH)


@contextmanager
def nginx_before(ports, folder):
    port, site = free_port(), SITE.read_text()
    for shipped, used in zip((3001, 3002, 3003, 8080), (*ports, port), strict=True):
        site = site.replace(f"127.0.0.1:{shipped}", f"127.0.0.1:{used}")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        f"http {{ access_log off; {scratch}\n{site} }}"
    )
    options = ["-c", folder / "nginx.conf", "-e", folder / "error.log"]
    with (
        in_background(program("nginx"), *options),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as http,
    ):

        def is_up():
            with suppress(httpx.TransportError):
                return http.get("/readyz").is_success

        eventually(is_up)
        yield http


@contextmanager
def steady_load(http):
    """Yields a growing list of (answer or fault, seconds). No client ever retries."""
    outcomes, stopping = [], threading.Event()

    def client(path, request, pause):
        while not stopping.wait(pause):
            started = time.monotonic()
            try:
                outcome = http.post(path, json=request).raise_for_status().json()
            except httpx.HTTPError as fault:
                outcome = fault
            else:
                outcome = (
                    outcome["items"][-1] | {"in_batch": True} if "items" in outcome else outcome
                )
            outcomes.append((outcome, time.monotonic() - started))

    with ThreadPoolExecutor(len(CLIENTS)) as pool:
        clients = [pool.submit(client, *each) for each in CLIENTS]
        try:
            yield outcomes
        finally:
            stopping.set()
    for finished in clients:
        finished.result()


def next_models(outcomes, count=40):
    """The models behind the next `count` answers, after those that are already on their way."""
    first = len(outcomes) + len(CLIENTS)
    eventually(lambda: len(outcomes) >= first + count)
    assert [fault for fault, _ in outcomes if isinstance(fault, Exception)] == []
    return {answer["model"] for answer, _ in outcomes[first : first + count]}


def freeze_and_kill(replica):
    """kill -9 for each of its processes, stopped first so that they die holding requests."""
    supervisor = replica.supervisor()
    family = [supervisor, *supervisor.children(recursive=True)]
    for process in family:
        process.suspend()
    time.sleep(1)
    for process in family:
        process.kill()


@pytest.fixture
def new_bundle(tmp_path):
    """The shipped bundle with its clusters renamed, so that an answer shows which one made it."""
    shipped = open_bundle()
    entry = shipped.manifest.repeated[DEFAULT_MODE]
    clusters = [each.model_copy(update={"name": f"new {each.name}"}) for each in entry.clusters]
    renamed = Trained(entry.model_copy(update={"clusters": clusters}), {})
    write_bundle(assemble(shipped, repeated={DEFAULT_MODE: renamed}), tmp_path / "new")
    return tmp_path / "new"


def test_a_rolling_change_of_bundle_and_a_killed_replica_lose_no_request(
    new_bundle, predictor, tmp_path
):
    program("nginx")
    expected = [p.predict_move(REQUEST) for p in (predictor, Predictor(new_bundle))]
    old, new = (answer["model"] for answer in expected)
    with ExitStack() as stack:
        slots = [stack.enter_context(ExitStack()) for _ in range(REPLICAS)]
        replicas = [slot.enter_context(running_server()) for slot in slots]
        ports = [replica.port for replica in replicas]
        with nginx_before(ports, tmp_path) as http, steady_load(http) as outcomes:
            assert next_models(outcomes) == {old}
            for restart in range(RESTARTS):
                index = restart % REPLICAS
                slots[index].close()  # SIGTERM
                assert replicas[index].process.returncode == 0
                replacement = running_server("--models", new_bundle, port=ports[index])
                replicas[index] = slots[index].enter_context(replacement)
                assert next_models(outcomes) == ({old, new} if restart < REPLICAS - 1 else {new})

            rolled = len(outcomes)
            freeze_and_kill(replicas[0])
            assert next_models(outcomes) == {new}

    models = Counter(answer["model"] for answer, _ in outcomes)
    for answer, _ in outcomes:
        assert answer["cluster"]["name"] == expected[answer["model"] == new]["cluster"]["name"]
    held = sum(seconds > 0.3 for _, seconds in outcomes[rolled:])
    batches = sum("in_batch" in answer for answer, _ in outcomes)
    assert held
    assert batches
    print(
        f"{len(outcomes)} requests, {batches} of them batches, none lost in {RESTARTS} restarts: "
        f"{models[old]} from the old bundle and {models[new]} from the new; "
        f"{len(outcomes) - rolled} around kill -9, of which it held {held}; "
        f"the slowest took {max(seconds for _, seconds in outcomes):.1f} s"
    )
