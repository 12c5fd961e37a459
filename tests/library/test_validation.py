import json
import re

import numpy as np
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from nextmove import limits
from nextmove.endpoints import ASSIGN_CLUSTER, ENDPOINTS, PREDICT_DISTRIBUTION, PREDICT_MOVE
from nextmove.errors import InvalidInputError, NotJsonError, TooLargeError
from nextmove.repeated.schema import Profile
from nextmove.validation.validator import JSON_TOKENS

LETTERS = "the moves 'C', 'D', 'X', '?' (other labels need a game that has them)"


def refusal(validator, body):
    with pytest.raises(InvalidInputError) as caught:
        validator.from_json(body if isinstance(body, bytes) else orjson.dumps(body))
    return caught.value


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ([], "the request should be an object"),
        ({"histroy": {}}, "histroy: is not a known field; did you mean 'history'?"),
        (
            {"game": {"payoffs": {"r": 3, "S": 0, "T": 5, "P": 1}}},
            "game.payoffs.r: is not a known field; did you mean 'R'?",
        ),
        (
            {"history": {"human": "C"}},
            "history.human: is not a known field; "
            "the fields here are player, partner, player_realized, automated",
        ),
        ({"game": {"payoffs": {"R": 3, "S": 0, "T": 5}}}, "game.payoffs.P: is required"),
        ({"game": {"noise": 2}}, "game.noise: should be less than or equal to 1"),
        ({"seed": "7"}, "seed: should be a valid integer"),
        ({"seed": True}, "seed: should be a valid integer"),
        ({"memroy": None}, "memroy: is not a known field; did you mean 'memory'?"),
        ({"earlier": [None]}, "earlier[0]: should not be null"),
        (b'{"game": {"noise": NaN}}', "game.noise: should be a finite number"),
        (
            {"history": {"player": 5}},
            "history.player: should be a valid string, or should be a valid array",
        ),
    ],
)
def test_an_error_names_the_field_and_the_cause(request_, expected):
    assert str(refusal(PREDICT_MOVE.single, request_)) == expected


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        (
            {"earlier": [{}, {"player": ["C", 1]}]},
            f"earlier[1].player[1]: 1 is not one of {LETTERS}",
        ),
        (
            {"history": {"partner": [0.5, 1.5]}},
            "history.partner[1]: is a share, so it should be from 0 to 1",
        ),
        *(
            (
                {"game": game, "earlier": [{"player": "CCC", "partner": f"CC{stray}"}]},
                f"earlier[0].partner: has {stray!r} at position 3, and may hold only C, D, X, ?: "
                "other moves go in a list",
            )
            for stray in "Q|#é\0\1\ud800"
            for game in ({}, {"name": "stag_hunt"})
        ),
        ({"history": {"partner": ["Q"]}}, f"history.partner[0]: 'Q' is not one of {LETTERS}"),
    ],
)
def test_a_move_that_a_dilemma_lacks_is_named(predictor, request_, expected):
    with pytest.raises(InvalidInputError) as caught:
        predictor.predict_move(request_)
    assert str(caught.value) == expected


def test_a_bad_item_is_named_by_its_index():
    error = refusal(PREDICT_MOVE.batch, {"items": [{}, {}, {"seed": 0.5}, {"seed": None}]})
    assert (error.field, error.item) == ("items[2].seed", 2)


@pytest.mark.parametrize("body", [b"", b"{", b"a=1", b"\xff\xfe", b"{} {}", b"[" * 10_000])
def test_what_is_not_json_is_told_from_what_is_invalid(body):
    assert isinstance(refusal(PREDICT_MOVE.single, body), NotJsonError)


def test_a_byte_order_mark_is_skipped():
    assert PREDICT_MOVE.single.from_json('{"seed": 1}'.encode("utf-8-sig")).seed == 1


def test_a_whole_number_may_be_written_with_a_point():
    request = PREDICT_MOVE.single.from_json(b'{"seed": 7.0, "history": {"automated": [1e0]}}')
    assert repr((request.seed, request.history.automated)) == "(7, [1])"


def test_a_list_past_its_limit_is_too_large():
    error = refusal(PREDICT_DISTRIBUTION.single, {"row_payoffs": [[0] * (limits.ACTIONS + 1)]})
    assert isinstance(error, TooLargeError)
    assert str(error) == "row_payoffs[0]: has more than the limit of 200 entries"


def test_a_body_of_too_many_values_is_refused_unparsed():
    not_even_json = b"," * (JSON_TOKENS + 1)
    assert isinstance(refusal(PREDICT_MOVE.batch, not_even_json), TooLargeError)


def test_an_error_repeats_little_of_the_request():
    assert len(str(refusal(PREDICT_MOVE.single, {"x" * 100_000: 1}))) < 300


