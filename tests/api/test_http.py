"""HTTP as clients really speak it, and the limits on a request's head."""

import gzip
import json
import re
import urllib.error
import urllib.request

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextmove import limits
from nextmove.api.connections.connection import MOST_PIPELINED
from nextmove.api.http.bodies import ChunkedBody
from nextmove.api.http.heads import LARGEST_HEAD, MOST_HEADERS
from tests.support.programs import program, run
from tests.support.sockets import connect, head, post, read_response, read_until_closed

MOVES = "/predict-move"
CHUNKED = b"POST /predict-move HTTP/1.1\r\nHost: test\r\nTransfer-Encoding: chunked\r\n\r\n"


def exchange(server, *writes):
    """The response to bytes that arrive in separate reads."""
    with connect(server) as connection:
        for data in writes:
            connection.sendall(data)
            assert server.is_ready()
        return read_response(connection)


def in_chunks(*parts, trailers=b""):
    return b"".join(b"%x\r\n%b\r\n" % (len(p), p) for p in parts) + b"0\r\n" + trailers + b"\r\n"


@pytest.mark.parametrize(
    ("path", "mib", "chunked", "status"),
    [
        (MOVES, 5, False, 413),
        (MOVES, 30, True, 413),
        (MOVES, 200, False, 413),
        ("/no", 30, False, 404),
    ],
)
def test_urllib_reads_a_refusal_once_it_has_sent_everything(server, path, mib, chunked, status):
    parts = (b" " * limits.MIB for _ in range(mib))
    headers = {} if chunked else {"content-length": str(mib * limits.MIB)}
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError) as refused:
        opener.open(urllib.request.Request(server.url + path, parts, headers))
    with refused.value as response:
        assert (response.status, set(json.load(response))) == (status, {"error"})


@pytest.mark.parametrize("header", ["Accept: */*", "Transfer-Encoding: chunked"])
def test_a_client_that_offers_http2_keeps_its_body(server, predictor, header):
    request = {"history": {"player": "CD", "partner": "DD"}}
    options = ["-s", "--noproxy", "*", "--http2", "-H", header, "-d", json.dumps(request)]
    answer = json.loads(run(program("curl"), *options, server.url + MOVES))
    assert answer == predictor.predict_move(request)


@pytest.mark.parametrize(
    ("body", "headers", "cause"),
    [
        (gzip.compress(b"{}"), {"content-encoding": "gzip"}, "compressed with gzip"),
        (gzip.compress(b"{}"), {}, "compressed with gzip"),
        (gzip.compress(b" " * 100_000, 0), {}, "compressed with gzip"),
        (b"\x8b\x00\x80{}\x03", {"content-encoding": "BR"}, "compressed with br"),
        ("{}".encode("utf-16"), {}, "in UTF-16"),
    ],
    ids=["gzip", "unannounced", "large", "brotli", "utf-16"],
)
def test_a_body_that_is_not_plain_text_is_refused_by_name(server, body, headers, cause):
    response = server.http.post(MOVES, content=body, headers=headers)
    assert response.status_code == 415
    assert cause in response.json()["error"]["message"]


@pytest.mark.parametrize("coding", ["identity", "UTF-8"])
def test_other_content_encodings_are_ignored(server, coding):
    assert server.http.post(MOVES, json={}, headers={"content-encoding": coding}).is_success


@pytest.mark.parametrize("cut", [0, 10, 40_000, LARGEST_HEAD - 2])
@pytest.mark.parametrize(("over", "status"), [(0, 200), (1, 431)])
def test_the_limit_on_a_head_is_exact_however_it_arrives(server, cut, over, status):
    body = b"{}".ljust(100_000)
    padding = LARGEST_HEAD + over - len(head(MOVES, len(body), "X-Pad: "))
    request = head(MOVES, len(body), "X-Pad: " + "a" * padding) + body
    assert exchange(server, request[:cut], request[cut:])[0] == status


