"""Talking HTTP to our own server by hand, for what a well-behaved client would never send."""

import json
import socket
from contextlib import suppress
from http.client import HTTPResponse


def connect(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=60)


def head(path, length, *lines):
    headers = "".join(f"{line}\r\n" for line in (f"Content-Length: {length}", *lines))
    return f"POST {path} HTTP/1.1\r\nHost: test\r\n{headers}\r\n".encode()


def post(path, request, *lines):
    body = json.dumps(request).encode()
    return head(path, len(body), *lines) + body


def read_response(connection):
    """The status, the headers and the parsed body."""
    with HTTPResponse(connection) as response:
        response.begin()
        return response.status, response.headers, json.loads(response.read())


def read_until_closed(connection):
    received = bytearray()
    with suppress(ConnectionResetError):
        while part := connection.recv(1 << 20):
            received += part
    return bytes(received)
