"""What each player saw: stated in their own row, or looked up in their partner's."""

import shlex

import numpy as np
import polars as pl

from nextmove.files.logs.columns import ORDER, PLAYER
from nextmove.files.logs.order import same_as_previous, sorting_order
from nextmove.files.logs.source import Source
from nextmove.files.tables.numbers import is_missing

_MOMENT = ["session", "match", "round"]
_UNSEEN = pl.col("partner_move").is_null() & pl.col("partner_share").is_null()


def with_partner_moves(source: Source, log: pl.DataFrame, *, real_groups: bool) -> pl.DataFrame:
    """Give `log` its `partner_move` and `partner_share`, both null where neither is known.

    Unless `real_groups`, a group of more than two may be a treatment or a game, and is refused.
    """
    shares = [pl.col(n).cast(float) for n in ["partner_share", "partner_move_share"] if n in log]
    log = log.with_columns(
        partner_move=_or_null(log, "partner_move", log["move"].dtype),
        partner_share=pl.coalesce(shares) if shares else pl.lit(None, pl.Float64),
    )
    if "partner_previous" in source:
        log = _from_next_round(log)
    if not log.select(_UNSEEN.any()).item():
        return log
    if "partner" in source:
        return _from_partner(source, log)
    stated = any(name in source for name in ["partner_move", "partner_share", "partner_previous"])
    if "group" in source and (real_groups or not stated):
        return _from_group(source, log, real_groups)
    return log


