"""Stata, SPSS and R, whose columns may be codes with labels."""

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import rdata
import xarray

from nextmove.errors import InvalidInputError
from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.reading import open_log
from nextmove.files.tables.r_files import _CLASSES, _series

CODES = {
    "player": [7, 7, 7],
    "match": [1, 2, 2],
    "round": [1, 1, 2],
    "move": [1, 2, None],
    "partner_move": [2, 2, 1],
    "automated": [0, 1, 0],
}
MOVES = {1: "Cooperate", 2: "Defect"}
LABELS = {
    "match": {1: "warm-up", 2: "main"},
    "move": MOVES,
    "partner_move": MOVES,
    "automated": {0: "in time", 1: "too late"},
}
RIGHT = [("7", 1, 1, "C", "D", False), ("7", 2, 1, "D", "D", True), ("7", 2, 2, "?", "C", False)]
WRITERS = {"dta": pyreadstat.write_dta, "sav": pyreadstat.write_sav}


def played(path, **options):
    return open_log(path, LogOptions(**options)).decisions.select(list(CODES)).rows()


@pytest.fixture(params=WRITERS)
def labelled(request, tmp_path):
    def write(columns, labels):
        path = tmp_path / f"log.{request.param}"
        WRITERS[request.param](pl.DataFrame(columns), path, variable_value_labels=labels)
        return path

    return write


def test_value_labels_say_what_a_move_is(labelled):
    path = labelled(CODES, LABELS)
    assert played(path) == RIGHT
    assert open_log(path).table.labelled().rows["move"].to_list() == ["Cooperate", "Defect", None]


def test_an_option_may_name_the_label_or_its_code(labelled):
    path = labelled(
        CODES, LABELS | {key: {1: "Red", 2: "Blue"} for key in ["move", "partner_move"]}
    )
    with pytest.raises(InvalidInputError, match="row 1, column 'move': 'Red' is not a known move"):
        played(path)
    assert played(path, cooperate=["red"]) == played(path, cooperate=["1"]) == RIGHT


def test_labels_that_are_numbers_are_the_values(labelled):
    path = labelled(CODES, LABELS | {"match": {1: "10", 2: "9"}})
    assert [row[1] for row in played(path)] == [9, 9, 10]


def test_labels_in_a_column_for_each_round(labelled):
    columns = {"player": [1], "move1": [1], "move2": [1], "partner_move1": ["C"]}
    path = labelled(columns, {"move1": MOVES, "move2": {1: "Defect"}})
    assert [row[3] for row in played(path)] == ["C", "D"]


def test_statas_single_precision_reads_as_entered(tmp_path):
    table = pd.DataFrame(CODES | {"continuation": np.float32(0.9)})
    table.to_stata(tmp_path / "log.dta", write_index=False, value_labels=LABELS)
    assert played(tmp_path / "log.dta", game={"continuation": 0.9}) == RIGHT


def frame():
    factors = {
        "move": pd.Categorical(["C", "D", None], pd.Index(["D", "C"], object)),
        "match": pd.Categorical(["1", "2", "2"], pd.Index(["2", "1"], object)),
    }
    others = {
        "partner_move": pd.array([*"DDC"], "string[python]"),
        "automated": pd.array([False, True, None]),
    }
    return pd.DataFrame(CODES | factors | others | {"age": pd.array([None, 20, 20])})


def test_r_factors_are_read_by_their_levels(tmp_path):
    rdata.write_rds(tmp_path / "log.rds", frame())
    assert played(tmp_path / "log.rds") == RIGHT
    assert open_log(tmp_path / "log.rds").table.rows["age"].to_list() == [None, 20, 20]


def test_a_workspace_gives_its_log_or_asks_which(tmp_path):
    path, others = tmp_path / "all.RData", {"ages": frame()[["player", "age"]], "seed": np.ones(1)}
    rdata.write_rda(path, others | {"pd": frame()})
    assert played(path) == RIGHT
    rdata.write_rda(path, others | {"pilot": frame()[:1], "pd": frame()})
    with pytest.raises(InvalidInputError, match="'pilot', 'pd' with --sheet"):
        played(path)
    assert played(path, sheet="pd") == RIGHT


def test_rs_labelled_vectors_and_times():
    labels = xarray.DataArray([1.0, 2.0], dims=["dim_0"], coords={"dim_0": ["Red", "Blue"]})
    column = _CLASSES["haven_labelled"](np.array([2.0, np.nan]), {"labels": labels})
    assert (_series(column.codes).to_list(), column.labels) == (
        [2, None],
        {"1": "Red", "2": "Blue"},
    )
    assert str(_CLASSES["Date"](np.array([1.0]), {})[0]) == "1970-01-02"
    assert str(_CLASSES["POSIXct"](np.array([60.0]), {})[0]) == "1970-01-01 00:01:00+00:00"


@pytest.mark.parametrize("suffix", ["dta", "sav", "rds", "rda"])
def test_a_file_of_another_kind_is_refused(refusal, suffix):
    assert f"log.{suffix} is not a readable" in refusal("player,round\n1,1", f"log.{suffix}")
