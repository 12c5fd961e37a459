import json

import polars as pl
import pytest
from xlsxwriter import Workbook

from nextmove.bundles.bundle import open_bundle
from nextmove.errors import InvalidInputError
from nextmove.evaluation.games.evaluating import evaluate_games, evaluation_section
from nextmove.evaluation.games.scoring import score_games
from nextmove.files.games.reading import holds_games, read_observations, read_records
from tests.support.games import PRISONERS_DILEMMA, STAG_HUNT, parts_of, random_games, request_for

ROW, COL = [[4, 0, -1], [3, 2.5, 7]], [[4, 3, 1], [0, 2, 6]]
NAMES = ["Up", "Down"], ["L", "M", "R"]
NUMBERS = ["10", "20"], ["1", "2", "3"]
UNNAMED = None, None


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        if isinstance(content, list):
            content = "\n".join(map(json.dumps, content))
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return write_file


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (',L,M,R\nUp,"4, 4","0, 3","-1, 1"\nDown,"3, 0","2.5, 2","7, 6"', NAMES),
        ('"4,4","0,3","-1,1"\n"3,0","2.5,2","7,6"', UNNAMED),
        ("(4, 4)\t(0, 3)\t(−1, 1)\n(3, 0)\t(2.5, 2)\t(7, 6)", UNNAMED),
        ("\ufeffGame 1\r\n\r\n;L;M;R\r\nUp;4 4;0 3;-1 1\r\n\r\nDown;3 0;2,5 2;7 6\r\nEnd", NAMES),
        (",,Bob,,\n,,1,2,3\nAnn,10,4;4,0;3,-1;1\n,20,3;0,2.5;2,7;6", NUMBERS),
        ("4,0,-1\n3,2.5,7\n\n4,3,1\n0,2,6", UNNAMED),
        ("4;0;-1;;4;3;1\n3;2,5;7;;0;2;6", UNNAMED),
        ("Row,L,M,R\nUp,4,0,-1\n\nDown,3,2.5,7\nCol,l,m,r\nUp,4,3,1\nDown,0,2,6", NAMES),
        ("Column player\n4,3,1\n0,2,6\nRow player\n4,0,-1\n3,2.5,7", UNNAMED),
        ("Payoffs of Player 2\n4,3,1\n0,2,6\nPayoffs of Player 1\n4,0,-1\n3,2.5,7", UNNAMED),
        ('"4, 4","0, 3","–1, 1"\n"3, 0","2.5, 2","7, 6"', UNNAMED),
        (",1,2,3\n10,4,0,-1\n20,3,2.5,7\n\n,1,2,3\n10,4,3,1\n20,0,2,6", NUMBERS),
        (",L,M,R\n10,4,0,-1\n20,3,2.5,7\n,L,M,R\n10,4,3,1\n20,0,2,6", (NUMBERS[0], NAMES[1])),
        (",1,2,3\nUp,4,0,-1\nDown,3,2.5,7\n\n,1,2,3\nUp,4,3,1\nDown,0,2,6", (NAMES[0], NUMBERS[1])),
        (",L,,M,,R,\nUp,4,4,0,3,-1,1\nDown,3,0,2.5,2,7,6", NAMES),
        ("Title\n\nL,L,M,M,R,R,\n4,4,0,3,-1,1,Up\n3,0,2.5,2,7,6,Down", NAMES),
        (",L,,M,,R,\nUp,4,4,0,3,-1,1\nDown,3,0,2.5,2,7,6\nTotal,7,4,2.5,5,6,7", NAMES),
        (",1,,2,,3,\n10,4,4,0,3,-1,1\n20,3,0,2.5,2,7,6", NUMBERS),
        (",L,,M,,R,\n,P2,P1,P2,P1,P2,P1\nUp,4,4,3,0,1,-1\nDown,0,3,2,2.5,6,7", NAMES),
        (",L,M,R\nUp,4,0,-1\n,4,3,1\nDown,3,2.5,7\n,0,2,6", NAMES),
        ("L,M,R,\n4 4,0 3,-1 1,Up\n3 0,2.5 2,7 6,Down", NAMES),
        ("L,M,R,\n4 4,0 3,-1 1,A1\n3 0,2.5 2,7 6,A2", (["A1", "A2"], NAMES[1])),
        ("L,M,R\n4,0,-1,Up\n3,2.5,7,Down\n\nL,M,R\n4,3,1,Up\n0,2,6,Down", NAMES),
    ],
)
def test_each_layout_of_a_matrix_gives_the_same_game(write, text, labels):
    path = write("game.csv", text)
    assert holds_games(path)
    assert parts_of(read_records(path)[0].game) == (ROW, COL, *labels)


