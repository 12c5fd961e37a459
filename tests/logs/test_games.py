"""Logs of any repeated game, and of several at once."""

import json

import pytest

from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.reading import read_log

RPS = {"games": "rock_paper_scissors"}
HEADER = "player,round,move,partner_move\n"
INSPECTION = {
    "row_payoffs": [[2, 1], [0, 3]],
    "col_payoffs": [[0, 1], [3, 2]],
    "row_actions": ["check", "trust"],
    "col_actions": ["cheat", "comply"],
    "rounds": 5,
}
# Its second action cooperates, whatever the labels suggest.
DILEMMA = {
    "row_payoffs": [[1, 5], [0, 3]],
    "col_payoffs": [[1, 0], [5, 3]],
    "row_actions": ["C", "B"],
    "col_actions": ["C", "B"],
}


@pytest.fixture
def games(save):
    return lambda content: str(save(json.dumps(content), "games.json"))


def moves(log):
    return log.decisions["move", "partner_move"].rows()


def matrices(log):
    return [text and json.loads(text) for text in log.decisions["matrix"]]


def test_a_named_game_keeps_its_labels(read):
    log = read(HEADER + "a,1, Rock ,paper\na,2,,NA", **RPS, game={"rounds": 9})
    assert moves(log) == [("rock", "paper"), (None, None)]
    stated = {"name": "rock_paper_scissors", "role": "row", "matching": "fixed", "rounds": 9}
    assert matrices(log) == [stated] * 2


def test_an_unknown_label_is_refused_with_the_likely_one(read, refusal):
    message = refusal(HEADER + "a,1,rock,paper\na,2,scisors,rock", **RPS)
    assert "row 3, column 'move'" in message
    assert "'rock', 'paper', 'scissors'; did you mean 'scissors'?" in message
    log = read(HEADER + "a,1,1,2.0", **RPS, labels={"1": "rock", "2": "paper"})
    assert moves(log) == [("rock", "paper")]


def test_any_text_can_be_a_label(read, save):
    sheet = save(',X,?\nX,"1, 1","0, 0"\n?,"0, 0","1, 1"', "game.csv")
    assert moves(read(HEADER + "a,1,?,X\na,2,,?", games=str(sheet))) == [("?", "X"), (None, "?")]


def test_repeated_labels_of_an_nfg_go_by_their_place(read, save):
    game = save('NFG 1 R "" {"A" "B"} {{"go" "go"} {"go" "go"}} 1 1 0 0 0 0 1 1', "game.nfg")
    assert moves(read(HEADER + "a,1,go (2),go (1)", games=str(game))) == [("go (2)", "go (1)")]


@pytest.mark.parametrize("pairing", ["partner", "group"])
def test_the_partners_move_comes_from_the_other_side(read, refusal, games, pairing):
    ids = "ba" if pairing == "partner" else "11"
    text = f"player,round,move,role,{pairing}\na,1,trust,Boss,{ids[0]}\nb,1,cheat,Hand,{ids[1]}"
    options = {"games": games(INSPECTION), "row_role": "boss"}
    log = read(text, **options)
    assert moves(log) == [("trust", "cheat"), ("cheat", "trust")]
    assert matrices(log)[1] == INSPECTION | {"role": "col", "matching": "fixed"}
    assert "other side" in refusal(text.replace("cheat,Hand", "check,Boss"), **options)


def test_a_dilemma_spelled_as_a_matrix_is_a_dilemma(read, games):
    log = read(HEADER + "a,1,B,C\na,2,,B", games=games(DILEMMA | {"continuation": 0.5}))
    usual = {"R": 3, "S": 0, "T": 5, "P": 1, "continuation": 0.5}
    assert log.decisions.equals(read(HEADER + "a,1,C,D\na,2,,C", game=usual).decisions)


