"""What a log's cells mean, and what is too ambiguous to guess."""

import pytest

from nextmove.evaluation.moves.baselines import fit_memory_one
from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.reading import read_log, read_logs_with_notes

HEADER = "player,match,round,move,partner_move"
PAYOFFS = {"R": 3, "S": 0, "T": 5, "P": 1}


def log(*rows, extra=""):
    return "\n".join([HEADER + extra, *rows])


def match(moves, seen):
    return log(
        *(
            f"a,1,{n},{move},{other}"
            for n, (move, other) in enumerate(zip(moves, seen, strict=True), 1)
        )
    )


def column(read_in, name):
    return read_in.decisions[name].to_list()


@pytest.mark.parametrize(
    ("c", "d", "options"),
    [
        ("1", "0", {"cooperate": ["1"]}),
        ("0", "1", {"cooperate": ["0"]}),
        ("2.0", "1.0", {"defect": ["1"]}),
        ("TRUE", "FALSE", {"cooperate": ["true"]}),
        ("Stay silent", "Confess", {"cooperate": ["stay SILENT"]}),
        ("Y", "X", {"cooperate": ["Y"], "defect": ["X"]}),
        ("X", "Y", {"cooperate": ["X"]}),
        ("D", "C", {"cooperate": ["D"]}),
    ],
)
def test_labels(read, c, d, options):
    result = read(match([c, d, ""], [d, "", c]), **options)
    assert column(result, "move") == ["C", "D", "?"]
    assert column(result, "partner_move") == ["D", "?", "C"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (match("10", "01"), {}, "row 2, column 'move': '1' could be either move"),
        (match("CD", "01"), {}, "row 2, column 'partner_move': '0' could be either move"),
        (match("CP", "CC"), {}, "row 3, column 'move': 'P' is not a known move"),
        (match("CDP", "CCC"), {"cooperate": ["C"]}, "'P' is not a known move"),
        (match("102", "111"), {"cooperate": ["1"]}, "--defect"),
        (match("YX", "YY"), {"cooperate": ["Y"]}, "'X' is not a known move"),
        (match("AB", "AB"), {"cooperate": ["A"], "defect": ["a"]}, "two meanings"),
        (match("CC", ["0.5", "3"]), {}, "row 3, column 'partner_move': '3' is not a share"),
        (
            log("a,1,1,C,C", "b,1,1,C,C", "a,1,1,D,C"),
            {},
            "row 4, column 'round': this player already has round '1' in row 2",
        ),
        ("player,round,move,partner_move\na,1,C,C\na,1,C,C", {}, "--column match=NAME"),
        (log("a,first,1,C,C"), {}, "column 'match': 'first' is not a number: number the matches"),
        (log("a,1,1,C,C", "a,,2,C,C"), {}, "row 3, column 'match': no number, so no order"),
        (log("a,1,1.5,C,C"), {}, "'1.5' is not a round"),
        (log("a,1,20240101,C,C"), {}, "limit of 100,000 rounds"),
        (log(*(f"{n},1,100000,C,C" for n in range(101))), {}, "skips more than 10,000,000"),
        (log("a,1,1,C,C", ",1,2,C,C"), {}, "row 3, column 'player': blank"),
        (
            log("a,1,1,C,C,1,3,0,2", extra=",R,S,T,P"),
            {},
            "row 2, column 'R': these payoffs look like costs",
        ),
        (match("C", "C"), {"game": {"R": 1, "S": 3, "T": 0, "P": 2}}, "look like costs"),
        (log("a,1,1,C,C,17", extra=",t"), {}, "has the payoff T but not R, S, P"),
        (log("a,1,1,C,C,3,0,5,1", "a,2,1,C,C,3,,5,1", extra=",R,S,T,P"), {}, "row 3, column 'S'"),
        (log('a,1,1,C,C,"1,200"', extra=",accumulated_payoff"), {}, "thousands mark"),
        (log("a,1,1,C,C,75", extra=",continuation"), {}, "'75' is out of range"),
        (log("a,1,1,C,C,inf", extra=",noise"), {}, "'inf' is not a number"),
        (
            log("a,1,1,C,C,0.5", extra=",continuation"),
            {"game": {"continuation": 0.9}},
            "contradicts",
        ),
        (log("a,1,1,C,C,0.5,4", extra=",continuation,rounds"), {}, "not both"),
        (match("CC", "CC"), {"game": {"rounds": 1}}, "row 3, column 'round': round '2' is past"),
        (match("C", "C"), {"game": {"noise": float("nan")}}, "noise is nan"),
        (log("a,1,1,C,C,online", extra=",mode"), {}, "--column mode="),
        (log("a,1,1,C,C,maybe", extra=",automated"), {}, "not a yes or a no"),
        ("id,round,choice\n1,1,C", {}, "Its columns are 'id', 'round', 'choice'"),
        (match("C", "C"), {"columns": {"player": "id"}}, "no column 'id' for player"),
        (match("C", "C"), {"columns": {"person": "player"}}, "'person' is not one of"),
        (match("C", "C"), {"app": "prisoner"}, "not an oTree export"),
        (match("C", "C"), {"sheet": "one"}, "has no sheets"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_refusals(refusal, text, options, message):
    assert message in refusal(text, **options)


def test_a_table_like_stratests(read):
    text = "treatment,id,game,period,choice,other.choice\nhigh,1,9,1,c,d\nlow,1,9,1,d,d"
    names = {"session": "treatment", "player": "id", "match": "game", "round": "period"}
    names |= {"move": "choice", "partner_move": "other.choice"}
    decisions = read(text, columns=names, game=PAYOFFS, unknown_past=True).decisions
    assert decisions.select("session", "move", "T", "matches_before").rows() == [
        ("high", "C", 5, None),
        ("low", "D", 5, None),
    ]


def test_a_column_can_be_ignored(read):
    result = read(log("a,1,1,C,C,online", extra=",mode"), columns={"mode": ""})
    assert column(result, "mode") == [None]


def test_circumstances(read):
    extra = ",Mode,Neighbours,time_resource,automated"
    result = read(log("a,1,1,C,1,Dissipative,4,0.5,yes", "a,1,2,X,0,,3,,", extra=extra))
    names = ["mode", "neighbors", "time_resource", "automated", "partner_move", "partner_share"]
    assert result.decisions.select(names).rows() == [
        ("dissipative", 4, 0.5, True, None, 1),
        ("dissipative", 3, None, False, None, 0),
    ]


def test_matches_are_ordered_as_numbers(read):
    assert column(read(log("a,10,1,D,C", "a,9,1,C,C")), "move") == ["C", "D"]


@pytest.mark.parametrize(
    ("rounds", "expected"),
    [
        ((0, 1, 0), [1, 2, 1]),
        ((0, 1, 1), [1, 2, 1]),
        ((1, 2, 3), [1, 2, 1]),
        ((1, 4, 2), [1, 4, 2]),
    ],
    ids=["from zero", "from zero once", "across matches", "with gaps"],
)
def test_ways_to_count_rounds(read, rounds, expected):
    result = read(log(*(f"a,{m},{n},C,C" for m, n in zip((1, 1, 2), rounds, strict=True))))
    assert column(result, "round") == expected
    assert [note["field"] for note in result.notes] == ["round"]


def test_partners_are_looked_up_within_their_session(read):
    rows = ["x,007,1,C,7", "x,7,1,D,007", "y,007,1,X,7.0", "y,7,1,,007", "y,8,1,C,gone"]
    result = read("\n".join(["session,player,round,move,partner", *rows]))
    assert column(result, "partner_move") == ["D", "C", "?", "X", "?"]
    assert "partner has no row" in result.notes[0]["message"]


def test_without_a_match_column_a_new_partner_starts_a_match(read):
    text = "player,round,move,partner_move,partner\na,1,C,C,b\na,2,C,C,\na,3,C,C,b\na,4,C,C,c"
    assert read(text).decisions.select("match", "round").rows() == [(1, 1), (1, 2), (1, 3), (2, 1)]


def test_a_partner_sees_what_noise_made_of_a_move(read):
    text = "player,round,move,move_realized,partner\na,1,C,D,b\nb,1,C,,a"
    assert column(read(text), "partner_move") == ["C", "D"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,1,C,b\nb,1,C,c\nc,1,C,b", "row 2, column 'partner': 'b' names someone else"),
        ("a,1,C,a", "the player themselves"),
        ("a,1,C,b\nb,2,C,a", "add their rows"),
    ],
)
def test_partners_who_do_not_agree(refusal, rows, message):
    assert message in refusal(f"player,round,move,partner\n{rows}")


def test_a_large_group_is_a_network_only_if_the_user_names_it(read, refusal):
    text = "player,round,move,group\na,1,C,1\nb,1,D,1\nc,1,C,1\nd,1,,1\ne,1,C,\nf,1,C,"
    assert "is not a pair" in refusal(text)
    result = read(text, columns={"group": "group"})
    assert column(result, "partner_share") == [0.5, 1, 0.5, 2 / 3, None, None]
    assert column(result, "partner_move") == [None, None, None, None, "?", "?"]
    assert column(result, "neighbors") == [3, 3, 3, 3, None, None]


def test_the_partners_move_may_be_in_the_next_row(read):
    text = "player,match,round,move,last\na,1,1,C,NA\na,1,2,C,D\na,1,3,C,C\na,2,1,C,D"
    result = read(text, columns={"partner_previous": "last"})
    assert column(result, "partner_move") == ["D", "C", "?", "?"]


def test_a_published_study_reads_with_options_alone(data_folder):
    options = LogOptions(
        columns={"session": "date", "player": "id", "move": "coop", "continuation": "delta"},
        cooperate=["1"],
        game={"S": 12, "T": 50, "P": 25},
    )
    decisions = read_log(data_folder / "repeated/DBF2011.txt", options)
    assert decisions.height == 37_042
    assert fit_memory_one(decisions)[1:] == pytest.approx([0.969, 0.353, 0.345, 0.052], abs=5e-4)


def test_a_count_of_rounds_may_run_on_from_file_to_file(save):
    first, second = log("a,1,1,C,C", "a,1,2,C,D"), log("a,2,3,D,D", "a,2,4,D,C")
    decisions, notes = read_logs_with_notes([save(second, "2.csv"), save(first, "1.csv")])
    assert decisions["round"].to_list() == [1, 2, 1, 2]
    assert ["counted across matches" in note["message"] for note in notes] == [True]


def test_other_headings_for_matches_and_time_outs(read):
    result = read("player,Supergame,round,move,partner_move,Timed out\na,1,1,C,C,0\na,2,1,D,C,1")
    assert column(result, "match") == [1, 2]
    assert column(result, "automated") == [False, True]


def test_what_was_assumed_about_matches_and_labels_is_said(read):
    text = "player,round,move,partner_move\na,1,stay,stay\na,2,leave,stay"
    assert [note["field"] for note in read(text, cooperate=("stay",)).notes] == ["move", "match"]