def test_players_over_two_columns_each_are_not_taken_for_actions(write):
    with pytest.raises(InvalidInputError, match="two matrices"):
        read_records(write("game.csv", "Row player,,Column player,\n3,0,3,5\n5,1,0,1"))


def test_a_mistyped_cell_never_shrinks_a_game(write):
    with pytest.raises(InvalidInputError):
        read_records(write("game.csv", ",L,,M,,R,\nUp,four,4,0,3,-1,1\nDown,3,0,2.5,2,7,6"))


def test_repeated_labels_are_told_apart(write):
    text = 'NFG 1 R "" {"A" "B"} {{"go" "wait" "go"} {"" ""}} 1 2 3 4 5 6 7 8 9 10 11 12'
    [record] = read_records(write("game.nfg", text))
    assert parts_of(record.game)[2:] == (["go (1)", "wait", "go (3)"], None)


def test_a_workbook_may_have_a_sheet_for_each_player(tmp_path):
    with Workbook(tmp_path / "game.xlsx") as book:
        for name, matrix in (("Column", COL), ("Row", ROW)):
            sheet = book.add_worksheet(name)
            for number, row in enumerate(matrix):
                sheet.write_row(number + 2, 1, row)
    assert holds_games(tmp_path / "game.xlsx")
    assert parts_of(read_records(tmp_path / "game.xlsx")[0].game) == (ROW, COL, None, None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3,0\n5,1", "one player's payoffs only"),
        (",C,D\nC,3,0\nD,5,1", "one player's payoffs only"),
        ("3 3,0 5\n5 0,", "row 2, column 2: expected two payoffs.*an empty cell"),
        ("3 3,0 5\n5,1", "row 2, column 1: expected two payoffs"),
        ("3 3;0 5\n5 0;1,5,2", "row 2, column 2: expected two payoffs"),
        ("3,0\n5,x\n\n3,5\n0,1", "row 2, column 2: expected a payoff.*'x'"),
        ("3,0\n5,1\n\n3,5", "is 1×2, and row_payoffs is 2×2"),
        ("A,3,0\nB,5,1\n\nB,0,1\nA,3,5", "different row_actions"),
        ("3,0\n\n5,1\n\n3,5\n\n0,1", "4 matrices"),
        (',L,R\nU,"1/2, 1/2","0, 1/3"\nD,"2, 0","1, 1"', "row 2, column 2: expected two payoffs"),
        (',L,R\nU,"3*, 3","0, 5"\nD,"5*, 0","1, 1"', "row 2, column 2: expected two payoffs"),
        (',L,R\nU,"$3, $3","$0, $5"\nD,"$5, $0","$1, $1"', "row 2, column 2: expected two"),
        (',L,R\nU,"1,200","2,500"\nD,"3,000","1,100"', "row 2, column 2.*thousands mark"),
    ],
)
def test_an_unclear_matrix_is_refused(write, text, cause):
    path = write("game.csv", text)
    assert holds_games(path)
    with pytest.raises(InvalidInputError, match=cause):
        read_records(path)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("log.csv", "player;match;round;move;noise\n1;1;1;C;0,5\n1;1;2;D;0,5"),
        ("log.csv", "id,game,t,choice,delta\n1,1,1,0,0.5\n1,1,2,1,0.5"),
        ("log.csv", "id;t;choice;delta\n1;1;0;0,5\n1;2;1;0,5"),
        ("log.csv", ",id,t,choice\n0,1,1,0\n1,1,2,1\n\n2,1,3,1"),
        ("log.jsonl", '{"player": 1, "round": 1, "move": "C"}'),
        ("empty.csv", ""),
    ],
)
def test_a_move_log_is_not_taken_for_games(write, name, text):
    assert not holds_games(write(name, text))


