import json
import os
from pathlib import Path

import pytest

from tests.support.node import node, nowhere, packages
from tests.support.programs import program, run

CHOSEN = ["rock", None, "lizard", "paper"]
RECORDED = ["rock", None, None, "paper"]


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    """Empirica's package loads only from a bundle, so this builds one."""
    program("node")
    bundle = tmp_path_factory.mktemp("empirica") / "game.cjs"
    source = Path(__file__).with_name("empirica_game.mjs")
    esbuild = [packages() / ".bin/esbuild", source, "--bundle", "--platform=node"]
    run(*esbuild, f"--outfile={bundle}", env=os.environ | {"NODE_PATH": str(packages())})
    return lambda url: json.loads(node(bundle, json.dumps(CHOSEN), url=url))


def test_everything_is_stored_by_the_time_that_empirica_goes_on(play, server, predictor):
    saved = play(server.url)
    chosen = [each["choose"] for each in saved["rounds"]]
    assert [each["fallback"] for each in chosen] == [False] * 4
    game, bot = chosen[-1]["history"]["game"], [each["botMove"] for each in chosen]
    assert chosen[-1]["history"] == {"human": RECORDED, "bot": bot, "game": game}
    played = {"player": RECORDED, "partner": bot, "game": game}
    assert saved["end"]["past"]["memory"] == predictor.assign_cluster(earlier=[played])["memory"]
    assert not any("history" in each["result"] for each in saved["rounds"])


def test_the_game_goes_on_during_an_outage(play):
    saved = play(nowhere())
    assert [each["choose"]["fallback"] for each in saved["rounds"]] == [True] * 4
    [kept] = saved["end"]["past"]["earlier"]
    assert kept["human"] == RECORDED
    assert set(kept["bot"]) <= {"rock", "paper", "scissors"}
