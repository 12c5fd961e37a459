"""Stata's and SPSS's data files, with their value labels."""

import io
from dataclasses import replace
from pathlib import Path

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.tables.opening import read_bytes
from nextmove.files.tables.table import Table

STATA_SPSS = {".dta", ".sav", ".zsav"}


def read_stata_spss(path: Path) -> Table:
    """The file's table. A value that it declares missing is blank."""
    import pyreadstat

    is_stata = path.suffix.lower() == ".dta"
    read = pyreadstat.read_dta if is_stata else pyreadstat.read_sav
    content = io.BytesIO(read_bytes(path))
    try:
        rows, about = read(content, output_format="polars")
    except Exception as error:  # A damaged file can fail in any step of the library.
        program = "Stata" if is_stata else "SPSS"
        raise InvalidInputError(f"{path} is not a readable {program} file ({error})") from error
    singles = [name for name, kind in about.readstat_variable_types.items() if kind == "float"]
    table = Table.of_typed(path, rows.with_columns(_as_entered(rows[name]) for name in singles))
    labels = {name: by_code(labels) for name, labels in about.variable_value_labels.items()}
    return replace(table, value_labels=labels)


def by_code(labels: dict) -> dict[str, str]:
    """Value labels under their codes as text."""
    return {str(code).removesuffix(".0"): str(label) for code, label in labels.items()}


def _as_entered(numbers: pl.Series) -> pl.Series:
    """Stata's usual type has single precision, in which 0.9 would come back as 0.899999976."""
    numbers = numbers.cast(pl.Float64)
    fractions = numbers.filter(numbers != numbers.floor()).unique()
    return numbers.replace(fractions, fractions.cast(pl.Float32).cast(pl.String).cast(pl.Float64))
