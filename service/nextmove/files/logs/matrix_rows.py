"""What a row's game puts in the decisions table: R, S, T and P, or else its `matrix`."""

from typing import Any

import msgspec
import polars as pl

from nextmove.files.logs.actions import letters_of
from nextmove.files.logs.game import PAYOFFS
from nextmove.files.logs.source import Source
from nextmove.repeated.matrix.seat import Seat
from nextmove.repeated.requests import Payoffs

_ENDINGS = ["rounds", "continuation"]


def is_matrix(seat: Seat) -> bool:
    """Whether the seat's rows keep their game's labels, as opposed to C and D."""
    return not seat.rules.payoffs and seat.cooperation is None


def with_stated_rules(source: Source, log: pl.DataFrame, seats: list[Seat]) -> pl.DataFrame:
    """Fill in what each row's game says. The log's own last round or continuation comes first."""
    seated = log["seat"].is_not_null()
    for name in PAYOFFS:
        values = _of_each_row(log, [getattr(_payoffs(seat), name, None) for seat in seats])
        if name in source:
            message = f"{{value}} is not in this row's game: blank it, or pass --column {name}="
            differs = seated & log[name].is_not_null() & log[name].ne_missing(values)
            source.refuse(name, differs, message, log["row"])
        log = log.with_columns(pl.when(seated).then(values).otherwise(_own(log, name)).alias(name))
    endless = pl.all_horizontal(_own(log, name).is_null() for name in _ENDINGS)
    rules = {
        name: _of_each_row(log, [getattr(s.rules, name) for s in seats])
        for name in [*_ENDINGS, "noise"]
    }
    return log.with_columns(
        *(pl.when(endless).then(rules[n]).otherwise(_own(log, n)).alias(n) for n in _ENDINGS),
        noise=pl.coalesce(_own(log, "noise"), rules["noise"]),
        mode=pl.when(~seated).then(_own(log, "mode").cast(pl.String)),
    )


def with_matrices(source: Source, log: pl.DataFrame, seats: list[Seat]) -> pl.DataFrame:
    """Add `matrix`, once each match's game is complete."""
    keys = ["seat", *_ENDINGS]
    wanted = [index for index, seat in enumerate(seats) if is_matrix(seat)]
    distinct = log.select(keys).filter(pl.col("seat").is_in(wanted)).unique(maintain_order=True)
    texts = [_as_json(seats[index], *endings) for index, *endings in distinct.rows()]
    games = distinct.with_columns(matrix=pl.Series(texts, dtype=pl.Enum(sorted(set(texts)))))
    log = log.join(games, keys, "left", nulls_equal=True, maintain_order="left")
    _check_partners(source, log, {index: seats[index] for index in wanted})
    return log


def _check_partners(source: Source, log: pl.DataFrame, seats: dict[int, Seat]) -> None:
    if "partner_share" in source:
        in_network = log["matrix"].is_not_null() & log["partner_share"].is_not_null()
        message = "{value} is a share of neighbours, and this game is for two: give partner_move"
        source.refuse("partner_share", in_network, message, log["row"])
    for index, seat in seats.items():
        stray = (log["seat"] == index) & ~log["partner_move"].is_in(list(letters_of(seat)[1]))
        for name in (name for name in ("partner", "group") if name in source):
            message = (
                "with {value}, the partner's move is not of the other side: check role and game"
            )
            source.refuse(name, stray, message, log["row"])


def _as_json(seat: Seat, rounds: float | None, continuation: float | None) -> str:
    game = msgspec.structs.replace(
        seat.rules,
        rounds=int(rounds) if rounds else None,
        continuation=continuation,
        role=seat.rules.role or "row",
        matching=seat.rules.matching or "fixed",
    )
    return msgspec.json.encode(game).decode()


def _payoffs(seat: Seat) -> Payoffs | None:
    return seat.dilemma_payoffs if seat.cooperation else seat.rules.payoffs


def _of_each_row(log: pl.DataFrame, values: list[Any]) -> pl.Series:
    return pl.Series(values, dtype=pl.Float64).gather(log["seat"])


def _own(log: pl.DataFrame, name: str) -> pl.Expr:
    return pl.col(name) if name in log else pl.lit(None, pl.Float64)
