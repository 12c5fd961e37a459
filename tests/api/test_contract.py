"""Schemathesis against the OpenAPI document. FUZZ_EXAMPLES sets how many of each kind it tries."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from nextmove.api.http.routes import ROUTES
from tests.support import play

schemathesis.checks.load_all_checks()
# JSON Schema can't say that two strings are of one length, so the last check is done by hand.
ACCEPTANCE = schemathesis.checks.CHECKS.get_by_names(["positive_data_acceptance"])

fuzzing = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 10)),
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],  # Shrinking a request of this size takes minutes.
)


@pytest.fixture(scope="module")
def document(server):
    schema = schemathesis.openapi.from_url(f"{server.url}/docs.json")
    schema.config.update(base_url=server.url)
    return schema


def test_the_document_is_valid_and_lists_every_route(document):
    document.validate()
    assert {path for path, item in document.raw_schema["paths"].items() if "post" in item} == {
        *ROUTES
    }


@pytest.mark.parametrize("route", ROUTES.values(), ids=list(ROUTES))
def test_each_example_gets_the_answer_described(document, route):
    case = document[route.path]["POST"].Case(body=route.example, media_type="application/json")
    assert case.call_and_validate().status_code == 200


@pytest.mark.parametrize("mode", GenerationMode, ids=lambda mode: mode.value)
@pytest.mark.parametrize("route", ROUTES.values(), ids=list(ROUTES))
def test_the_service_accepts_and_answers_what_the_document_says(document, route, mode):
    @fuzzing
    @given(document[route.path]["POST"].as_strategy(generation_mode=mode))
    def check(case):
        response = case.call()
        if response.status_code != 413:  # Schemathesis does not count it as a refusal.
            case.validate_response(response, excluded_checks=ACCEPTANCE)
        if mode is GenerationMode.POSITIVE:
            route.validator.from_json(response.request.body)

    check()


@st.composite
def matrix_games(draw):
    rows, cols = draw(st.integers(1, 5)), draw(st.integers(1, 5))
    row = st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=cols, max_size=cols)
    matrix = st.lists(row, min_size=rows, max_size=rows)
    return {"row_payoffs": draw(matrix), "col_payoffs": draw(matrix), "baselines": True}


BOT_GAMES = st.fixed_dictionaries({"payoffs": play.payoffs, "continuation": st.floats(0, 1)})
SENSIBLE_BUT_EXTREME = {
    "/predict-move": play.requests,
    "/assign-cluster": play.requests,
    "/recommend-move": st.fixed_dictionaries({"game": BOT_GAMES}),
    "/predict-distribution": matrix_games(),
}


@pytest.mark.parametrize("path", SENSIBLE_BUT_EXTREME)
def test_extreme_games_give_no_nan_and_no_improper_probability(document, path):
    """Few of schemathesis's requests make sense as a whole, so few of them reach a model."""

    @settings(fuzzing, max_examples=5 * fuzzing.max_examples)
    @given(SENSIBLE_BUT_EXTREME[path])
    def check(request):
        case = document[path]["POST"].Case(body=request, media_type="application/json")
        case.call_and_validate(excluded_checks=ACCEPTANCE)

    check()
