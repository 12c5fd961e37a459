"""Whatever is done to a file, it is read into a sound table or refused with a message."""

import io
import json

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nextmove.errors import InvalidInputError
from nextmove.files.logs.columns import ORDER, SCHEMA
from nextmove.files.logs.reading import read_log
from tests.logs.test_otree import PER_APP, WIDE

FULL = """\
session,player,match,round,move,partner_move,partner,automated,R,S,T,P,rounds,mode,neighbors
s,a,1,1,C,,b,0,3,0,5,1,9,classic,
s,b,1,1,D,C,a,1,3,0,5,1,9,classic,
s,a,1,2,X,0.5,,0,3,0,5,1,9,classic,2
"""
CELLS = st.sampled_from(
    [
        "",
        " ",
        "0",
        "-1",
        "1,5",
        "1e400",
        "1e18",
        "nan",
        "C",
        "x",
        "true",
        "\x00",
        '"',
        "{value}",
        "é",
    ]
)
JSON_VALUES = (
    st.none() | st.booleans() | st.integers() | st.floats() | CELLS | st.just([1]) | st.just({})
)


def saved(write):
    content = io.BytesIO()
    write(pl.read_csv(FULL.encode()), content)
    return content.getvalue()


SAMPLES = {
    "log.csv": FULL.encode(),
    "app.csv": PER_APP.encode(),
    "wide.csv": WIDE.encode(),
    "log.jsonl": saved(pl.DataFrame.write_ndjson),
    "log.parquet": saved(pl.DataFrame.write_parquet),
    "log.xlsx": saved(pl.DataFrame.write_excel),
}


def check(folder, name, content):
    path = folder.getbasetemp() / name
    path.write_bytes(content)
    try:
        decisions = read_log(path)
    except InvalidInputError as error:
        message = str(error)
    else:
        assert decisions.schema == SCHEMA
        assert decisions.equals(decisions.unique(ORDER).sort(ORDER))
        assert set(decisions["move"]) <= set("CDX?")
        assert (decisions["round"] >= 1).all()
        assert (decisions["partner_move"].is_null() != decisions["partner_share"].is_null()).all()
        return
    assert name in message


@pytest.mark.parametrize("name", SAMPLES)
@given(
    place=st.floats(0, 1),
    cut=st.integers(0, 30),
    added=st.binary(max_size=3) | CELLS.map(str.encode),
)
def test_damaged_bytes(tmp_path_factory, name, place, cut, added):
    content, start = SAMPLES[name], int(place * len(SAMPLES[name]))
    check(tmp_path_factory, name, content[:start] + added + content[start + cut :])


@pytest.mark.parametrize("name", ["log.csv", "app.csv", "wide.csv"])
@given(changes=st.lists(st.tuples(st.integers(0, 99), st.integers(0, 99), CELLS), max_size=3))
def test_odd_cells(tmp_path_factory, name, changes):
    rows = [line.split(",") for line in SAMPLES[name].decode().splitlines()]
    for row, column, cell in changes:
        rows[row % len(rows)][column % len(rows[0])] = cell
    check(tmp_path_factory, name, "\n".join(map(",".join, rows)).encode())


@given(
    changes=st.lists(
        st.tuples(st.integers(0, 2), st.sampled_from(FULL.split()[0].split(",")), JSON_VALUES),
        max_size=4,
    )
)
@settings(max_examples=100)
def test_odd_json_values(tmp_path_factory, changes):
    records = pl.read_csv(FULL.encode()).to_dicts()
    for row, name, value in changes:
        records[row][name] = value
    check(tmp_path_factory, "odd.jsonl", "\n".join(map(json.dumps, records)).encode())
