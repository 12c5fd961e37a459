from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nextmove.errors import InvalidInputError, TooLargeError
from nextmove.games.nfg import parse_nfg
from tests.support.games import games, parts_of

HEADER = 'NFG 1 R "Entry" { "Entrant" "Incumbent" }'
PAYOFF_LIST = f"{HEADER} {{ 2 3 }}\n\n1 2  3 4  5/2 -6  0 0  .5 1e1  1 2"
OUTCOME_TABLE = f"""{HEADER}
{{ {{ "in" "say \\"no\\"" }} {{ "" "" "a {{b}}" }} }}
"A comment"
{{ {{ "" 1, 2 }} {{ "" 3, 4 }} {{ "war" 5/2 -6 }} {{ "" 0.5,10 }} }}
1 2 3 0 4 1
"""
MATRICES = [[1, 2.5, 0.5], [3, 0, 1]], [[2, -6, 10], [4, 0, 2]]


def test_both_variants_give_the_same_game():
    assert parts_of(parse_nfg(PAYOFF_LIST)) == (*MATRICES, None, None)
    assert parts_of(parse_nfg(OUTCOME_TABLE)) == (*MATRICES, ["in", 'say "no"'], ["", "", "a {b}"])


def test_a_file_saved_on_windows_is_the_same():
    saved = "\ufeff" + OUTCOME_TABLE.replace("\n", "\r\n").replace("NFG 1 R", "nfg 1 d")
    assert parts_of(parse_nfg(saved)) == parts_of(parse_nfg(OUTCOME_TABLE))


def test_the_answer_is_that_of_the_matrices(predictor, ask):
    answer = predictor.predict_distribution(nfg=OUTCOME_TABLE, col_actions=["x", "y", "z"])
    same = ask(MATRICES, row_actions=["in", 'say "no"'], col_actions=["x", "y", "z"])
    assert (answer["row"], answer["best_response"]) == (same["row"], same["best_response"])


@given(games(st.floats(allow_nan=False, allow_infinity=False)))
def test_any_game_survives_being_written_out(payoffs):
    _, rows, cols = payoffs.shape
    text = f"{HEADER} {{ {rows} {cols} }} " + " ".join(map(repr, payoffs.T.ravel().tolist()))
    assert np.array_equal(parse_nfg(text).payoffs, payoffs)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected NFG, and found the end"),
        ("EFG 2 R", "line 1: expected NFG"),
        ('NFG 1 R "" { "a" "b" "c" } { 1 1 1 } 0 0 0', "two players .* has 3"),
        ('NFG 1 R "" { "a" } { 1 } 0', "two players .* has 1"),
        ('NFG 1 R "no end { 1 1 }', "quotation marks"),
        (f"{HEADER} {{ 2 }} 1 2", "actions for 1"),
        (f"{HEADER} {{ 0 2 }}", "no actions"),
        (f"{PAYOFF_LIST} 7", "wrong number of payoffs: a 2×3 game needs 12, and this has 13"),
        (PAYOFF_LIST[:-2], "needs 12, and this has 11"),
        (PAYOFF_LIST.replace("5/2", "5/0"), "line 3: expected a finite payoff"),
        (PAYOFF_LIST.replace("1e1", "1e999"), "finite payoff"),
        (PAYOFF_LIST.replace("1e1", "nan"), "finite payoff"),
        (OUTCOME_TABLE.replace("3, 4", "3"), "line 4: wrong number of payoffs"),
        (OUTCOME_TABLE.replace("0 4 1", "0 5 1"), "outcome 5 is used, but the table has 4"),
        (OUTCOME_TABLE.replace("0 4 1", "0 4"), "outcome numbers: a 2×3 game needs 6"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        parse_nfg(text)


def test_too_many_actions_are_refused_before_any_payoff_is_read():
    with pytest.raises(TooLargeError, match="999,999,999 actions"):
        parse_nfg(f"{HEADER} {{ 999999999 2 }} nonsense")


@pytest.mark.parametrize(
    ("start", "part", "what"),
    [
        ('NFG 1 R "" {', '"a"', "players"),
        (f"{HEADER} {{", "2", "players"),
        (f"{HEADER} {{ {{", '"a"', "actions"),
        (f"{HEADER} {{ 2 2 }}", "1", "payoffs"),
        (f"{HEADER} {{ 2 2 }} {{", '{ "" 1 2 }', "outcomes"),
        (f'{HEADER} {{ 2 2 }} {{ {{ ""', "1", "payoffs in an outcome"),
        (f"{HEADER} {{ 2 2 }} {{ }}", "0", "outcome numbers"),
    ],
)
def test_a_list_that_goes_on_is_refused_long_before_its_end(start, part, what):
    with pytest.raises(TooLargeError, match=rf"line \d\d\d: there are far too many {what}:"):
        parse_nfg(start + f"\n{part}" * 100_000)


def test_an_endless_label_is_refused():
    with pytest.raises(InvalidInputError, match="limit of 10,000 characters"):
        parse_nfg(OUTCOME_TABLE.replace('"in"', f'"{"a" * 10_001}"'))


@settings(max_examples=500)
@given(
    st.sampled_from([PAYOFF_LIST, OUTCOME_TABLE]),
    st.integers(0, len(OUTCOME_TABLE)),
    st.integers(0, 5),
    st.text('{}"\\,/.e-019 \n٣', max_size=4) | st.text(max_size=3),
)
def test_a_damaged_file_is_a_finite_game_or_a_refusal(text, start, length, damage):
    with suppress(InvalidInputError):
        game = parse_nfg(text[:start] + damage + text[start + length :])
        assert np.isfinite(game.payoffs).all()


def test_gambits_own_samples(data_folder, predictor):
    samples = {path.stem: path.read_text() for path in data_folder.parent.glob("samples/nfg/*")}
    if not samples:
        pytest.skip("there are no samples beside the data")
    with pytest.raises(InvalidInputError, match="has 3"):
        parse_nfg(samples.pop("2x2x2"))
    variants = (parse_nfg(samples[f"coordination_4x4_{kind}"]) for kind in ("outcome", "payoff"))
    assert [game.payoffs[0].tolist() for game in variants] == [np.eye(4).tolist()] * 2
    for text in samples.values():
        assert len(predictor.predict_distribution(nfg=text, baselines=True)["baselines"]) == 5
