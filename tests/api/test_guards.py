"""Keys, CORS, logs, slow clients and overload, on a server whose guards are set low."""

import socket
from contextlib import ExitStack

import bentoml
import pytest

from nextmove import limits
from nextmove.api.http.routes import ROUTES
from nextmove.errors import InvalidInputError
from nextmove.settings import read_settings
from tests.support.server import eventually, paused, running_server
from tests.support.sockets import connect, head, post, read_response, read_until_closed

KEY, OTHER_KEY = "first-test-key", "second-test-key"
BEARER = f"Authorization: Bearer {KEY}"
ORIGIN = "https://lab.example"
LARGE_BATCH = {"items": [{}] * 100}


@pytest.fixture(scope="module")
def guarded():
    settings = {
        "API_KEYS": f"{KEY}, {OTHER_KEY}",
        "CORS_ORIGINS": ORIGIN,
        "ACCESS_LOG": "true",
        "CLIENT_TIMEOUT": "2",
        "KEEP_ALIVE": "2",
        "MAX_WAITING": "8",
        "MAX_BULK_WAITING": "2",
        "MAX_HELD_MIB": "64",
    }
    with running_server(env={f"NEXTMOVE_{k}": value for k, value in settings.items()}) as running:
        yield running


def predict(server, path="/predict-move", **options):
    return server.http.post(path, headers={"x-api-key": KEY}, **(options or {"json": {}}))


def arriving_together(server, requests):
    """The responses to requests that were all waiting when the worker next looked."""
    with ExitStack() as stack:
        connections = [stack.enter_context(connect(server)) for _ in requests]
        for connection in connections:  # So that each has been accepted.
            connection.sendall(post("/predict-move", {}, BEARER))
            read_response(connection)
        with paused(server.workers()[0]):
            for connection, request in zip(connections, requests, strict=True):
                connection.sendall(post("/predict-move", request, BEARER))
        return [read_response(connection) for connection in connections]


@pytest.mark.parametrize("route", ROUTES.values(), ids=list(ROUTES))
def test_every_prediction_route_needs_a_key(guarded, route):
    def status(**headers):
        return guarded.http.post(route.path, json=route.example, headers=headers).status_code

    assert status() == status(authorization="Bearer") == status(authorization=KEY) == 401
    assert status(authorization=f"Bearer {KEY[:-1]}") == status(**{"x-api-key": KEY + "x"}) == 401
    assert status(authorization=f"bearer {KEY}") == status(**{"x-api-key": OTHER_KEY}) == 200


def test_probes_need_no_key_and_bentomls_client_can_send_one(guarded):
    assert guarded.http.get("/readyz").is_success
    assert guarded.http.get("/docs.json").json()["paths"]["/predict-move"]["post"]["security"]
    with bentoml.SyncHTTPClient(guarded.url, token=KEY) as client:
        assert "p_cooperate" in client.predict_move()


@pytest.mark.parametrize(("origin", "allowed"), [(ORIGIN, ORIGIN), ("https://other.example", None)])
def test_cors_allows_the_listed_origins_alone(guarded, origin, allowed):
    asking = {
        "access-control-request-method": "POST",
        "access-control-request-headers": "x-api-key",
    }
    preflight = guarded.http.options("/predict-move", headers={"origin": origin, **asking})
    actual = guarded.http.post("/predict-move", json={}, headers={"origin": origin})
    for response in (preflight, actual):
        assert response.headers.get("access-control-allow-origin") == allowed


def test_the_log_is_json_and_holds_no_key_or_history(guarded):
    moves = "CCDDCDCDDDC"
    predict(guarded, json={"history": {"player": moves, "partner": moves}})
    guarded.http.get(f"/{moves}?key={KEY}")
    request_id = predict(guarded, json={moves: moves}).headers["x-request-id"]
    eventually(lambda: request_id in guarded.log())
    (entry,) = [entry for entry in guarded.log_entries() if entry.get("request_id") == request_id]
    assert (entry["endpoint"], entry["status"]) == ("/predict-move", 422)
    assert moves not in guarded.log()
    assert KEY not in guarded.log()


def test_waiting_requests_share_a_model_call(guarded, predictor):
    requests = [{"history": {"player": "C" * n, "partner": "D" * n}} for n in range(6)]
    gathered = dict(name="nextmove_batch_size_bucket", endpoint="/predict-move")  # noqa: C408
    before = guarded.metric(**gathered, le="8.0") - guarded.metric(**gathered, le="4.0")
    answers = [body["p_cooperate"] for _, _, body in arriving_together(guarded, requests)]
    assert answers == pytest.approx(
        [predictor.predict_move(r)["p_cooperate"] for r in requests], 1e-5
    )
    assert guarded.metric(**gathered, le="8.0") - guarded.metric(**gathered, le="4.0") == before + 1


