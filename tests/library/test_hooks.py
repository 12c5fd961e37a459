"""Each test fails if a library changes the private part that a `*_hooks.py` module relies on."""

import inspect

import numpy as np
import psutil
import pytest
import uvicorn
from hypothesis import given
from hypothesis import strategies as st
from prometheus_client import Histogram
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from nextmove.api.adapter.uvicorn_hooks import UvicornConnection
from nextmove.api.monitoring.prometheus_hooks import observe_all
from nextmove.inference.onnxruntime_hooks import direct_run
from nextmove.inference.sessions import open_on_cpu
from tests.library.test_devices import TENSOR_GRAPH


def test_a_direct_run_is_the_sessions_own():
    session, feeds = open_on_cpu(TENSOR_GRAPH.SerializeToString(), 1), {"x": np.eye(4, dtype="f4")}
    np.testing.assert_array_equal(direct_run(session)(feeds), session.run(None, feeds))


@pytest.mark.parametrize("name", ["retire", "shutdown"])
def test_uvicorn_still_drains_its_connections_as_ours_expects(name):
    classes = (UvicornConnection, HttpToolsProtocol)
    ours, theirs = (inspect.signature(getattr(each, name)) for each in classes)
    assert list(ours.parameters) == list(theirs.parameters)
    assert f"connection.{name}(" in inspect.getsource(uvicorn.Server.shutdown)


def test_our_options_reach_uvicorn(server):
    assert "timeout_lame_duck" in inspect.signature(uvicorn.config.Config).parameters
    assert "date" not in server.http.get("/readyz").headers


def test_our_layer_answers_in_place_of_bentomls(server):
    headers = server.http.post("/predict-move", json={}).headers
    assert "x-request-id" in headers
    assert "x-bentoml-request-id" not in headers


def test_the_supervisor_opens_no_port_for_commands(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.port for each in sockets if each.status == "LISTEN"} == {server.port}


@given(st.lists(st.sampled_from([0, 0.5, 1, 1.5, 2, 4, 9])))
def test_observing_in_bulk_is_observing_one_by_one(values):
    singly, together = (Histogram("h", "", buckets=[1, 2, 4], registry=None) for _ in range(2))
    for value in values:
        singly.observe(value)
    observe_all(together, values)
    samples = [
        [(s.name, s.labels, s.value) for s in h.collect()[0].samples] for h in (singly, together)
    ]
    assert samples[0][:-1] == samples[1][:-1]  # The last is the time of creation.
