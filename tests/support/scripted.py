"""A server that stands for a broken service, or a proxy in front of one."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Scripted(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.seen.append((self.client_address, self.path, self.headers["Authorization"]))
        status, body = self.server.reply
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
        self.close_connection = self.server.hangs_up


@contextmanager
def scripted_server():
    """A server that answers with its `reply`, and notes who asked for what."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Scripted) as fake:
        fake.url = f"http://127.0.0.1:{fake.server_port}"
        fake.seen, fake.reply, fake.hangs_up = [], (200, b"{}"), False
        threading.Thread(target=fake.serve_forever, args=[0.01]).start()
        try:
            yield fake
        finally:
            fake.shutdown()