def test_python_callers_may_use_arrays_and_tuples():
    given = {"row_payoffs": np.eye(2, dtype=int).T, "col_payoffs": ((1, np.float32(2)), (3, 4))}
    expected = {"row_payoffs": [[1, 0], [0, 1]], "col_payoffs": [[1, 2], [3, 4]]}
    assert PREDICT_DISTRIBUTION.single.from_python(given).stated() == expected


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ({"row_payoffs": [[float("nan")]]}, "row_payoffs[0][0]: should be a finite number"),
        ({"row_payoffs": np.array([[1, np.inf]])}, "row_payoffs[0][1]: should be a finite number"),
        ({"row_payoffs": np.eye(2), "nfg": 1}, "nfg: should be a valid string"),
        ({"row_payoffs": object()}, "row_payoffs: should be a valid list"),
    ],
)
def test_python_callers_get_the_same_errors(request_, expected):
    with pytest.raises(InvalidInputError) as caught:
        PREDICT_DISTRIBUTION.single.from_python(request_)
    assert str(caught.value) == expected


NAMES = ["history", "earlier", "player", "partner", "game", "payoffs", "row_payoffs", "items", ""]
SCALARS = (
    st.none() | st.booleans() | st.floats() | st.integers(-9, 9) | st.text("CD\n\\é", max_size=3)
)
JSON = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(NAMES), inner),
    max_leaves=5,
)


def without_null_fields(value):
    if isinstance(value, dict):
        return {name: without_null_fields(part) for name, part in value.items() if part is not None}
    return list(map(without_null_fields, value)) if isinstance(value, list) else value


@given(st.dictionaries(st.sampled_from(NAMES), JSON, max_size=2))
def test_any_json_is_accepted_or_explained(value):
    for endpoint in ENDPOINTS:
        for validator in (endpoint.single, endpoint.batch):
            try:
                outcome = validator.from_json(orjson.dumps(value))
            except InvalidInputError as error:
                outcome = error
            # A field is made of the request's own names, never of pydantic's labels.
            if isinstance(outcome, InvalidInputError):
                assert set(re.findall(r"[a-z_]+", outcome.field or "")) <= {*NAMES}
            else:
                assert outcome == validator.from_python(without_null_fields(value))
                assert validator.adapter.validate_python(without_null_fields(value)) is not None


def spoiled(value, bad):
    """Each copy of `value` that has `bad` in one place."""
    yield bad
    if isinstance(value, dict):
        for name, part in value.items():
            yield from (value | {name: each} for each in spoiled(part, bad))
    elif isinstance(value, list):
        yield from ([each, *value[1:]] for each in spoiled(value[0], bad))


@pytest.mark.parametrize("bad", [True, -1, 1.5, 2**63, np.nan, np.inf, "?" * 1001, [], {}])
def test_nothing_gets_past_the_decoder_that_the_published_schema_refuses(bad):
    match = {"player": ["C"], "partner": [0.5], "automated": [1]}
    rates = {key: {"rate": 0.5, "observations": 2} for key in Profile.__annotations__}
    game = {"row_payoffs": [[1]], "row_actions": ["a"], "rounds": 3, "noise": 0.1, "role": "row"}
    request = ASSIGN_CLUSTER.example | {"history": match, "profile": rates, "id": 1, "seed": 1}
    request |= {"game": game | PREDICT_MOVE.example["game"], "context": {"neighbors": 2}}
    for each in spoiled(request, bad):
        try:
            ASSIGN_CLUSTER.single.adapter.validate_python(each)
        except ValidationError:
            refusal(ASSIGN_CLUSTER.single, json.dumps(each).encode())
            with pytest.raises(InvalidInputError):
                ASSIGN_CLUSTER.single.from_python(each)
        else:
            ASSIGN_CLUSTER.single.from_python(each)


def test_numpys_strings_are_strings(predictor):
    game = {"row_payoffs": [[1, 0], [0, 1]], "col_payoffs": [[1, 0], [0, 1]]}
    labels = list(np.array(["up", "down"]))
    answer = predictor.predict_move(game=game | {"row_actions": labels}, id=labels[0])
    assert answer == predictor.predict_move(game=game | {"row_actions": ["up", "down"]}, id="up")


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"history": {"player": {"C", "D"}}}, "history.player"),
        ({"game": {"name": "chicken", "row_actions": frozenset("ab")}}, "game.row_actions"),
        ({"game": {"name": "\ud800"}}, "game.name"),
    ],
)
def test_what_json_could_not_hold_is_refused(predictor, fields, field):
    with pytest.raises(InvalidInputError) as refusal:
        predictor.predict_move(fields)
    assert refusal.value.field == field


def test_a_bottomless_profile_is_refused():
    with pytest.raises(InvalidInputError):
        ASSIGN_CLUSTER.single.from_json(b'{"profile":{"a":%b}}' % (b"[" * 90_000 + b"]" * 90_000))
