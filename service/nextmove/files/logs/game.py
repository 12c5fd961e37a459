"""The game and the player's circumstances in each row, from the log's columns and the options."""

from typing import NamedTuple, get_args

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.logs.source import Source
from nextmove.files.tables.numbers import is_missing
from nextmove.repeated.requests import Mode

PAYOFFS = ["R", "S", "T", "P"]
GAME = [*PAYOFFS, "continuation", "rounds", "noise", "mode"]
MODE = pl.Enum(get_args(Mode))


class Range(NamedTuple):
    low: float
    high: float
    description: str
    whole: bool = False

    def excludes(self, values: pl.Series) -> pl.Series:
        """Whether each value lies outside the range."""
        outside = ~values.is_between(self.low, self.high)
        return outside | (values != values.floor()) if self.whole else outside


_AMOUNT = Range(-1e15, 1e15, "a number from -1e15 to 1e15")
_SHARE = Range(0, 1, "a number from 0 to 1")
_RANGES = {
    **dict.fromkeys([*PAYOFFS, "accumulated_payoff"], _AMOUNT),
    **dict.fromkeys(["continuation", "noise", "time_resource", "partner_share"], _SHARE),
    "rounds": Range(1, 1e9, "a whole number from 1", whole=True),
    "neighbors": Range(0, 1e9, "a number from 0"),
    "matches_before": Range(0, 1e9, "a whole number from 0", whole=True),
}


def read_circumstances(source: Source) -> dict[str, pl.Series]:
    """Each numeric column that the log has, and its mode."""
    columns = {name: _within_range(source, name) for name in _RANGES if name in source}
    return columns | ({"mode": _modes(source)} if "mode" in source else {})


def complete_game(source: Source, log: pl.DataFrame) -> pl.DataFrame:
    """Fill the blanks from the rest of their match, and then from the options."""
    gaps = [name for name in GAME if name in log and 0 < log[name].null_count() < log.height]
    log = log.with_columns(pl.col(gaps).forward_fill().backward_fill().over("match_id"))
    for name, value in _given(source).items():
        if name in log:
            message = f"{{value}} contradicts the {value} of the options: leave out one of them"
            stated = log[name] if name == "mode" else log[name].cast(pl.Float64)
            source.refuse(name, stated != value, message, log["row"])
        log = log.with_columns(pl.lit(value).alias(name))
    return log


def check_game(source: Source, log: pl.DataFrame) -> None:
    """Refuse payoffs that are incomplete or look like costs, and rounds past the last."""
    _check_payoffs(source, log)
    if "rounds" in log:
        _check_last_round(source, log)


def _within_range(source: Source, name: str) -> pl.Series:
    values, allowed = source.numbers(name), _RANGES[name]
    message = f"{{value}} is out of range: give {allowed.description}"
    source.refuse(name, allowed.excludes(values), message)
    return values


def _modes(source: Source) -> pl.Series:
    column = source.distinct("mode")
    modes = column.texts.str.to_lowercase().cast(MODE, strict=False)
    message = (
        f"{{value}} is not a mode: write {' or '.join(get_args(Mode))}, "
        "or pass --column mode= if the column means something else"
    )
    source.refuse("mode", column.spread(modes.is_null() & ~is_missing(column.texts)), message)
    return column.spread(modes)


def _given(source: Source) -> dict[str, float | str]:
    game, mode = source.options.game, source.options.mode
    for name, value in game.items():
        if _RANGES[name].excludes(pl.Series([float(value)])).any():
            raise InvalidInputError(f"{name} is {value}: give {_RANGES[name].description}")
    return {**game, **({"mode": mode} if mode else {})}


def _check_last_round(source: Source, log: pl.DataFrame) -> None:
    message = "round {value} is past the match's last round: correct it, or `rounds`"
    source.refuse("round", log["round"] > log["rounds"], message, log["row"])
    if "continuation" in log:
        message = (
            "a match has a continuation probability or a last round that the players knew, not "
            "both: leave one blank, or ignore its column with --column rounds= or --column "
            "continuation="
        )
        both = log["rounds"].is_not_null() & log["continuation"].is_not_null()
        _refuse_game(source, log, ["rounds", "continuation"], both, message)


def _refuse_game(
    source: Source, log: pl.DataFrame, names: list[str], bad: pl.Series, message: str
) -> None:
    """Blame the first of `names` that is a column, or else the options."""
    if name := next((name for name in names if name in source), None):
        source.refuse(name, bad, message, log["row"])
    elif bad.any():
        raise InvalidInputError(message)


def _check_payoffs(source: Source, log: pl.DataFrame) -> None:
    given = [name for name in PAYOFFS if name in log and log[name].count()]
    if not given:
        return
    if absent := [name for name in PAYOFFS if name not in given]:
        ignore = " ".join(f"--column {name}=" for name in given if name in source)
        raise InvalidInputError(
            f"{source.table.source} has the payoff {', '.join(given)} but not "
            f"{', '.join(absent)}: add --payoffs {','.join(f'{name}=...' for name in absent)}"
            + (f", or pass {ignore} if that is not a payoff" if ignore else "")
        )
    any_given = log.select(pl.any_horizontal(pl.col(PAYOFFS).is_not_null())).to_series()
    for name in PAYOFFS:
        message = "blank beside other payoffs: give all of R, S, T and P, or none"
        source.refuse(name, any_given & log[name].is_null(), message, log["row"])
    _refuse_costs(source, log)


def _refuse_costs(source: Source, log: pl.DataFrame) -> None:
    like_costs = (log["R"] < log["P"]) & (log["T"] < log["S"])
    message = (
        "these payoffs look like costs, since R is below P and T is below S: "
        "larger must be better, so give costs as negative numbers"
    )
    _refuse_game(source, log, PAYOFFS, like_costs, message)
