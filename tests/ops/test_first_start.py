"""A first start. The test plays a process that is compiling, so that nothing really has to be."""

import shutil
from contextlib import ExitStack, contextmanager

import pytest
from filelock import FileLock

from nextmove.api.workers.responder import Responder
from nextmove.compiling.folders import kernel_folders
from nextmove.endpoints import PREDICT_MOVE, RECOMMEND_MOVE
from tests.support.server import eventually, running_server


@pytest.fixture
def cache(predictor, tmp_path):
    Responder(predictor).warm_up()
    shutil.copytree(next(kernel_folders()), tmp_path / "nextmove-kernels").chmod(0o700)
    return tmp_path


@contextmanager
def compiling_the_planner(cache):
    with ExitStack() as stack:
        for index in cache.glob("*/*.planning.*/*.nbi"):
            stack.enter_context(FileLock(f"{index}.lock"))
            data = index.with_suffix(".1.nbc")
            stack.callback(data.rename(index.with_suffix(".aside")).rename, data)
        yield


def stamps(cache):
    return {file: file.stat().st_mtime_ns for file in cache.rglob("*.nbc")}


def test_what_is_compiled_is_answered_and_the_rest_is_put_off_until_it_is(cache):
    before = stamps(cache)
    with ExitStack() as serving:
        with compiling_the_planner(cache):
            env = {"NUMBA_CACHE_DIR": str(cache)}
            server = serving.enter_context(running_server(env=env, until_ready=False))
            eventually(lambda: "answering /predict-move" in server.log(), 240)
            assert server.http.post("/predict-move", json=PREDICT_MOVE.example).is_success
            put_off = server.http.post("/recommend-move", json=RECOMMEND_MOVE.example)
            assert (put_off.status_code, put_off.json()["error"]["code"]) == (503, "starting")
            assert put_off.headers["retry-after"]
            statuses = [server.http.get(page).status_code for page in ("/livez", "/readyz")]
            assert statuses == [200, 503]
        eventually(server.is_ready, 240)
        assert server.http.post("/recommend-move", json=RECOMMEND_MOVE.example).is_success
        assert "Traceback" not in server.log()
    assert stamps(cache) == before  # It waited for the other process, and compiled nothing.
