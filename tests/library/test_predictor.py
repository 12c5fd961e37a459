import subprocess
import sys

import numpy as np
import pytest

from nextmove import limits
from nextmove.endpoints import ENDPOINTS
from nextmove.errors import InvalidInputError

HISTORY = {"player": "CCD", "partner": "CDD"}


@pytest.mark.parametrize("endpoint", ENDPOINTS, ids=lambda endpoint: endpoint.name)
def test_a_request_is_a_dictionary_or_keywords(predictor, endpoint):
    method = getattr(predictor, endpoint.name)
    assert method(endpoint.example) == method(**endpoint.example)
    assert method(endpoint.example)["model"] == predictor.manifest.version
    assert getattr(predictor, f"{endpoint.name}_batch")([]) == []


def test_keywords_win_over_the_dictionary(predictor):
    merged = predictor.predict_move({"history": {}, "seed": 1}, history=HISTORY)
    assert merged == predictor.predict_move(history=HISTORY, seed=1)


def test_a_batch_takes_any_iterable_of_any_length(predictor):
    answers = predictor.predict_move_batch({} for _ in range(limits.BATCH_ITEMS + 1))
    assert len(answers) == limits.BATCH_ITEMS + 1


def test_arrays_serve_as_payoffs(predictor):
    payoffs = np.array([[3, 0], [5, 1]])
    answer = predictor.predict_distribution(row_payoffs=payoffs, col_payoffs=payoffs.T)
    assert answer["row"] == pytest.approx(answer["col"], abs=1e-5)


@pytest.mark.parametrize(
    ("bad", "field"), [({"seed": "1"}, "items[1].seed"), ({"cluster": "-"}, "items[1].cluster")]
)
def test_a_bad_item_is_named_whether_the_schema_or_the_model_finds_it(predictor, bad, field):
    with pytest.raises(InvalidInputError) as caught:
        predictor.predict_move_batch([{}, bad])
    assert (caught.value.field, caught.value.item) == (field, 1)


def test_one_dictionary_is_not_a_batch(predictor):
    with pytest.raises(InvalidInputError, match="should be a list of requests"):
        predictor.predict_move_batch({"items": []})


def test_importing_the_package_loads_no_models_and_turns_reporting_off():
    script = (
        "import os, sys, nextmove; print('numpy' in sys.modules, "
        "os.environ['BENTOML_DO_NOT_TRACK'], os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], env={}) == b"False true 1\n"
