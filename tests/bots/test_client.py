import json
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from nextmove import client as client_module
from nextmove.client import Client, Person, RejectedError, UnavailableError
from tests.support.play import GAME, match
from tests.support.server import free_port

PATIENT = 60


@pytest.fixture
def client(server):
    with Client(server.url, timeout=PATIENT) as connected:
        yield connected


@pytest.fixture
def down():
    return Client(f"http://127.0.0.1:{free_port()}")


class Scripted(BaseHTTPRequestHandler):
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


@pytest.fixture
def scripted():
    """A server that answers with its `reply`, and notes who asked for what."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as fake:
        fake.url = f"http://127.0.0.1:{fake.server_port}"
        fake.seen, fake.reply, fake.hangs_up = [], (200, b"{}"), False
        threading.Thread(target=fake.serve_forever, args=[0.01]).start()
        yield fake
        fake.shutdown()


def play(person, player, partner):
    for own, seen in zip(player, partner, strict=True):
        person.record(player=own, partner=seen)


def test_the_file_works_when_copied_alone(server, tmp_path):
    shutil.copy(client_module.__file__, tmp_path / "copied.py")
    script = f"from copied import *; print(Client({server.url!r}, timeout=60).predict_move())"
    done = subprocess.run([sys.executable, "-S", "-c", script], cwd=tmp_path, capture_output=True)
    assert b"p_cooperate" in done.stdout, done.stderr


def test_each_endpoint_answers_as_the_library_does(client, predictor):
    game = {"row_payoffs": [[3, 0], [5, 1]], "col_payoffs": [[3, 5], [0, 1]]}
    assert client.predict_move(game=GAME) == predictor.predict_move(game=GAME)
    assert client.assign_cluster(earlier=[]) == predictor.assign_cluster(earlier=[])
    assert client.recommend_move(game=GAME) == predictor.recommend_move(game=GAME)
    assert client.predict_distribution(**game) == predictor.predict_distribution(game)


def test_threads_that_share_it_get_their_own_answers(client, predictor):
    def ask(source):
        return lambda n: source.predict_move(history=match("C" * n, "D" * n))["p_cooperate"]

    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(ask(client), range(40)))
    assert answers == pytest.approx(list(map(ask(predictor), range(40))), abs=1e-5)


def test_it_keeps_its_connection_and_sends_its_key_under_a_prefix(scripted):
    with Client(f"{scripted.url}/games/", "secret", PATIENT) as client:
        client.predict_move()
        client.predict_move()
    first, second = scripted.seen
    assert first == second
    assert first[1:] == ("/games/predict-move", "Bearer secret")


def test_it_reconnects_when_the_service_has_hung_up(scripted):
    scripted.hangs_up = True
    with Client(scripted.url, timeout=PATIENT) as client:
        assert [client.predict_move() for _ in range(3)] == [{}] * 3


@pytest.mark.parametrize("reply", [(503, b"{}"), (429, b""), (502, b"<html>"), (200, b"<html>")])
def test_an_overloaded_or_broken_service_brings_the_fallback(scripted, reply, caplog):
    scripted.reply = reply
    with Client(scripted.url, timeout=PATIENT) as client:
        decision = Person(client).stand_in(fallback="D")
    assert (decision.move, decision.is_fallback) == ("D", True)
    assert "fallback" in caplog.text


def test_a_silent_service_times_out():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        client = Client(f"http://127.0.0.1:{silent.getsockname()[1]}", timeout=0.05)
        with pytest.raises(UnavailableError, match="timed out"):
            Person(client).predict(fallback=None)


def test_a_mistake_is_raised_and_never_covered_by_the_fallback(client):
    with pytest.raises(RejectedError) as raised:
        Person(client, {"continuation": 0.5}).recommend(fallback="C")
    assert (raised.value.status, raised.value.field) == (422, "game.payoffs")


def test_a_refusal_by_a_proxy_is_a_rejection(scripted):
    scripted.reply = (413, b"<html>")
    with Client(scripted.url, timeout=PATIENT) as client, pytest.raises(RejectedError, match="413"):
        client.predict_move()


def test_memory_stands_for_the_finished_matches(client, predictor):
    person = Person(client, GAME, seed=5)
    play(person, "CCD", "CDD")
    person.finish_match()
    person.record(player="c", partner="D")
    person.record(player="D", partner="C", automated=True, realized="C")
    restored = Person(client, GAME, state=json.loads(json.dumps(person.state)))
    history = match("CD", "DC", automated=[2], player_realized="?C")
    request = {"game": GAME, "earlier": [match("CCD", "CDD")], "history": history}
    whole = predictor.predict_move(request)
    drawn = predictor.predict_move(request, seed=5, stand_in=True)
    assert restored.state["past"]["earlier"] == []
    assert restored.predict(fallback=None) == (whole["move"], whole)
    assert restored.stand_in(fallback=None) == (drawn["sampled_move"], drawn)
    advice = restored.recommend(fallback=None, objective="cooperation").answer
    assert advice["p_cooperate"] == pytest.approx(whole["p_cooperate"], abs=1e-5)


def test_a_match_that_ends_during_an_outage_is_not_lost(client, down):
    steady, interrupted = Person(client, GAME, seed=1), Person(down, GAME, seed=1)
    for person in (steady, interrupted):
        play(person, "DD", "CD")
        person.finish_match()
    interrupted.client = client
    assert interrupted.recommend(fallback=None) == steady.recommend(fallback=None)
    interrupted.finish_match()
    assert interrupted.state == steady.state


@pytest.mark.parametrize("moves", [("cooperate", "C"), (True, "C"), ("C", True), ("C", 2)])
def test_a_bad_move_is_refused_before_it_spoils_the_match(down, moves):
    person = Person(down)
    with pytest.raises(ValueError, match="must be one of C, D"):
        person.record(player=moves[0], partner=moves[1])
    assert person.state["history"] == {}
