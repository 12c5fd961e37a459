"""Other repeated games through a real server."""

import pytest

from tests.support.matrix import RPS, THROWS, shifting
from tests.support.server import eventually


def test_every_listed_game_can_be_named_on_every_route(server):
    games = server.http.get("/games").json()["games"]
    assert games["rock_paper_scissors"]["row_actions"] == THROWS
    for name, game in games.items():
        request = {"game": {"name": name, "rounds": 5}, "id": name, "memory": None}
        answers = {
            path: server.http.post(path, json=request).raise_for_status().json()
            for path in ("/predict-move", "/assign-cluster", "/recommend-move")
        }
        assert list(answers["/predict-move"]["probabilities"]) == game["row_actions"]
        assert answers["/recommend-move"]["move"] in game["col_actions"]
        assert {answer["id"] for answer in answers.values()} == {name}
        assert len(
            server.http.post("/predict-distribution", json={"name": name}).json()["row"]
        ) == len(game["row_actions"])


def test_a_large_batch_gives_the_librarys_answers(server, predictor):
    items = [{"game": RPS, "history": shifting(n % 20 + 1, seed=n)[0], "id": n} for n in range(300)]
    served = server.http.post("/predict-move/batch", json={"items": items}).json()["items"]
    assert served == predictor.predict_move_batch(items)


@pytest.mark.parametrize(
    ("path", "sides"),
    [("/predict-move", ("player", "partner")), ("/recommend-move", ("human", "bot"))],
)
def test_live_accuracy_is_kept_by_kind_of_game_and_counts_a_bots_traffic(server, path, sides):
    def loss(predictor):
        return server.metric(
            "nextmove_live_game_log_loss_total", game="competitive", predictor=predictor
        )

    before = {name: loss(name) for name in ("model", "uniform")}
    history = dict(zip(sides, shifting(40)[0].values(), strict=True))
    server.http.post(path, json={"game": RPS, "history": history}).raise_for_status()
    eventually(lambda: loss("uniform") > before["uniform"])
    assert 0 < loss("model") - before["model"] < 0.3 * (loss("uniform") - before["uniform"])
    assert "scissors" not in server.http.get("/metrics").text