def test_a_bad_request_does_not_fail_its_neighbours(guarded):
    responses = arriving_together(guarded, [{}, {"cluster": "-"}, {"seed": 1}, {"seed": "1"}])
    assert [status for status, _, _ in responses] == [200, 422, 200, 422]


def test_too_many_waiting_requests_get_503(guarded):
    responses = arriving_together(guarded, [{}] * 12)
    outcomes = sorted((status, headers["retry-after"]) for status, headers, _ in responses)
    assert outcomes == [(200, None)] * 8 + [(503, "1")] * 4


def test_a_full_bulk_queue_gets_503_and_holds_up_no_single_request(guarded):
    with ExitStack() as stack:
        first, second = (stack.enter_context(connect(guarded)) for _ in range(2))
        with paused(guarded.workers()[0].children()[0]):
            for connection in (first, second):
                connection.sendall(post("/predict-move/batch", LARGE_BATCH, BEARER))
            assert predict(guarded).status_code == 200
            assert predict(guarded, "/predict-move/batch", json=LARGE_BATCH).status_code == 503

            second.close()  # A client that leaves gives up its place.
            eventually(lambda: guarded.metric("nextmove_requests_total", status="499"))
            third = stack.enter_context(connect(guarded))
            third.sendall(post("/predict-move/batch", LARGE_BATCH, BEARER))
        assert read_response(first)[0] == read_response(third)[0] == 200


def test_bodies_being_read_share_a_budget_that_a_vanished_client_gives_back(guarded):
    def status_of_a_large_body():
        body = b'{"items": []}'.ljust(30 * limits.MIB)
        return predict(guarded, "/predict-move/batch", content=body).status_code

    with connect(guarded) as vanishing:
        started = head("/predict-move/batch", limits.BATCH_BYTES, BEARER)
        vanishing.sendall(started + b" " * 60 * limits.MIB)
        assert status_of_a_large_body() == 503
    eventually(lambda: status_of_a_large_body() == 200)


def test_slow_clients_are_dropped_while_others_are_served(guarded):
    whole = post("/predict-move", {"seed": 1}, BEARER)
    stalls = [b"", whole[:20], whole[:-3]]  # Nothing, some headers, and most of a body.
    with ExitStack() as stack:
        stalled = [stack.enter_context(connect(guarded)) for _ in range(3 * 50)]
        for connection, sent in zip(stalled, stalls * 50, strict=True):
            connection.sendall(sent)
        idle = stack.enter_context(connect(guarded))
        idle.sendall(whole)
        assert read_response(idle)[0] == 200
        assert {read_until_closed(connection)[:12] for connection in stalled} == {b"HTTP/1.1 408"}
        assert read_until_closed(idle) == b""


def test_a_client_that_trickles_is_dropped(guarded):
    with connect(guarded) as connection:
        connection.sendall(b"POST /predict-move HTTP/1.1\r\nX-Slow: ")

        def is_cut_off():
            try:
                return not connection.send(b"a")
            except ConnectionError:
                return True

        assert eventually(is_cut_off, seconds=20)


def test_a_client_that_never_reads_its_answer_is_dropped(guarded):
    with socket.socket() as connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.connect(("127.0.0.1", guarded.port))
        connection.sendall(post("/assign-cluster/batch", {"items": [{}] * 10_000}, BEARER))
        assert connection.recv(12) == b"HTTP/1.1 200"
        ours, (worker,) = connection.getsockname(), guarded.workers()
        eventually(lambda: ours not in [tuple(each.raddr) for each in worker.net_connections()])


def test_none_of_that_was_logged_as_an_error(guarded):
    assert {entry["level"] for entry in guarded.log_entries()} == {"info"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("WORKERS", "0"),
        ("DEVICE", "gpu"),
        ("API_KEYS", " , "),
        ("API_KEYS", ""),
        ("CORS_ORIGINS", f"{ORIGIN}/"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"NEXTMOVE_{name}", value)
    with pytest.raises(InvalidInputError, match=f"^NEXTMOVE_{name}: "):
        read_settings()


def test_any_other_empty_setting_is_unset(monkeypatch):
    expected = read_settings()
    for name in ("WORKERS", "MODELS", "CORS_ORIGINS"):
        monkeypatch.setenv(f"NEXTMOVE_{name}", "")
    assert read_settings() == expected
