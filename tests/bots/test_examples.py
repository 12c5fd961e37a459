import csv
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.reading import read_log
from tests.support.programs import program, unavailable
from tests.support.server import free_port

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


def run(command, url, folder):
    settings = {"NEXTMOVE_URL": url, "NEXTMOVE_TIMEOUT": "60"}
    done = subprocess.run(
        command, cwd=folder, env=os.environ | settings, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def nowhere():
    return f"http://127.0.0.1:{free_port()}"


@pytest.fixture
def otree_export(tmp_path):
    """Runs the example's own oTree bots, and gives the export's path."""
    otree = Path(os.environ.get("NEXTMOVE_TEST_OTREE", ROOT / ".venv-otree"), "bin/otree")
    if not otree.exists():
        unavailable("oTree is not installed in .venv-otree or $NEXTMOVE_TEST_OTREE")

    def export(url):
        project = shutil.copytree(EXAMPLES / "otree", tmp_path / "project")
        run([otree.resolve(), "test", "prisoner", "--export", tmp_path], url, project)
        return tmp_path / "prisoner.csv"

    return export


def sessions_of(export):
    sessions = {}
    for row in csv.DictReader(export.read_text(encoding="utf-8-sig").splitlines()):
        sessions.setdefault(row["session.code"], []).append(row)
    return sessions.values()


def automated_rounds(rows):
    return {int(row["subsession.round_number"]) for row in rows if row["player.automated"] == "1"}


def test_otree_flags_a_stand_ins_moves_and_nextmove_reads_the_flags(otree_export, server):
    export = otree_export(server.url)
    whole, halved, deserted = sessions_of(export)
    assert automated_rounds(whole) == set()
    assert automated_rounds(halved) == set(range(3, 9))
    assert automated_rounds(deserted) == {2}
    assert {row["player.fallback"] for row in halved} == {"0"}
    assert {row["player.cooperate"] for row in halved} <= {"0", "1"}
    assert read_log(export, LogOptions(include_tests=True))["automated"].sum() == 6 + 2


def test_otree_plays_tit_for_tat_and_says_so_while_the_service_is_down(otree_export):
    _, halved, _ = sessions_of(otree_export(nowhere()))
    stood_in = [row for row in halved if row["player.automated"] == "1"]
    assert [(row["player.fallback"], row["player.cooperate"]) for row in stood_in] == [
        ("1", "1")
    ] * 6


def javascript_matches(url):
    printed = run([program("node"), "play.mjs"], url, EXAMPLES / "javascript")
    return [json.loads(line) for line in printed.splitlines()]


def test_javascript_plays_what_the_library_advises_from_the_whole_past(server, predictor):
    played = javascript_matches(server.url)
    *earlier, last = [{side: match[side] for side in ("human", "bot")} for match in played]
    game = {"payoffs": {"R": 3, "S": 0, "T": 5, "P": 1}, "rounds": 8}
    advice = predictor.recommend_move_batch(
        {"game": game, "earlier": earlier, "history": {side: last[side][:n] for side in last}}
        for n in range(8)
    )
    assert last["bot"] == "".join(answer["move"] for answer in advice)
    assert [(match["fallbacks"], match["kept"]) for match in played] == [(0, 0)] * 3


def test_javascript_falls_back_and_loses_no_match_while_the_service_is_down():
    played = javascript_matches(nowhere())
    assert [(match["fallbacks"], match["kept"]) for match in played] == [(8, 1), (8, 2), (8, 3)]
