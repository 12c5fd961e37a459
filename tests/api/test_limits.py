"""Each limit is refused, and no body makes the service's memory explode."""

import re
from pathlib import Path

import pytest

from nextmove import limits
from nextmove.validation.validator import JSON_TOKENS
from tests.support.sockets import connect, head, post, read_response, read_until_closed

MOVES, MOVE_BATCH = "/predict-move", "/predict-move/batch"
GAMES, GAME_BATCH = "/predict-distribution", "/predict-distribution/batch"


def match(rounds):
    return {"player": "C" * rounds, "partner": "D" * rounds}


def game(rows, cols):
    return {"row_payoffs": [[1] * cols] * rows, "col_payoffs": [[0] * cols] * rows}


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status")
    if not status.exists():
        pytest.skip("peak memory is read from /proc")
    return int(re.search(r"VmHWM:\s+(\d+)", status.read_text())[1]) / 1000


@pytest.mark.parametrize(
    ("path", "at_limit"),
    [
        (MOVES, lambda over: {"history": match(limits.REQUEST_ROUNDS + over)}),
        (MOVES, lambda over: {"history": match(over), "earlier": [match(50_000)] * 2}),
        (GAMES, lambda over: game(limits.ACTIONS + over, 2)),
        (GAMES, lambda over: game(2, limits.ACTIONS + over)),
        (MOVE_BATCH, lambda over: {"items": [{}] * (limits.BATCH_ITEMS + over)}),
    ],
    ids=["rounds", "rounds in all", "rows", "columns", "items"],
)
def test_a_request_at_a_limit_is_answered_and_one_past_it_refused(server, path, at_limit):
    assert server.http.post(path, json=at_limit(0)).status_code == 200
    assert server.http.post(path, json=at_limit(1)).status_code == 413


@pytest.mark.parametrize(
    ("path", "item", "count"),
    [
        (MOVE_BATCH, {"history": match(100_000)}, limits.BATCH_ROUNDS // 100_000 + 1),
        (GAME_BATCH, game(200, 200), limits.BATCH_CELLS // 40_000 + 1),
    ],
    ids=["rounds", "cells"],
)
def test_a_batchs_totals_are_limited(server, path, item, count):
    assert server.http.post(path, json={"items": [item] * count}).status_code == 413


@pytest.mark.parametrize(
    ("path", "most"), [(MOVES, limits.REQUEST_BYTES), (MOVE_BATCH, limits.BATCH_BYTES)]
)
def test_a_large_body_is_refused_on_its_headers_or_as_it_comes(server, path, most):
    with connect(server) as connection:
        connection.sendall(head(path, most + 1))
        assert read_response(connection)[0] == 413
    chunks = (b" " * limits.MIB for _ in range(most // limits.MIB + 1))
    assert server.http.post(path, content=chunks).status_code == 413
    assert server.http.post(MOVES, content=b"{}".ljust(limits.REQUEST_BYTES)).status_code == 200


def unknown_fields(count):
    return b"{" + b",".join(b'"%x":0' % number for number in range(count)) + b"}"


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        (MOVE_BATCH, lambda: b'{"items":[' + b"[]," * 22_000_000 + b"[]]}", 413),
        (MOVE_BATCH, lambda: b'{"items":[' + b"[]," * (JSON_TOKENS // 2 - 9) + b"[]]}", 422),
        (MOVE_BATCH, lambda: unknown_fields(JSON_TOKENS // 2 - 9), 422),
        (MOVES, lambda: unknown_fields(400_000), 422),
        (MOVES, lambda: b'{"history":{"player":[' + b"0," * 2_000_000 + b"0]}}", 413),
        (MOVES, lambda: b'{"history":{"player":[' + b"{}," * 99_000 + b"0]}}", 422),
        (MOVES, lambda: b'{"earlier":[' + b'{"x":0},' * 500_000 + b"{}]}", 422),
        (MOVES, lambda: b'{"game":' * 400_000, 400),
        (MOVES, lambda: b'{"seed":' + b"9" * 4_000_000 + b"}", 400),
    ],
    ids=[
        "22M lists",
        "2.5M lists",
        "2.5M unknown fields",
        "400k unknown fields",
        "2M moves",
        "99k bad moves",
        "500k bad matches",
        "400k levels",
        "4M digits",
    ],
)
def test_a_body_built_to_explode_is_refused_in_bounded_memory(server, path, body, status):
    response = server.http.post(path, content=body())
    assert (response.status_code, len(response.content) < 500) == (status, True)
    (worker,) = server.workers()
    assert peak_megabytes(worker) < 400
    assert peak_megabytes(worker.children()[0]) < 1000


def test_endless_headers_are_refused(server):
    with connect(server) as connection:
        connection.sendall(b"POST /predict-move HTTP/1.1\r\nX-Long: " + b"a" * 70_000)
        assert read_until_closed(connection).startswith(b"HTTP/1.1 431")


def test_pipelined_requests_are_answered_in_order(server):
    requests = [post(MOVES, {}), post(MOVE_BATCH, {"items": [{}] * 100}), post(MOVES, [])]
    with connect(server) as connection:
        connection.sendall(b"".join(requests) + post(MOVES, {}, "Connection: close"))
        statuses = re.findall(rb"HTTP/1.1 (\d+)", read_until_closed(connection))
    assert statuses == [b"200", b"200", b"422", b"200"]


def test_an_endless_pipeline_is_cut_off_quietly(server):
    with connect(server) as connection:
        connection.sendall(post(MOVES, {}) * 500)
        assert read_until_closed(connection).count(b"HTTP/1.1 200") < 500
    assert server.is_ready()
    assert "error" not in {entry["level"] for entry in server.log_entries()}


def test_what_is_not_http_is_refused(server):
    with connect(server) as connection:
        connection.sendall(b"\x16\x03\x01 hello\r\n\r\n")
        assert read_until_closed(connection).startswith(b"HTTP/1.1 400")
