import json
import re
import shutil
import sqlite3
from contextlib import closing
from random import Random

import httpx
import pytest

from tests.support.otree import ROOT, copy_of_example, rows_of
from tests.support.pages import DOCS
from tests.support.participants import gather, play_out
from tests.support.programs import run
from tests.support.server import NEXTMOVE, eventually

INSPECTION = json.loads((ROOT / "examples/otree/inspection.json").read_bytes())


def test_the_examples_own_bots_pass(server, tmp_path):
    place = copy_of_example(tmp_path, server.url)
    run("otree", "test", "prisoner", "--export", tmp_path, **place)
    automated = {}
    for row in rows_of((tmp_path / "repeated_game.csv").read_text(encoding="utf-8")):
        rounds = automated.setdefault(row["session.code"], [])
        rounds += [int(row["subsession.round_number"])] * int(row["player.automated"])
    assert list(automated.values()) == [[], [2, 3, 4, 5, 6, 7, 8], []]


def test_a_real_study_has_no_debug_pages_and_no_open_admin(study):
    _, (visitor, _) = gather(study, [(), ()])
    visitor.step()
    assert "Debug info" not in visitor.response.text
    for path in ("/demo", "/sessions", "/ExportIndex"):
        assert study.http.get(path).url.path == "/login"


def test_the_worker_that_would_lock_sqlite_is_given_no_task(study):
    _, (visitor, _) = gather(study, [(), ()])
    visitor.step()
    with closing(sqlite3.connect(study.log_file.parent / "my-study/db.sqlite3")) as database:
        assert database.execute("SELECT * FROM otree_taskqueuemessage").fetchall() == []


@pytest.mark.parametrize(
    ("status", "game", "said"),
    [
        (401, {"name": "rock_paper_scissors"}, "check NEXTMOVE_KEY"),
        (503, {"name": "rock_paper_scissors"}, "start nextmove, or set NEXTMOVE_URL"),
        (None, {"name": "chess"}, "refused the session: game.name"),
        (None, {"name": "rock_paper_scissors", "rounds": 9}, "just `name`"),
    ],
)
def test_a_session_that_could_have_no_stand_in_is_not_created(study, relay, status, game, said):
    relay.status, logged = status, len(study.log_file.read_text())
    with pytest.raises(httpx.HTTPStatusError):
        study.create(2, game=game)
    assert eventually(lambda: said in study.log_file.read_text()[logged:], 10)


def test_each_side_of_an_asymmetric_game_keeps_its_role_and_is_paid_by_its_own_matrix(study, relay):
    plans = [(), (), ("times out", 1), ("times out", 2)]
    session, participants = gather(study, plans, name="inspection")
    play_out(participants, Random(0))
    for each in participants[:2]:
        rows = session.rows(each.code)
        [role] = {row["player.role"] for row in rows}
        for row in rows:
            moves = row["player.move"], row["player.partner_move"]
            top, left = moves if role == "row" else moves[::-1]
            cell = INSPECTION["row_actions"].index(top), INSPECTION["col_actions"].index(left)
            assert float(row["player.payoff"]) == INSPECTION[f"{role}_payoffs"][cell[0]][cell[1]]
    assert {row["player.fallback"] for row in rows_of(session.export())} == {"0"}


def test_a_game_needs_no_labels(study):
    game = {"row_payoffs": [[2, 0], [0, 1]], "col_payoffs": [[1, 0], [0, 2]]}
    _, participants = gather(study, [(), ("never opens",)], game=game)
    play_out(participants, Random(0))
    assert set(participants[0].moves) == {"0", "1"}


@pytest.mark.parametrize("name", ["prisoner", "rock_paper_scissors", "inspection"])
def test_the_documented_command_scores_the_peoples_moves_in_the_export(study, tmp_path, name):
    session, participants = gather(study, [(), ("times out", 3)], name=name)
    play_out(participants, Random(0))
    (tmp_path / "repeated_game.csv").write_text(session.export(), encoding="utf-8")
    shutil.copy(ROOT / "examples/otree/inspection.json", tmp_path)
    page = (DOCS / "platforms.md").read_text(encoding="utf-8")
    arguments = re.search(rf"^nextmove (evaluate .*?) +# {name}$", page, re.MULTILINE)[1].split()
    assert re.search(r"\b11 (decisions|moves)", run(*NEXTMOVE, *arguments, cwd=tmp_path))
