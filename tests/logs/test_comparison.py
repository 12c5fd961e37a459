"""`evaluate --models A --models B`."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from nextmove.bundles.bundle import SHIPPED
from nextmove.cli import app
from nextmove.errors import InvalidInputError
from nextmove.evaluation.comparison import Losses, comparisons, paired_interval
from tests.support.pages import DOCS

RELEASED = Path(__file__).parents[1] / "formats/format-1/bundles"


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    shutil.copy(DOCS / "examples/moves.csv", tmp_path)
    shutil.copytree(RELEASED / "early", tmp_path / "other")
    shutil.copytree(SHIPPED, tmp_path / "a copy")
    monkeypatch.chdir(tmp_path)


def evaluate(arguments, **settings):
    result = CliRunner().invoke(app, f"evaluate {arguments}", catch_exceptions=False, **settings)
    return json.loads(result.stdout) if "--json" in arguments else " ".join(result.stdout.split())


def compared(gaps, units):
    losses = Losses({"a": np.ones(len(gaps)), "b": 1 + np.array(gaps)}, np.array(units), "players")
    [found] = comparisons(losses, ["a", "b"], {"a": "A", "b": "B"})
    return found


@pytest.mark.parametrize("players", [6, 10, 40])
def test_the_interval_holds_the_truth_nineteen_times_in_twenty(players):
    rng, held = np.random.default_rng(players), 0
    for _ in range(400):
        sizes = rng.integers(5, 50, players)
        _, low, high = paired_interval(sizes * rng.normal(0.1, 1, players), sizes)
        held += low <= 0.1 <= high
    assert 0.925 <= held / 400 <= 0.985


def test_a_small_steady_gap_is_found_among_players_who_differ_widely():
    rng = np.random.default_rng(0)
    first = rng.exponential(size=30)
    losses = Losses(
        {"a": first, "b": first + rng.normal(0.01, 0.005, 30)}, np.arange(30), "players"
    )
    [found] = comparisons(losses, ["b", "a"], {"a": "A", "b": "B"})
    assert found["better"] == "a"
    assert 0 < found["difference"]["low"] < found["difference"]["high"] < 0.02
    assert "A predicts better than B" in found["verdict"]


@pytest.mark.parametrize(
    ("gaps", "units", "verdict"),
    [
        ([0.1] * 500, [0, 1, 2, 3, 4] * 100, "at least 6 players"),
        ([0.1, -0.1, 0.2, -0.1] * 3, range(12), "could be luck"),
        ([0.0] * 12, range(12), "the same on every decision"),
    ],
)
def test_no_winner_is_named_without_the_evidence(gaps, units, verdict):
    found = compared(gaps, units)
    assert found["better"] is None
    assert verdict in found["verdict"]


@pytest.mark.parametrize("file", ["moves.csv", "games.jsonl"])
def test_two_bundles_get_the_scores_that_each_gets_alone(file):
    lines = [
        {"row_payoffs": [[n, 0], [5, 1]], "col_payoffs": [[n, 5], [0, 1]], "counts": [n, 9]}
        for n in range(2, 10)
    ]
    Path("games.jsonl").write_text("\n".join(map(json.dumps, lines)))
    alone = [evaluate(f"{file} --json {models}") for models in ("--models other", "")]
    both = evaluate(f"{file} --json --models other --models shipped --html page.html")
    names = ["nextmove:other", "nextmove:shipped"]
    assert both["models"] == dict(zip(names, [each["model"] for each in alone], strict=True))
    assert [both["scores"][name] for name in names] == [e["scores"]["nextmove"] for e in alone]
    [found] = both["comparisons"]
    first, second = (both["scores"][name]["log_loss"]["value"] for name in names)
    assert found["difference"]["value"] == pytest.approx(first - second) != 0
    assert found["verdict"] in Path("page.html").read_text(encoding="utf-8")


def test_every_pair_of_three_bundles_gets_a_verdict():
    printed = evaluate("moves.csv --models shipped --models 'a copy' --models other")
    assert "nextmove (shipped) and nextmove (a copy) score the same" in printed
    assert printed.count("log loss 0.") == 2


def test_the_environment_names_one_bundle_whatever_its_name():
    assert "model" in evaluate("moves.csv --json", env={"NEXTMOVE_MODELS": "a copy"})


def test_a_bundle_is_not_compared_with_itself():
    with pytest.raises(InvalidInputError, match="given twice"):
        evaluate("moves.csv --models other --models ./other")


def test_each_game_in_a_log_has_its_own_result(save):
    header = "player,match,round,move,partner_move,R,S,T,P"
    save(f"{header}\na,1,1,C,C,3,0,5,1\na,1,2,C,C,3,0,5,1\nb,1,1,D,C,,,,")
    result = evaluate("log.csv --json")
    stated, unstated = result["kinds"]["dilemma"]["games"]
    assert (stated["game"], unstated["game"]) == ({"payoffs": {"R": 3, "S": 0, "T": 5, "P": 1}}, {})
    total = sum(game["decisions"] * game["log_loss"]["nextmove"] for game in (stated, unstated))
    assert total / 3 == pytest.approx(result["scores"]["nextmove"]["log_loss"]["value"])
    assert "does not state the game for 1 of its decisions" in evaluate("log.csv")
