"""Keeping text as text where a spreadsheet would run it, and reading such text back."""

import polars as pl

_FORMULA = r"^(\s*[=+\-@]|[\t\r])"
_SIGNED_NUMBER = r"^\s*[+-]?\d*[.,]?\d+([eE][+-]?\d+)?%?\s*$"


def defused(column: pl.Series) -> pl.Series:
    """An apostrophe before each text that a spreadsheet would run as a formula."""
    if column.dtype in (pl.Categorical, pl.Enum):
        is_safe = not _is_risky(column.unique().cast(pl.String)).any()
        return column if is_safe else defused(column.cast(pl.String))
    if column.dtype != pl.String:
        return column
    # Comparing is ten times as fast as matching, and rules out every letter and digit.
    suspects = ((column < "0") | ((column >= "=") & (column < "A"))).arg_true()
    texts = column.gather(suspects)
    risky = _is_risky(texts)
    return (
        column.clone().scatter(suspects.filter(risky), "'" + texts.filter(risky))
        if risky.any()
        else column
    )


def restored(texts: pl.Series) -> pl.Series:
    """The texts without the apostrophe that `defused` gives them."""
    bare = texts.str.strip_prefix("'")
    return bare.zip_with(_is_risky(bare).fill_null(False), texts)


def _is_risky(texts: pl.Series) -> pl.Series:
    return texts.str.contains(_FORMULA) & ~texts.str.contains(_SIGNED_NUMBER)
