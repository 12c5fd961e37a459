"""What users stored with a release. The files here are never regenerated: add to them."""

import json
from pathlib import Path

import pytest

from nextmove import Predictor
from nextmove.models.bundle import open_bundle
from nextmove_training.oneshot import network as payoff_net
from nextmove_training.repeated import network as move_net

HERE = Path(__file__).parent
STORED = json.loads((HERE / "answers-1.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def format_1():
    return Predictor(HERE / "bundle-1", device="cpu")


@pytest.mark.parametrize("case", STORED["cases"], ids=lambda case: case["name"])
def test_a_format_1_bundle_gives_the_answers_that_it_gave(format_1, case):
    answer = getattr(format_1, case["method"])(case["request"])
    assert answer[case["field"]] == pytest.approx(case["expected"], abs=1e-4)


def test_a_format_1_bundle_can_still_be_fine_tuned():
    bundle = open_bundle(HERE / "bundle-1")
    moves = move_net.load_network(bundle.file(bundle.manifest.repeated["default"], "weights"))
    games = payoff_net.load_network(bundle.file(bundle.manifest.oneshot, "weights"))
    assert (moves.cooperate.out_features, games.on_features.members) == (5, 8)


def test_an_m1_memory_still_stands_for_its_matches(predictor):
    now = {"history": {"player": "CC", "partner": "CC"}, "game": {"rounds": 5}}
    remembered = predictor.predict_move(now, memory=STORED["memory"])
    in_full = predictor.predict_move(now, earlier=STORED["earlier"])
    assert remembered["p_cooperate"] == pytest.approx(in_full["p_cooperate"], abs=1e-5)
