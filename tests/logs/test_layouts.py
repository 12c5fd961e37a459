"""A column for each round, jsPsych's trials, repeated headings, and ids that name people."""

import json
import re
import shlex

import polars as pl
import pytest

PLAYED = [("a", 1, "C", "D"), ("a", 2, "D", "D"), ("b", 1, "D", "C")]


def played(log):
    return log.decisions["player", "round", "move", "partner_move"].rows()


@pytest.mark.parametrize(
    "spelling", ["{}_{n}", "{}.{n}", "{}{n}", "r{n}_{}", "Round {n} {}", "{}_r{n}", "{}_round_{n}"]
)
def test_a_column_for_each_round(read, spelling):
    names = [spelling.format(stem, n=n) for n in (2, 1) for stem in ("move", "partner_move")]
    log = read(
        f"Study one\nplayer,q1,q2,q3,{','.join(names)}\na,5,6,7,D,D,C,D\nb,5,6,7,,NA,D,C\nThe end"
    )
    assert played(log) == PLAYED
    assert log.table.rows.columns == ["player", "q1", "q2", "q3", "move", "partner_move", "round"]


def test_numbered_columns_under_other_names(read, refusal):
    text = "player,own1,own2,other1,other2\na,C,D,D,D\nb,D,,C,"
    assert "without their number, as 'own'" in refusal(text)
    columns = {"move": "own", "partner_move": "other"}
    assert played(read(text, columns=columns)) == PLAYED
    assert "row 3, column 'other2'" in refusal(text + "Q", columns=columns)


TRIALS = [
    {"trial_type": "survey-text", "player": "a", "response": {"age": "30"}},
    {"trial_type": "button", "player": "a", "round": 1, "move": "C", "response": 0},
    {"trial_type": "feedback", "player": "a", "round": 1, "partner_move": "D", "response": " "},
    {"trial_type": "button", "player": "a", "round": 2, "move": "D", "partner_move": "D"},
    {"trial_type": "button", "player": "b"},
    {"trial_type": "button", "player": "b", "round": 1, "move": "D", "partner_move": "C"},
    {"trial_type": "button", "player": "b", "round": 2, "move": None, "partner_move": "C"},
]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("all.json", json.dumps(TRIALS, indent=1)),
        ("joined.json", f"{json.dumps(TRIALS[:4])}\n{json.dumps(TRIALS[4:])}"),
        (
            "all.csv",
            pl.DataFrame([{**t, "response": "x"} for t in TRIALS]).write_csv(quote_style="always"),
        ),
    ],
)
def test_jspsych(read, name, text):
    log = read(text, name)
    assert played(log) == [*PLAYED, ("b", 2, "?", "C")]
    assert log.notes[0]["message"] == "rows that hold no decision are left out: 3"


def test_a_move_without_a_round_is_never_dropped(read, refusal):
    text = "player,round,move,partner_move\na,1,C,D\ntotal,,"
    assert played(read(text)) == PLAYED[:1]
    assert "row 3, column 'round'" in refusal(text + "C")


def test_every_listed_column_can_be_named(read, refusal):
    long = "Which number is on the card\nthat you were given at the door of the room"
    text = f'ID,round,move,partner_move,ID,,"{long}"\nw,1,C,D,x,y,z'
    listed = re.findall(r"'(.+?)'", refusal(text).partition("Its columns")[2])
    ids = [name for name in listed if name not in ("round", "move", "partner_move")]
    assert [read(text, columns={"player": name}).decisions["player"][0] for name in ids] == [
        *"wxyz"
    ]
    advice = shlex.split(refusal(text, columns={"player": "ID"}).partition("as in")[2])
    assert advice == ["--column", f"player={ids[0]}"]


IDENTIFYING = [
    *["participant.ip_address", "participant.label", "participant.mturk_worker_id", "IPAddress"],
    *["WorkerId", "AssignmentId", "HITId", "Answer.workerId", "player.mturk_id", "ip"],
    *["PROLIFIC_PID", "player.prolific_id", "prolificID", "Submission id"],
]
HARMLESS = ["coworker_id", "is_mturk", "prolific_pd.1.player.age", "mturk_pd.1.player.age", "tip"]


@pytest.mark.parametrize("name", IDENTIFYING)
def test_what_identifies_a_person_is_dropped(read, name):
    log = read(f"player,round,move,partner_move,{name},{','.join(HARMLESS)}\na,1,C,D,secret")
    assert (log.table.rows.columns[4:], log.withheld) == (HARMLESS, [name])


def test_prolifics_other_ids_are_known_by_their_company(read):
    text = "player,round,move,partner_move,SESSION_ID,STUDY_ID,{}\na,1,C,D,1,2,3"
    assert read(text.format("PROLIFIC_PID")).withheld == ["SESSION_ID", "STUDY_ID", "PROLIFIC_PID"]
    assert read(text.format("age")).withheld == []


def test_a_log_with_no_other_id_gets_pseudonyms(read):
    text = "workerId,partner_workerId,round,move\nA1X,A2Y,1,C\nA2Y,A1X,1,D"
    log = read(text, columns={"player": "workerId", "partner": "partner_workerId"})
    assert sorted(log.decisions["move", "partner_move"].rows()) == [("C", "D"), ("D", "C")]
    assert "A1X" not in log.table.rows.write_csv() + log.decisions.write_csv()