def test_a_log_may_mix_games(read, games):
    text = """player,match,round,game,role,move,partner_move,R,S,T,P
        a,2,1,audit,col,comply,check
        a,2,2,,,cheat,trust
        a,1,1,,,C,X,4,0,6,1
        a,3,1,Stag hunt,,hare,stag
        a,4,1,pd,,B,B"""
    log = read(text, games=games({"audit": INSPECTION, "pd": DILEMMA}))
    assert [game and game["role"] for game in matrices(log)] == [None, "col", "col", "row", None]
    assert log.decisions["move", "partner_move", "T"].rows() == [
        *[("C", "X", 6), ("comply", "check", None), ("cheat", "trust", None)],
        *[("hare", "stag", None), ("C", "C", 5)],
    ]


def test_without_a_match_column_a_new_game_starts_a_match(read):
    text = "player,round,kind,move,partner_move\na,1,chicken,swerve,\na,2,stag_hunt,hare,stag"
    log = read(text, columns={"game": "kind"})
    assert log.decisions["match", "round"].rows() == [(1, 1), (2, 1)]


@pytest.mark.parametrize(("matching", "places"), [(None, [1, 1]), ("random", [1, 2])])
def test_otree_with_new_partners_each_round(read, matching, places):
    header = "participant.code,player.choice,player.id_in_group,group.id_in_subsession"
    rows = ["a,heads,1,1", "b,tails,2,1", "c,heads,1,2", "d,heads,2,2"]
    again = ["a,tails,1,1", "d,heads,2,1", "c,heads,1,2", "b,heads,2,2"]
    lines = [f"{header},subsession.round_number", *(f"{row},1" for row in rows)]
    options = {"games": "matching_pennies", "columns": {"role": "player.id_in_group"}}
    log = read("\n".join(lines + [f"{row},2" for row in again]), **options, matching=matching)
    assert moves(log)[:2] == [("heads", "tails"), ("tails", "heads")]
    assert log.decisions["round"].to_list()[:2] == places


def test_the_new_columns_count_only_when_asked(read):
    log = read("player,round,move,partner_move,game,role,matching,matrix\na,1,C,D,7,boss,yes,m")
    assert (moves(log), matrices(log)) == ([("C", "D")], [None])


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (HEADER + "a,1,rock,rock", {"games": "rock_papers"}, "did you mean 'rock_paper_scissors'"),
        (HEADER + "a,1,heads,tails", {"games": "matching_pennies"}, "--column role=NAME"),
        (HEADER + "a,1,rock,rock", RPS | {"game": {"R": 1}}, "leave out --payoffs"),
        (HEADER + "a,1,rock,rock", RPS | {"labels": {"1": "stone"}}, "--label: 'stone' is not"),
        (HEADER + "a,1,C,C", {"role": "col"}, "need --game"),
        ("player,round,move,partner_move,role\na,1,rock,rock,boss", RPS, "--row-role"),
        (
            "player,match,round,move,partner_move,role\na,1,1,rock,rock,1\na,1,2,rock,rock,2",
            RPS,
            "row 3, column 'role': '2' changes the role within a match",
        ),
        (
            "player,round,move,group\na,1,rock,1\nb,1,rock,1\nc,1,rock,1",
            RPS | {"columns": {"group": "group"}},
            "this game is for two",
        ),
    ],
)
def test_what_is_refused(refusal, text, options, cause):
    assert cause in refusal(text, **options)


def test_a_file_of_games_is_checked(refusal, games):
    both = games({"audit": INSPECTION, "pd": DILEMMA})
    assert "--column game=NAME" in refusal(HEADER + "a,1,B,B", games=both)
    assert "did you mean 'audit'" in refusal(f"game,{HEADER}audi,a,1,B,B", games=both)
    assert "last round" in refusal(f"game,role,{HEADER}audit,row,a,6,trust,cheat", games=both)
    faulty = games({"audit": INSPECTION | {"rounds": 0}})
    assert "games.json, game audit: rounds" in refusal(HEADER + "a,1,B,B", games=faulty)


def test_the_public_studies_are_read_as_they_stand(data_folder):
    options = LogOptions(games=str(data_folder / "matrix/games.json"))
    logs = [read_log(path, options) for path in sorted(data_folder.glob("matrix/*.csv"))]
    assert sum(log["matrix"].count() for log in logs) == 282_203