def test_counts_and_frequencies_say_the_same(write):
    dilemma = request_for(PRISONERS_DILEMMA)
    shouted = {name.upper(): value for name, value in dilemma.items()}
    lines = [{**dilemma, "counts": [5, 15]}, {**shouted, "Frequencies": [0.25, 0.75], "n": 20}]
    for each in read_observations([write("games.jsonl", lines)]):
        assert (each.frequencies.tolist(), each.decisions) == ([0.25, 0.75], 20)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "add counts or frequencies"),
        ({"counts": [1, 2, 3]}, "3 entries for 2 rows"),
        ({"counts": [0, 0]}, "no decisions"),
        ({"counts": [-1, 2]}, r"counts\[0\]"),
        ({"frequencies": [25, 75]}, "add up to 100"),
        ({"counts": [1, 2], "col_payoffs": [[1]]}, "col_payoffs: is 1×1"),
    ],
)
def test_a_faulty_line_is_refused_with_its_number(write, fields, cause):
    lines = [request_for(STAG_HUNT, counts=[1, 1]), request_for(STAG_HUNT) | fields]
    with pytest.raises(InvalidInputError, match=f"games.jsonl, line 2: .*{cause}"):
        read_observations([write("games.jsonl", lines)])


def test_scored_json_keeps_each_line_and_adds_the_services_answer(write, tmp_path, predictor):
    requests = [request_for(STAG_HUNT, baselines=True), request_for(random_games(1, (2, 5))[0])]
    lines = [{"id": "007", **request} for request in requests]
    assert score_games(write("games.jsonl", lines), tmp_path / "out.jsonl", open_bundle()) == 2
    scored = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [each.pop("prediction") for each in scored] == predictor.predict_distribution_batch(
        requests
    )
    assert scored == lines


def test_a_scored_table_has_a_row_for_each_action_and_no_formulas(write, tmp_path, ask):
    line = request_for(PRISONERS_DILEMMA, row_actions=["=1+1", "D"], role="buyer")
    score_games(write("games.jsonl", [line]), tmp_path / "out.csv", open_bundle())
    table, answer = pl.read_csv(tmp_path / "out.csv"), ask(PRISONERS_DILEMMA)
    assert table["probability"].to_list() == answer["row"] + answer["col"]
    assert table["label"].to_list() == ["'=1+1", "D", None, None]
    assert table["best_response"].to_list() == [False, True, False, True]
    assert table.select("role", "predicted_role").row(2) == ("buyer", "col")


def test_evaluation_sets_the_model_beside_the_baselines(write):
    lines = [
        request_for(PRISONERS_DILEMMA, counts=[10, 30]),
        request_for(STAG_HUNT, counts=[0, 10]),
    ]
    result = evaluate_games([write("games.jsonl", lines)], {"nextmove": open_bundle()})
    assert result["scores"]["uniform"]["log_loss"]["value"] == pytest.approx(0.693147)
    assert result["scores"]["nash"]["summed_squared_error"] == {
        "value": 0.0625,
        "low": 0,
        "high": 0.125,
    }
    assert result["scores"]["nextmove"]["log_loss"]["value"] < 0.6
    assert len(evaluation_section(result).tables[0].rows) == 6
