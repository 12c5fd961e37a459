import zipfile

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextmove.errors import InvalidInputError, TooLargeError
from nextmove.files.tables.grid import read_grids
from nextmove.files.tables.writing import replacing, write_table

RISKY = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "  =A1", "{=A1}", "https://example.com"]


def cells(path):
    [grid] = read_grids(path)
    return grid.texts()


@pytest.mark.parametrize("name", ["out.csv", "out.tsv"])
def test_formulas_are_defused_and_numbers_are_not(tmp_path, name):
    write_table(pl.DataFrame({"=name": [*RISKY, "-1.5", "+3"], "n": -1}), tmp_path / name)
    defused = [f"'{text}" for text in ["=name", *RISKY[:5]]]
    assert [row[0] for row in cells(tmp_path / name)] == [*defused, *RISKY[5:], "-1.5", "+3"]


def test_a_workbook_holds_text_as_text(tmp_path):
    write_table(pl.DataFrame({"=name": RISKY, "id": 2**60, "tiny": 1e-12}), tmp_path / "out.xlsx")
    assert cells(tmp_path / "out.xlsx")[1:] == [[t.strip(), str(2**60), "1e-12"] for t in RISKY]
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert "<f" not in sheet
    assert "hyperlink" not in sheet


def test_a_workbook_never_cuts_a_cell(tmp_path):
    with pytest.raises(TooLargeError, match="does not fit"):
        write_table(pl.DataFrame({"a": ["x" * 40_000]}), tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())


def test_nested_values_become_json(tmp_path):
    write_table(pl.DataFrame({"list": [[1, 2]], "record": [{"a": 1}]}), tmp_path / "out.csv")
    assert cells(tmp_path / "out.csv")[1] == ["[1,2]", '{"a":1}']


@given(st.lists(st.text('ab,;"\n é', min_size=1), min_size=1, max_size=4))
def test_any_text_is_read_back(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "texts.csv"
    write_table(pl.DataFrame({"n": 1, "text": texts}), path)
    assert [row[1] for row in cells(path)[1:]] == [text.strip() for text in texts]


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    def fail_midway():
        with replacing(path) as scratch:
            scratch.write_text("half")
            raise OSError(28, "No space left on device")

    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(InvalidInputError, match="No space left"):
        fail_midway()
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("out.csv", "old")]


def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "out.csv"
    path.touch(0o600)
    write_table(pl.DataFrame({"a": [1]}), path)
    assert path.stat().st_mode & 0o777 == 0o600
