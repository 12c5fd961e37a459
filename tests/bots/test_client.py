import json
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from nextmove import client as client_module
from nextmove.client import Client, Person, RejectedError, UnavailableError
from tests.support.play import GAME, match
from tests.support.scripted import scripted_server
from tests.support.server import free_port

PATIENT = 60
RPS = {"name": "rock_paper_scissors", "rounds": 30}
WIDE = {"row_payoffs": [[3, 3, 3], [5, 2, 0]], "col_payoffs": [[5, 4, 3], [0, 1, 2]]}


@pytest.fixture
def client(server):
    with Client(server.url, timeout=PATIENT) as connected:
        yield connected


@pytest.fixture
def down():
    return Client(f"http://127.0.0.1:{free_port()}")


@pytest.fixture
def scripted():
    with scripted_server() as running:
        yield running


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


def test_a_state_that_the_first_release_stored_carries_on(client, predictor):
    finished = {"player": ["C", "D"], "partner": ["C", "?"], "game": GAME}
    memory = predictor.assign_cluster(earlier=[match("CCC", "CCD")])["memory"]
    past = {"memory": memory, "earlier": [finished]}
    state = {"past": past, "history": {"player": ["X"], "partner": ["C"]}, "seed": 9}
    person = Person(client, GAME, state=state)
    person.record(player=None, partner="D")
    whole = predictor.predict_move(past, game=GAME, history=match("X?", "CD"))
    assert person.predict(fallback=None).answer == whole


def test_a_match_of_any_game_is_kept_by_label_and_carries_into_another(client, predictor):
    person = Person(client, RPS, seed=3)
    play(person, ["rock", None, "rock"], ["paper", "paper", None])
    finished = {**person.state["history"], "game": RPS}
    person.finish_match()
    game = {**WIDE, "role": "col"}
    person = Person(client, game, state=json.loads(json.dumps(person.state)))
    play(person, [2, "0"], [1, 0])
    history = {"player": ["2", "0"], "partner": ["1", "0"]}
    whole = predictor.predict_move(game=game, history=history, earlier=[finished])
    assert finished["player"] == ["rock", None, "rock"]
    assert person.predict(fallback=None).answer["probabilities"] == pytest.approx(
        whole["probabilities"]
    )
    assert person.stand_in(fallback=2).move in {"0", "1", "2"}
    assert set(person.recommend(fallback=1, skill=0.5).answer["values"]) == {"0", "1"}


def test_a_retry_repeats_the_bots_draw_which_is_apart_from_the_stand_ins(client):
    people = [Person(client, RPS, seed=seed) for seed in range(60)]
    bots = [person.recommend(fallback=None).move for person in people]
    assert bots == [person.recommend(fallback=None).move for person in people]
    drawn = [person.stand_in(fallback=None).move for person in people]
    assert len(set(zip(bots, drawn, strict=True))) == 9


def test_each_side_of_a_matrix_takes_only_its_own_labels(down):
    person = Person(down, {**WIDE, "row_actions": ["c", "?"], "role": "col"})
    person.record(player=2, partner="c")
    assert person.recommend(fallback="?") == ("?", None)
    assert person.stand_in(fallback=0) == ("0", None)
    with pytest.raises(ValueError, match="partner must be one of c, \\?, not 'C'"):
        person.record(player=0, partner="C")
    with pytest.raises(ValueError, match="fallback must be one of 0, 1, 2"):
        person.stand_in(fallback="c")
    assert person.state["history"] == {"player": ["2"], "partner": ["c"]}


def test_it_lists_the_named_games(client):
    assert client.games()["rock_paper_scissors"]["row_actions"] == ["rock", "paper", "scissors"]


def test_an_items_id_comes_back_and_none_is_absent(client):
    items = [{"id": "p1", "memory": None}, {"id": 2}]
    first, second = client.post("/predict-move/batch", {"items": items})["items"]
    assert first == {**second, "id": "p1"}
    assert second["id"] == 2
