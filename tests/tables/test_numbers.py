import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextmove.files.tables.numbers import parse_numbers, typed


@pytest.mark.parametrize(
    ("texts", "separator", "numbers"),
    [
        ([" 2 ", "−3", "1e3", ".5", "75 %", "0,875"], ",", [2, -3, 1000, 0.5, 0.75, 0.875]),
        (["", None, "inf", "nan", "two", "1.234,5"], ",", [None] * 6),
        (["1,234"], "\t", [None]),
        (["1,234", "1,5"], "\t", [1.234, 1.5]),
        (["1,234"], ";", [1.234]),
        (["1,234", "1.5"], ";", [None, 1.5]),
        (["1.234"], ",", [1.234]),
        (["1.234"], ";", [None]),
        (["1.234", "1.5"], ";", [1.234, 1.5]),
        (["1.234", "1,5"], "\t", [None, 1.5]),
    ],
)
def test_written_numbers(texts, separator, numbers):
    assert parse_numbers(pl.Series(texts), separator).to_list() == numbers


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_a_decimal_comma_changes_nothing(numbers):
    texts = pl.Series([repr(number).replace(".", ",") for number in numbers])
    assert parse_numbers(texts, ";").to_list() == numbers


@pytest.mark.parametrize(
    ("texts", "values"),
    [(["1", None], [1, None]), (["3", "1.5"], [3.0, 1.5]), (["007", "7"], None), (["1.10"], None)],
)
def test_text_becomes_numbers_only_without_loss(texts, values):
    assert typed(pl.Series(texts)).to_list() == (values or texts)
