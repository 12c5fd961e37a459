"""What users stored with a release still opens, answers as it did, and can be trained further."""

import json
from pathlib import Path

import numpy as np
import pytest

from nextmove import Predictor
from nextmove.bundles.bundle import open_bundle
from nextmove.errors import InvalidInputError
from nextmove_training.dilemma import custom as dilemma_training
from nextmove_training.fitting.bundling import write_bundle
from nextmove_training.oneshot import custom as oneshot_training
from tests.support.games import random_games, request_for
from tests.support.observations import observed
from tests.support.play import log_of, match

HERE = Path(__file__).parent
BUNDLES = {folder.name: folder for folder in sorted(HERE.glob("format-1/bundles/*"))}


def read_lines(name):
    return [json.loads(line) for line in (HERE / name).read_text(encoding="utf-8").splitlines()]


def leaves(value, path=""):
    """Each number and text in an answer, by its path."""
    if not isinstance(value, dict | list) or not value:
        return {path: str(value) if isinstance(value, dict | list) else value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {k: v for key, part in parts for k, v in leaves(part, f"{path}/{key}").items()}


def nearly(expected):
    return {
        path: pytest.approx(value, rel=1e-5, abs=1e-5) if isinstance(value, float) else value
        for path, value in expected.items()
    }


def is_the_bundles(case, path):
    """The search, the classic strategies and the text of `memory` owe nothing to a bundle."""
    searched = ("values", "move") if "recommend" in case["method"] else ()
    return not {"strategies", "memory", *searched} & set(path.split("/"))


@pytest.mark.parametrize("name", BUNDLES)
def test_a_stored_bundle_gives_the_answers_that_it_gave(name):
    predictor = Predictor(BUNDLES[name], device="cpu")
    recorded = read_lines(f"format-1/answers/{name}.jsonl")
    for case, answer in zip(read_lines("format-1/requests.jsonl"), recorded, strict=True):
        expected, given = (
            leaves(answer),
            leaves(getattr(predictor, case["method"])(case["request"])),
        )
        expected = {path: value for path, value in expected.items() if is_the_bundles(case, path)}
        assert {path: given.get(path) for path in expected} == nearly(expected), case


@pytest.mark.parametrize("stored", read_lines("memory-m1.jsonl"))
def test_an_m1_memory_still_stands_for_its_matches(stored):
    predictor = Predictor(BUNDLES["shipped"], device="cpu")
    now = {"history": match("CC", "CC"), "game": {"rounds": 5}, "seed": 1}
    remembered = predictor.predict_move(now, memory=stored["memory"])
    in_full = predictor.predict_move(now, earlier=stored["earlier"])
    assert leaves(remembered | {"notes": []}) == nearly(leaves(in_full | {"notes": []}))


def saints(mode):
    """They cooperate whatever is done to them, which no stored bundle expects."""
    rng = np.random.default_rng(0)
    matches = [match("C" * 6, "".join(rng.choice(["C", "D"], 6, p=[0.2, 0.8]))) for _ in range(12)]
    log = log_of({f"saint-{n}": [each] for n, each in enumerate(matches)})
    return log.with_columns(log["mode"].fill_null(mode)) if mode else log


def reopened(bundle, folder):
    write_bundle(bundle, folder / "bundle")
    return Predictor(folder / "bundle", device="cpu")


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("shipped", None),
        ("fine-tuned", None),
        ("from-scratch", None),
        ("dissipative", "dissipative"),
    ],
)
def test_a_stored_next_move_network_can_be_fine_tuned(name, mode, tmp_path):
    tuned = dilemma_training.adapt_bundle(saints(mode), open_bundle(BUNDLES[name])).bundle
    request = {"history": match("C", "D"), "earlier": [], "game": {"mode": mode} if mode else {}}
    before = Predictor(BUNDLES[name], device="cpu").predict_move(request)["p_cooperate"]
    assert reopened(tuned, tmp_path).predict_move(request)["p_cooperate"] > max(before, 0.9)


@pytest.mark.parametrize("name", [name for name in BUNDLES if name.startswith("paper")])
def test_the_papers_classifiers_still_say_that_they_start_from_scratch(name):
    with pytest.raises(InvalidInputError, match="--from-scratch"):
        dilemma_training.adapt_bundle(saints(None), open_bundle(BUNDLES[name]))


@pytest.mark.parametrize("name", ["shipped", "games-fine-tuned", "games-from-scratch"])
def test_a_stored_payoff_net_can_be_fine_tuned(name, tmp_path):
    games = random_games(70, (3, 3))
    kindest = games[:, 1].mean(axis=2).argmax(axis=1)
    observations = observed(games[:40], np.eye(3)[kindest[:40]])
    tuned, _ = oneshot_training.adapt_bundle(observations, open_bundle(BUNDLES[name]))

    def share_of_kindest(predictor):
        answers = predictor.predict_distribution_batch(map(request_for, games[40:]))
        return np.mean([a["row"][k] for a, k in zip(answers, kindest[40:], strict=True)])

    before = share_of_kindest(Predictor(BUNDLES[name], device="cpu"))
    assert share_of_kindest(reopened(tuned, tmp_path)) > before + 0.2
