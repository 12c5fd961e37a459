"""A real Prometheus scrapes two workers, under the shipped rules with minutes cut to seconds."""

import json
import math
import random
import re
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import httpx
import pytest
import yaml

from nextmove.api.http.routes import ROUTES
from nextmove_training.datasets.repeated import load_dbf2011
from tests.support.programs import in_background, program
from tests.support.server import eventually, free_port, running_server

ROOT = Path(__file__).parents[2]
WINDOW = 4  # seconds, for every range in the rules
DRIFTING = 'ALERTS{alertname="NextmoveDrift", alertstate="firing"}'
LOG_LOSS = 'job_predictor:nextmove_live_log_loss:mean30m{predictor="model"}'
ENOUGH_MOVES = "job:nextmove_live_moves:increase30m >= 500"


@pytest.fixture(scope="module")
def service():
    program("prometheus")
    with running_server("--workers", 2, env={"NEXTMOVE_ACCURACY_SAMPLE": "5000"}) as running:
        yield running


@pytest.fixture
def query(service, tmp_path):
    """Starts a Prometheus, and gives a function from PromQL to its finite values."""
    rules = (ROOT / "deploy/prometheus/rules.yaml").read_text()
    rules = re.sub(r"for: \d+m", "for: 1s", re.sub(r"\[\d+m\]", f"[{WINDOW}s]", rules))
    (tmp_path / "rules.yaml").write_text(rules)
    config = yaml.safe_load((ROOT / "deploy/prometheus/prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "500ms", "evaluation_interval": "500ms"}
    config["scrape_configs"][0]["static_configs"] = [{"targets": [f"127.0.0.1:{service.port}"]}]
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    address = f"127.0.0.1:{free_port()}"
    options = [
        f"--config.file={tmp_path}/config.yaml",
        f"--storage.tsdb.path={tmp_path}/data",
        f"--web.listen-address={address}",
    ]
    with (
        in_background(program("prometheus"), *options),
        httpx.Client(base_url=f"http://{address}", trust_env=False, timeout=30) as http,
    ):

        def values(expression):
            reply = http.get("/api/v1/query", params={"query": expression}).raise_for_status()
            found = (float(series["value"][1]) for series in reply.json()["data"]["result"])
            return [value for value in found if math.isfinite(value)]

        def has_scraped():
            with suppress(httpx.HTTPError):
                return values("up == 1")

        eventually(has_scraped)
        yield values


def post(service, path, request):
    """On a new connection, which either worker may take."""
    return service.http.post(path, json=request, headers={"connection": "close"})


def play_until(condition, service, requests):
    def played():
        for _ in range(100):
            service.http.post("/predict-move", json=next(requests)).raise_for_status()
        return condition()

    return eventually(played)


def human_requests(decisions):
    """What a platform would have sent before each decision."""
    for _, rows in decisions.group_by("session", "player", maintain_order=True):
        row, earlier = rows.row(0, named=True), []
        game = {"payoffs": {k: row[k] for k in "RSTP"}, "continuation": row["continuation"]}
        for _, match in rows.group_by("match", maintain_order=True):
            player, partner = "".join(match["move"]), "".join(match["partner_move"])
            for rounds in range(len(player)):
                history = {"player": player[:rounds], "partner": partner[:rounds]}
                yield {"history": history, "earlier": list(earlier), "game": game}
            earlier.append({"player": player, "partner": partner})


def by_coin(request, rng):
    def flipped(match):
        return match | {"player": "".join(rng.choices("CD", k=len(match["player"])))}

    earlier = [flipped(match) for match in request["earlier"]]
    return request | {"history": flipped(request["history"]), "earlier": earlier}


def test_one_scrape_counts_both_workers_and_every_dashboard_query_has_data(service, query):
    for worker in service.workers():  # With one stopped, the other must take the requests.
        worker.suspend()
        try:
            for _ in range(10):
                assert post(service, "/predict-move/batch", {"items": 0}).status_code == 422
        finally:
            worker.resume()
    refused = 'nextmove_requests_total{endpoint="/predict-move/batch", status="422"}'
    assert len(service.workers()) == 2
    eventually(lambda: query(refused) == [20])

    panels = json.loads((ROOT / "deploy/grafana/dashboard.json").read_text())["panels"]
    targets = [target["expr"] for panel in panels for target in panel["targets"]]
    empty = {re.sub(r"\$__(rate_interval|range)", "1m", target) for target in targets}
    assert len(empty) >= len(panels)

    def all_have_data():
        for route in ROUTES.values():
            post(service, route.path, route.example).raise_for_status()
        time.sleep(0.25)
        empty.difference_update([expression for expression in empty if query(expression)])
        return not empty

    with suppress(AssertionError):
        eventually(all_have_data, 30)
    assert empty == set()


def test_drift_fires_on_coin_flips_and_not_on_people(data_folder, service, query):
    rng = random.Random(0)
    people = list(human_requests(load_dbf2011(data_folder)))
    rng.shuffle(people)  # as if all were playing at once
    replay = cycle(request for request in people if request["history"]["player"])
    play_until(lambda: query(ENOUGH_MOVES), service, replay)
    long_enough = time.monotonic() + WINDOW
    play_until(lambda: time.monotonic() > long_enough and query(ENOUGH_MOVES), service, replay)
    [on_people] = query(LOG_LOSS)
    assert query('count_over_time(ALERTS{alertname=~".*(Drift|Baseline|calibrated)"}[5m])') == []

    coins = (by_coin(request, rng) for request in replay)
    play_until(lambda: query(DRIFTING), service, coins)
    print(f"live log loss: {on_people:.3f} on people, {query(LOG_LOSS)[0]:.3f} at the alert")


def test_every_metric_is_documented(server):
    for route in ROUTES.values():
        server.http.post(route.path, json=route.example).raise_for_status()
    eventually(lambda: server.metric("nextmove_recommended_moves_total"))
    exported = set(re.findall(r"^# TYPE (\w+)", server.http.get("/metrics").text, re.MULTILINE))
    page = (ROOT / "docs/monitoring.md").read_text()
    assert exported == set(re.findall(r"^\| `(nextmove_\w+)`", page, re.MULTILINE))
