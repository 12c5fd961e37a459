"""Numbers as people write them."""

import polars as pl

from nextmove.files.tables.formulas import restored

MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "undefined", "."]
"""What a cell holds, in lower case, where there is no value."""

_THOUSANDS_COMMA = r"^[+-]?[1-9]\d{0,2},\d{3}$"
_THOUSANDS_POINT = r"^[+-]?[1-9]\d{0,2}\.\d{3}$"
_DECIMAL_COMMA = r"^[+-]?\d*,\d+([eE][+-]?\d+)?\s*%?$"


def parse_numbers(texts: pl.Series, separator: str | None = None) -> pl.Series:
    """Each text as a Float64: null where it is blank, not a finite number, or ambiguous.

    Takes stray spaces, percentages and decimal commas. 1,234 and 1.234 might hold a thousands
    mark: they are read only where the other texts or the file's `separator` settle it.
    """
    if len(texts) > 1 and texts.eq_missing(texts[0]).all():
        return parse_numbers(texts[:1], separator).new_from_index(0, len(texts))
    numbers = texts.cast(pl.Float64, strict=False)
    if separator == ";" or numbers.null_count() > texts.null_count():
        numbers = _parse_written(texts, separator)
    finite = numbers.is_finite()
    return numbers if finite.all() else numbers.set(~finite.fill_null(True), None)


def is_missing(texts: pl.Series) -> pl.Series:
    """Whether each text is blank, or one of the usual words for no value."""
    return texts.str.strip_chars().str.to_lowercase().is_in(MISSING).fill_null(True)


def typed(texts: pl.Series) -> pl.Series:
    """The column as numbers, if they would be written the same way. 007 stays text."""
    for dtype in (pl.Int64, pl.Float64):
        numbers = texts.cast(dtype, strict=False)
        written = numbers.cast(pl.String).str.strip_suffix(".0")
        if written.eq_missing(texts).all() and numbers.is_finite().all():
            return numbers
    return texts


def _parse_written(texts: pl.Series, separator: str | None) -> pl.Series:
    distinct = texts.unique()
    plain = restored(distinct).str.normalize("NFKC").str.strip_chars().str.replace("−", "-")
    numbers = plain.str.strip_suffix("%").str.strip_chars().str.replace(",", ".", literal=True)
    values = numbers.cast(pl.Float64, strict=False) / (1 + 99 * plain.str.ends_with("%").cast(int))
    values = values.set(_ambiguous(plain, separator).fill_null(False), None)
    return texts.replace_strict(distinct, values, return_dtype=pl.Float64)


def _ambiguous(plain: pl.Series, separator: str | None) -> pl.Series:
    comma, point = plain.str.contains(_THOUSANDS_COMMA), plain.str.contains(_THOUSANDS_POINT)
    has_decimal_points = (plain.str.contains(r"\.\d") & ~point).any()
    has_decimal_commas = (plain.str.contains(_DECIMAL_COMMA) & ~comma).any()
    if has_decimal_points:
        return comma | (point & has_decimal_commas)
    return point if has_decimal_commas or separator == ";" else comma
