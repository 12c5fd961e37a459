"""`nextmove evaluate` and `nextmove score`, on the shipped models."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from typer.testing import CliRunner

from nextmove import Predictor
from nextmove.cli import app
from nextmove.errors import InvalidInputError
from nextmove.evaluation import metrics
from nextmove.files.tables.reading import read_table
from tests.support.pages import DOCS

SHUFFLED = """\
Note,player,match,round,move,partner_move,cluster
=1+1,007,2,2,,C,mine
b,7,1,1,D,C,mine
c,007,1,1,C,D,mine
d,007,2,1,D,C,mine
"""


@pytest.fixture(autouse=True)
def _examples(tmp_path, monkeypatch):
    shutil.copytree(DOCS / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run(command):
    result = CliRunner().invoke(app, command, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def rows_of(name):
    return read_table(Path(name), lambda heading: True).rows


def test_score_keeps_the_users_rows_and_agrees_with_the_service(save):
    save(SHUFFLED)
    result = run("score log.csv --out scored.csv --payoffs R=3,S=0,T=5,P=1 --continuation 0.75")
    scored = rows_of("scored.csv")
    assert scored["Note"].to_list() == ["'=1+1", "b", "c", "d"]
    assert scored["player"].to_list() == ["007", "7", "007", "007"]
    assert set(scored["input_cluster"]) == {"mine"}
    assert "input_cluster" in result.stderr
    answer = Predictor().predict_move(
        history={"player": "D", "partner": "C"},
        earlier=[{"player": "C", "partner": "D"}],
        game={"payoffs": {"R": 3, "S": 0, "T": 5, "P": 1}, "continuation": 0.75},
    )
    assert float(scored["p_cooperate"][0]) == pytest.approx(answer["p_cooperate"], abs=1e-5)
    assert scored["predicted_move", "cluster"].row(0) == (answer["move"], answer["cluster"]["name"])


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet", "jsonl"])
def test_score_writes_each_format_and_replaces_it_only_when_told(save, suffix):
    save(SHUFFLED)
    run(f"score prisoner.csv --out scored.{suffix}")
    assert "participant.label" not in rows_of(f"scored.{suffix}")
    with pytest.raises(InvalidInputError, match="exists: choose another name, or --overwrite"):
        run(f"score log.csv --out scored.{suffix}")
    run(f"score log.csv --out scored.{suffix} --overwrite")
    assert rows_of(f"scored.{suffix}")["player"].to_list() == ["007", "7", "007", "007"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("score moves.csv --out ./moves.csv --overwrite", "is an input"),
        (
            "score prisoner.csv --page-times PageTimes.csv --out PageTimes.csv --overwrite",
            "an input",
        ),
        ("evaluate moves.csv --html moves.csv --overwrite", "is an input"),
        ("score moves.csv --out choices.csv", "or --overwrite"),
        ("evaluate moves.csv --html choices.csv", "or --overwrite"),
        ("score moves.csv --out scored.doc", "names no format"),
        ("score moves.csv --out .", "not a file"),
        ("score moves.csv --out choices.csv/scored.csv", "can't write"),
        ("evaluate moves.csv --payoffs 3,0,5,1", "such as R=3"),
        ("evaluate moves.csv --column id", "FIELD=NAME"),
    ],
)
def test_a_refused_command_changes_nothing(tmp_path, command, message):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.glob("*.*")}

    before = contents()
    with pytest.raises(InvalidInputError, match=message):
        run(command)
    assert contents() == before


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet", "jsonl"])
def test_score_reads_what_it_wrote(save, suffix):
    save("@id,round,move,partner_move,accumulated_payoff\n-a,1,+,-,-5.\n-a,2,-,+,0\n=b,1,@,+,1")
    options = "--column player=@id --cooperate + --defect @"
    run(f"score log.csv --out once.csv {options}")
    run(f"score once.csv --out twice.{suffix} {options}")
    run(f"score twice.{suffix} --out thrice.csv {options}")
    once, thrice = rows_of("once.csv"), rows_of("thrice.csv")
    assert thrice["'@id", "move", "p_cooperate"].equals(once["'@id", "move", "p_cooperate"])


def test_score_on_any_game_agrees_with_the_service(save, predictor):
    dilemma = {"row_payoffs": [[1, 5], [0, 3]], "col_payoffs": [[1, 0], [5, 3]]}
    save(json.dumps({"pd": dilemma, "rps": {"name": "rock_paper_scissors"}}), "games.json")
    save("""player,round,game,move,partner_move,R,S,T,P
        a,2,rps,,
        b,2,pd,,
        c,2,,,,4,0,3,3
        a,1,rps,rock,paper
        b,1,pd,1,1
        c,1,,C,D,4,0,3,3""")
    run("score log.csv --game games.json --out scored.parquet")
    requests = [
        ({"name": "rock_paper_scissors"}, ["rock"], ["paper"]),
        (dilemma, ["1"], ["1"]),
        ({"payoffs": {"R": 4, "S": 0, "T": 3, "P": 3}}, "C", "D"),
    ]
    scored = pl.read_parquet("scored.parquet").to_dicts()
    for row, (game, own, seen) in zip(scored, requests, strict=False):
        history = {"player": own, "partner": seen}
        answer = predictor.predict_move(game=game, history=history, earlier=[])
        chances = {} if "payoffs" in game else answer["probabilities"]
        chances |= {"cooperate": answer["p_cooperate"]} if "p_cooperate" in answer else {}
        added = {name[2:]: p for name, p in row.items() if name[:2] == "p_" and p is not None}
        assert added == pytest.approx(chances, abs=1e-5)
        assert (row["predicted_move"], row["cluster"]) == (
            answer["move"],
            answer["cluster"]["name"],
        )


def test_score_says_which_columns_a_matrix_game_leaves_unread(save):
    save("player,round,move,partner_move,noise\na,1,rock,paper,0.1\na,2,paper,rock,0.1")
    said = run("score log.csv --game rock_paper_scissors --out scored.csv").output
    assert "game.noise" in said
    assert "only in a prisoner's dilemma" in " ".join(said.split())


def test_overwrite_replaces_another_file():
    run("score moves.csv --out choices.csv --overwrite")
    assert "p_cooperate" in rows_of("choices.csv")


def test_evaluate_scores_what_score_predicts():
    result = json.loads(run("evaluate moves.csv --json").stdout)
    run("score moves.csv --out scored.parquet")
    scored = pl.read_parquet("scored.parquet")
    assert (result["decisions"], result["players"]) == (scored.height, 32)
    for name, value in metrics.scores(scored["p_cooperate"], scored["move"] == "C").items():
        estimate = result["scores"]["nextmove"][name]
        assert estimate["low"] <= estimate["value"] == pytest.approx(value, abs=1e-4)
    losses = {name: each["log_loss"]["value"] for name, each in result["scores"].items()}
    assert losses["memory_one_refitted"] < min(losses["memory_one"], losses["repeat_last_move"])


def test_evaluate_scores_only_what_people_chose(save):
    save("player,round,move,partner_move,automated\na,1,C,C,0\na,2,,C,0\na,3,D,C,1\na,4,X,C,0")
    result = json.loads(run("evaluate log.csv --json").stdout)
    assert (result["decisions"], result["scores"]["nextmove"]["brier"]["low"]) == (1, None)
    assert result["skipped"] == {"missing": 1, "refused": 1, "automated": 1}
    assert any("refus" in note["message"] for note in result["notes"])
    save("player,round,move,partner_move\na,1,,C")
    with pytest.raises(InvalidInputError, match="no move is a C or a D"):
        run("evaluate log.csv")


def test_a_users_text_stays_text_in_the_report(save):
    times = Path("PageTimes.csv").read_text().replace("Decision", "<b>[red]Decision")
    save(times + "code0001,prisoner,Results,1,0,0\n", "PageTimes.csv")
    printed = run("evaluate prisoner.csv --page-times PageTimes.csv --html report.html").stdout
    assert "<b>[red]Decision" in printed
    assert "&lt;b&gt;[red]Decision" in Path("report.html").read_text()
    run("evaluate moves.csv --html report.html --overwrite")
    assert "Decision&" not in Path("report.html").read_text()


def test_game_files_go_to_the_one_shot_model(save):
    game = {"row_payoffs": [[3, 0], [5, 1]], "col_payoffs": [[3, 5], [0, 1]], "counts": [4, 6]}
    save(json.dumps(game), "games.jsonl")
    assert "Scored 1 game" in run("score games.jsonl --out scored.csv").stdout
    assert "nextmove" in run("evaluate games.jsonl").stdout
    with pytest.raises(InvalidInputError, match="evaluate move logs separately"):
        run("evaluate games.jsonl moves.csv")
    with pytest.raises(InvalidInputError, match="leave out the move-log options"):
        run("evaluate games.jsonl --cooperate 1")


KILLED_WHILE_WRITING = """
import os, signal, sys

sys.modules |= dict.fromkeys(["torch", "sklearn", "scipy", "onnx"])  # as in the base install
import polars as pl
from nextmove.cli import app

app(["evaluate", "moves.csv"], standalone_mode=False)
write = pl.LazyFrame.sink_csv

def die_halfway(table, path, **options):
    write(table.head(300), path, **options)
    os.kill(os.getpid(), signal.SIGKILL)

pl.LazyFrame.sink_csv = die_halfway
app(["score", "moves.csv", "--out", "scored.csv", "--overwrite"])
"""


def test_a_killed_score_leaves_the_earlier_output_and_needed_no_training_library():
    run("score prisoner.csv --out scored.csv")
    earlier = Path("scored.csv").read_bytes()
    done = subprocess.run(
        [sys.executable, "-c", KILLED_WHILE_WRITING], capture_output=True, text=True
    )
    assert done.returncode == -9, done.stderr
    assert Path("scored.csv").read_bytes() == earlier
