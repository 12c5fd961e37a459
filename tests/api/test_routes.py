"""What a client sees of a server with the default settings."""

import bentoml
import psutil
import pytest
from bentoml.exceptions import BentoMLException

from nextmove.api.http.routes import ROUTES

each_route = pytest.mark.parametrize("route", ROUTES.values(), ids=list(ROUTES))


def library_answer(predictor, route):
    method = getattr(predictor, route.name)
    return {"items": method(**route.example)} if route.is_batch else method(**route.example)


@each_route
def test_http_gives_the_librarys_answer(server, predictor, route):
    response = server.http.post(route.path, json=route.example)
    assert response.json() == library_answer(predictor, route)
    # BentoML's layers would have added headers of their own.
    assert set(response.headers) == {"content-type", "content-length", "x-request-id"}


@each_route
def test_bentomls_client_works(server, predictor, route):
    with bentoml.SyncHTTPClient(server.url) as client:
        assert getattr(client, route.name)(**route.example) == library_answer(predictor, route)


def test_bentomls_client_passes_on_a_misspelt_field(server):
    with (
        bentoml.SyncHTTPClient(server.url) as client,
        pytest.raises(BentoMLException, match="did you mean 'player'"),
    ):
        client.predict_move(history={"playr": "C"})


@pytest.mark.parametrize("count", [3, 100, 3000], ids=["in process", "many items", "large body"])
def test_a_batch_is_answered_in_order_wherever_it_runs(server, predictor, count):
    moves = [f"{number:b}".replace("0", "D").replace("1", "C") for number in range(count)]
    items = [{"history": {"player": own, "partner": own[::-1]}} for own in moves]
    answers = server.http.post("/predict-move/batch", json={"items": items}).json()["items"]
    expected = [answer["p_cooperate"] for answer in predictor.predict_move_batch(items)]
    assert [answer["p_cooperate"] for answer in answers] == pytest.approx(expected, abs=1e-6)

    refused = server.http.post("/predict-move/batch", json={"items": [*items, {"cluster": "-"}]})
    assert (refused.status_code, refused.json()["error"]["field"]) == (
        422,
        f"items[{count}].cluster",
    )


def test_a_body_is_json_whatever_its_type_and_however_it_is_cut(server):
    whole = server.http.post("/predict-move", json={"seed": 1})
    form = {"content-type": "application/x-www-form-urlencoded"}  # What `curl -d` says.
    pieces = server.http.post("/predict-move", content=iter([b'{"se', b'ed": 1}']), headers=form)
    assert pieces.json() == whole.json()


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code", "field"),
    [
        ("POST", "/predict-move", b"{", 400, "not_json", None),
        ("POST", "/predict-move", b"", 400, "not_json", None),
        ("POST", "/predict-move", b'{"sed": 1}', 422, "invalid", "sed"),
        ("POST", "/predict-move", b'{"cluster": "-"}', 422, "invalid", "cluster"),
        ("POST", "/predict-move/batch", b"{}", 422, "invalid", "items"),
        ("POST", "/predict", b"{}", 404, "not_found", None),
        ("GET", "/page/..%2Fapp.py", b"", 404, "not_found", None),
        ("GET", "/predict-move", b"", 405, "method_not_allowed", None),
        ("POST", "/readyz", b"", 405, "method_not_allowed", None),
        ("OPTIONS", "/predict-move", b"", 405, "method_not_allowed", None),
    ],
)
def test_every_error_has_one_form(server, method, path, body, status, code, field):
    response = server.http.request(method, path, content=body)
    error = response.json()["error"]
    assert (response.status_code, error["code"], error["field"]) == (status, code, field)
    assert set(error) == {"code", "message", "field"}


def test_a_request_id_is_echoed_if_plain_and_otherwise_made(server):
    def id_for(given):
        response = server.http.post("/predict-move", json={}, headers={"x-request-id": given})
        return response.headers["x-request-id"]

    assert id_for("trace-41.b") == "trace-41.b"
    made = {id_for(given) for given in ("", "", "<b>", "x" * 200)}
    assert len(made) == 4
    assert not made & {"", "<b>", "x" * 200}


def test_cors_is_off(server):
    response = server.http.post("/predict-move", json={}, headers={"origin": "https://lab.example"})
    assert "access-control-allow-origin" not in response.headers


def test_health_and_model(server, predictor):
    assert server.http.get("/livez").is_success
    assert server.http.head("/readyz").is_success
    described = server.http.get("/model").json()
    assert described["manifest"] == predictor.manifest.model_dump(mode="json")
    assert "CPUExecutionProvider" in described["providers"]
    assert described["graphs"].keys() == predictor.runtime.graphs.keys()
    assert f"model {described['model']} is verified" in server.log()


def test_it_listens_on_one_loopback_port_and_calls_nobody(server):
    supervisor = psutil.Process(server.process.pid)
    family = [supervisor, *supervisor.children(recursive=True)]
    sockets = [each for process in family for each in process.net_connections()]
    assert {tuple(each.laddr) for each in sockets} == {("127.0.0.1", server.port)}


def test_a_worker_is_small_and_has_loaded_no_training_or_gpu_library(server):
    (worker,) = server.workers()
    assert worker.memory_info().rss < 300e6
    loaded = " ".join(mapping.path for mapping in worker.memory_maps())
    for library in ("/torch/", "/sklearn/", "/onnx/", "polars", "matplotlib", "providers_cuda"):
        assert library not in loaded