def partner_changes(source: Source, log: pl.DataFrame) -> pl.Series:
    """Whether a player faces other people than in their last row."""
    if "partner" in source:
        faced = _numbered(source, "partner", log)
    else:
        log = _with_groups(source, log)
        members = pl.Series(_group_totals(log, log["player"].to_physical().hash() // 2**24))
        faced = members.set(pl.Series(_group_totals(log) == 1), None)
    latest = pl.col("faced").forward_fill()
    changes = (latest != latest.shift()).fill_null(False).over(PLAYER)
    return log.with_columns(faced=faced).select(changes).to_series()


def _or_null(log: pl.DataFrame, name: str, dtype: pl.DataType) -> pl.Expr:
    return pl.col(name) if name in log else pl.lit(None, dtype)


def _filled(
    log: pl.DataFrame, move: pl.Expr | pl.Series, share: pl.Expr | None = None
) -> pl.DataFrame:
    return log.with_columns(
        partner_move=pl.when(_UNSEEN).then(move).otherwise("partner_move"),
        partner_share=pl.when(_UNSEEN).then(share).otherwise("partner_share"),
    )


def _shown(log: pl.DataFrame) -> pl.Series:
    """Each row's move as the others saw it."""
    return log["move_realized"].fill_null(log["move"]) if "move_realized" in log else log["move"]


def _from_next_round(log: pl.DataFrame) -> pl.DataFrame:
    follows = same_as_previous([*PLAYER, "match"]) & (pl.col("round").diff() == 1)
    share = _or_null(log, "partner_previous_share", pl.Float64())
    move, share = (pl.when(follows).then(c).shift(-1) for c in [pl.col("partner_previous"), share])
    return _filled(log, move, share)


def _from_partner(source: Source, log: pl.DataFrame) -> pl.DataFrame:
    column = source.distinct("partner")
    # A column of whole numbers with blanks is often saved as 7.0 for 7.
    exact, whole = column.texts, column.texts.str.strip_suffix(".0")
    ids = [texts.cast(log["player"].dtype, strict=False) for texts in (exact, whole)]
    partners = column.spread(ids[0].fill_null(ids[1])).gather(log["row"])
    own = log.select(*ORDER, partner=partners)
    theirs = own.select(*_MOMENT, partner="player", theirs="partner", shown=_shown(log), found=True)
    paired = own.join(theirs, on=[*_MOMENT, "partner"], how="left", maintain_order="left")
    named = column.spread(~is_missing(column.texts)).gather(log["row"])
    _check_pairs(source, paired, named & log.select(_UNSEEN).to_series(), log["row"])
    return _filled(log, paired["shown"])


def _check_pairs(source: Source, paired: pl.DataFrame, needed: pl.Series, rows: pl.Series) -> None:
    message = "{value} is the player themselves: give the partner's id"
    source.refuse("partner", needed & (paired["partner"] == paired["player"]), message, rows)
    message = (
        "{value} names someone else as their partner in this match and round: give both partners "
        "the same match and round numbers, or add a partner_move column"
    )
    source.refuse("partner", needed & (paired["theirs"] != paired["player"]), message, rows)
    lost = needed & paired["found"].is_null()
    if not paired["found"].any() and "partner_move" not in source:
        message = "no partner, such as {value}, has a row in the same match and round: "
        source.refuse("partner", lost, f"{message}add their rows, or a partner_move column", rows)
    if lost.any():
        source.note(
            "partner", f"in {lost.sum():,} rows the partner has no row: their move is missing"
        )


def _numbered(source: Source, name: str, log: pl.DataFrame) -> pl.Series:
    """A number for each of the column's names, null for a blank, in the order of `log`."""
    column = source.distinct(name)
    numbers = column.texts.set(is_missing(column.texts), None).rank("dense")
    return column.spread(numbers).gather(log["row"])


def _with_groups(source: Source, log: pl.DataFrame) -> pl.DataFrame:
    """`group` is a number for each group in each round. A blank is a group of one."""
    if "group" in log:
        return log
    names = _numbered(source, "group", log).fill_null(0)
    keys = log.select(*_MOMENT, group=names)
    order, groups = sorting_order(keys), np.empty(log.height, np.intp)
    starts = ~same_as_previous(keys.columns) | (pl.col("group") == 0)
    groups[order] = keys[order].select(starts.cum_sum()).to_series().to_numpy()
    return log.with_columns(group=groups)


def _group_totals(log: pl.DataFrame, values: pl.Series | None = None) -> np.ndarray:
    """For each row, the sum of `values` over its group, or else the group's size."""
    groups = log["group"].to_numpy()
    return np.bincount(groups, None if values is None else values.to_numpy())[groups]


def _from_group(source: Source, log: pl.DataFrame, real_groups: bool) -> pl.DataFrame:
    log, shown = _with_groups(source, log), _shown(log)
    chose = {move: shown.eq_missing(move).cast(pl.Int8) for move in "CD"}
    counts = {move: _group_totals(log, own) - own.to_numpy() for move, own in chose.items()}
    others = pl.DataFrame({"size": _group_totals(log) - 1, **counts})
    others = others.with_columns(move=_other_of_pair(log, shown, others["size"] == 1))
    alone = others["size"].max() == 0
    if not real_groups or alone:
        network = shlex.quote(f"group={source.columns['group']}")
        message = (
            "group {value} is not a pair in this round: name the column of the partner's moves "
            "with --column partner_move=NAME, or that of the pairs with --column group=NAME"
            + (f". If each group is a network, pass --column {network}" if not alone else "")
        )
        source.refuse("group", (others["size"] > 1) | alone, message, log["row"])
    return _from_counts(source, log, others)


def _other_of_pair(log: pl.DataFrame, shown: pl.Series, in_pair: pl.Series) -> pl.Series:
    rows = pl.int_range(log.height, eager=True)
    others = pl.Series(_group_totals(log, rows)).cast(pl.Int64) - rows
    return shown.gather(others.set(~in_pair, None))


def _from_counts(source: Source, log: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """`others` has the `size` of the rest of each row's group, their Cs and Ds, or their `move`."""
    in_pair, played = others["size"] == 1, others["C"] + others["D"]
    log = _filled(log, others["move"], pl.when(~in_pair & (played > 0)).then(others["C"] / played))
    if (alone := (others["size"] == 0).sum()) > 0:
        source.note("group", f"in {alone:,} rows the partner has no row: their move is missing")
    if (others["size"] > 1).any():
        if "in_matrix" in log:
            message = "group {value} is not a pair, and this game is for two"
            source.refuse("group", log["in_matrix"] & (others["size"] > 1), message, log["row"])
        source.note("group", "a group of more than two is read as a network of neighbours")
        if "neighbors" not in log:
            log = log.with_columns(neighbors=pl.when(others["size"] > 1).then(others["size"]))
    return log