@pytest.mark.parametrize(("over", "status"), [(0, 200), (1, 431)])
def test_the_number_of_headers_is_limited(server, over, status):
    lines = [f"X-{number}: a" for number in range(MOST_HEADERS + over - 2)]
    assert exchange(server, post(MOVES, {}, *lines))[0] == status


def test_endless_trailers_are_refused(server):
    writes = [CHUNKED + b"2\r\n{}\r\n0\r\nX-Long: ", b"a" * (LARGEST_HEAD + 1)]
    assert exchange(server, *writes)[0] == 431


def test_the_last_of_too_many_pipelined_requests_closes_the_connection(server):
    with connect(server) as connection:
        connection.sendall(post(MOVES, {}) * (MOST_PIPELINED + 1))
        responses = read_until_closed(connection).split(b"HTTP/1.1 200")[1:]
    closes = [b"connection: close" in response for response in responses]
    assert closes == [False] * (MOST_PIPELINED - 1) + [True]


def test_a_pipeline_that_never_pauses_is_not_read_without_end(server):
    with connect(server) as connection:
        connection.sendall(post(MOVES, {}) * 200_000)
        assert MOST_PIPELINED <= read_until_closed(connection).count(b"HTTP/1.1 200") < 2000


def test_requests_of_every_framing_can_follow_one_another(server):
    requests = [
        CHUNKED + in_chunks(b'{"se', b'ed":\r\n\r\n1}', trailers=b"X-Sum: 1\r\n"),
        b"\r\nHEAD /model HTTP/1.1\r\nHost: test\r\n\r\n",
        post("/no", {}),
        head(MOVES, 20_000) + b"[]".ljust(20_000),
        b"GET http://test/readyz?probe HTTP/1.0\r\n\r\n",
    ]
    with connect(server) as connection:
        connection.sendall(b"".join(requests))
        received = read_until_closed(connection)
    assert re.findall(rb"HTTP/1.1 (\d+)", received) == [b"200", b"200", b"404", b"422", b"200"]
    assert b"manifest" not in received


def test_a_client_that_asks_first_is_told_to_go_on_or_is_refused(server):
    with connect(server) as connection:
        connection.sendall(head(MOVES, 2, "Expect: 100-continue"))
        assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(b"{}")
        assert read_response(connection)[0] == 200
        connection.sendall(head(MOVES, limits.REQUEST_BYTES + 1, "Expect: 100-continue"))
        assert connection.recv(12) == b"HTTP/1.1 413"


@pytest.mark.parametrize(
    "sent",
    [
        b"\x16\x03\x01 a greeting in TLS",
        b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n",
        b"GET /readyz HTTP/1.1\nHost: test\n\n",
        b"GET /readyz HTTP/1.1\r\n\r\n",
        b"CONNECT test:1 HTTP/1.1\r\nHost: test\r\n\r\n",
        head(MOVES, 2, "Host: other"),
        head(MOVES, -2),
        head(MOVES, "9" * 5000),
        head(MOVES, 2, "Content-Length: 3"),
        head(MOVES, 2, "Transfer-Encoding: chunked"),
        CHUNKED.replace(b"chunked", b"gzip, chunked"),
        CHUNKED + b"no\r\n",
    ],
    ids=lambda sent: repr(sent[-30:]),
)
def test_what_is_not_one_clear_request_is_refused_and_ends_the_connection(server, sent):
    status, headers, body = exchange(server, sent)
    assert (status, headers["connection"], body["error"]["code"]) == (400, "close", "not_http")


@given(
    st.lists(st.text("a0\r\n", min_size=1).map(str.encode)),
    st.sampled_from([b"", b"A: b\r\n"]),
    st.sampled_from([b"", b"\r\n\r\n", post(MOVES, {})]),
    st.integers(1, 40),
)
def test_chunks_end_at_the_right_byte_however_they_are_cut(parts, trailers, following, step):
    stream, body, content = in_chunks(*parts, trailers=trailers) + following, ChunkedBody(), b""
    while not body.is_whole:
        assert stream
        part, rest = body.take(stream[:step])
        content, stream = content + part, rest + stream[step:]
    assert (content, stream) == (b"".join(parts), following)
