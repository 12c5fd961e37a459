"""A decisions table through the served code: every row's features, from the rows before it."""

from collections.abc import Iterator
from math import nan

import numpy as np
import polars as pl

from nextmove import limits
from nextmove.compiling import compiled
from nextmove.errors import TooLargeError
from nextmove.files.logs.columns import PLAYER
from nextmove.repeated.dilemma.features import (
    WIDTH,
    blank_features,
    profile_features,
    write_features,
)
from nextmove.repeated.dilemma.model import DilemmaModel
from nextmove.repeated.dilemma.profile import RATES
from nextmove.repeated.dilemma.rules import CONDITIONS, MODES, DilemmaRules
from nextmove.repeated.dilemma.state import (
    BLANK_MATCH,
    BLANK_RECORD,
    MOVE_OF_LETTER,
    UNKNOWN,
    finish_match,
    memory_one_situations,
    observe,
)

_CHUNK_ROWS = 2048  # features that stay in the processor's cache until the model has read them
_BLOCK_ROWS = 64 * _CHUNK_ROWS

_STEP_FIELDS = (
    *("new_player", "new_match", "round", "matches_before"),
    *("move", "partner", "realized", "automated"),
)
_STEP = np.dtype([(name, "f8") for name in _STEP_FIELDS])


def features_of(decisions: pl.DataFrame) -> np.ndarray:
    """[n, WIDTH]: what the models see of each row."""
    features = np.empty((len(decisions), WIDTH), np.float32)
    for start, chunk, *_ in _replay(decisions):
        features[start : start + len(chunk)] = chunk
    return features


def situations(decisions: pl.DataFrame) -> np.ndarray:
    """Each row's place in the memory-one table: a first round, or the outcome that it follows."""
    chunks = [met for _, _, _, met in _replay(decisions, with_features=False)]
    return memory_one_situations(np.concatenate(chunks))


def profiles_of(decisions: pl.DataFrame) -> pl.DataFrame:
    """Each player's nine rates over their whole record, shrunk as the features are.

    Players are in the table's order; `decisions` counts the moves behind their rates.
    """
    ends = decisions.select(_changes(PLAYER).shift(-1, fill_value=True)).to_series().to_numpy()
    tallies = np.concatenate(
        [
            after[ends[start : start + len(after)]]
            for start, _, after, _ in _replay(decisions, with_features=False)
        ]
    )
    rates = profile_features(tallies)[:, : len(RATES)].astype(np.float64)
    return (
        decisions.select(PLAYER)
        .filter(ends)
        .hstack(pl.DataFrame(rates, schema=list(RATES), orient="row"))
        .with_columns(decisions=tallies[:, :5].sum(axis=(1, 2)).astype(np.int64))
    )


def predict_decisions(decisions: pl.DataFrame, model: DilemmaModel) -> pl.DataFrame:
    """`p_cooperate`, `p_refuse` (null where the model has none) and `cluster` for each row."""
    p_cooperate, p_refuse = np.empty(len(decisions)), np.full(len(decisions), nan)
    clusters = np.empty(len(decisions), np.uint32)
    served_by = {mode: model.classifiers_for(mode) for mode in decisions["mode"].unique()}
    distinct = list(dict.fromkeys(served_by.values()))
    place = {mode: distinct.index(classifiers) for mode, classifiers in served_by.items()}
    which = decisions["mode"].replace_strict(place, return_dtype=pl.Int64).to_numpy()
    names = [name for classifiers in distinct for name in classifiers.names]
    for start, features, *_ in _replay(decisions):
        chunk, first_name = slice(start, start + len(features)), 0
        for index, classifiers in enumerate(distinct):
            rows = which[chunk] == index if len(distinct) > 1 else slice(None)
            if len(chosen := features[rows]):
                forecast = classifiers.forecast(chosen)
                p_cooperate[chunk][rows] = forecast.p_cooperate
                p_refuse[chunk][rows] = nan if forecast.p_refuse is None else forecast.p_refuse
                clusters[chunk][rows] = first_name + forecast.membership.argmax(axis=1)
            first_name += len(classifiers.names)
    return pl.DataFrame(
        {
            "p_cooperate": p_cooperate,
            "p_refuse": pl.Series(p_refuse, nan_to_null=True),
            "cluster": pl.Series(names, dtype=pl.String).gather(clusters),
        }
    )


def with_rules(decisions: pl.DataFrame) -> pl.DataFrame:
    """`decisions` with a column for each field of DilemmaRules, filled in from each row's mode."""

    def from_mode(name: str) -> pl.Expr:
        values = {mode: getattr(rules, name) for mode, rules in MODES.items()}
        unstated = getattr(DilemmaRules(), name)
        return pl.col("mode").replace_strict(values, default=unstated, return_dtype=pl.Float64)

    has_modes = decisions["mode"].null_count() < len(decisions)
    defaults = {
        name: from_mode(name) if has_modes else pl.lit(value)
        for name, value in DilemmaRules()._asdict().items()
    }
    return decisions.with_columns(
        (pl.coalesce(name, default) if name in decisions else default).alias(name)
        for name, default in defaults.items()
    )


def _replay(
    decisions: pl.DataFrame, *, with_features: bool = True
) -> Iterator[tuple[int, np.ndarray, np.ndarray, np.ndarray]]:
    """Chunks of rows: each one's start, features, tallies after each row, and situations."""
    if (decisions["round"] > limits.REQUEST_ROUNDS).any():
        raise TooLargeError(f"a match may have {limits.REQUEST_ROUNDS:,} rounds", "round")
    table = with_rules(decisions).with_columns(
        new_player=_changes(PLAYER),
        new_match=_changes(["match"]),
        move=_moves("move"),
        partner=pl.coalesce("partner_share", _moves("partner_move")),
        realized=_moves("move_realized"),
    )
    records, matches, rules = BLANK_RECORD.copy(), BLANK_MATCH.copy(), np.zeros(1, CONDITIONS)
    for block_start in range(0, len(table), _BLOCK_ROWS):
        block = table.slice(block_start, _BLOCK_ROWS)
        steps, conditions = _as_records(block, _STEP), _as_records(block, CONDITIONS)
        for start in range(0, len(block), _CHUNK_ROWS):
            chunk = slice(start, start + _CHUNK_ROWS)
            played = _play(steps[chunk], conditions[chunk], with_features, records, matches, rules)
            yield block_start + start, *played


def _changes(columns: list[str]) -> pl.Expr:
    return pl.any_horizontal(pl.col(name).ne_missing(pl.col(name).shift()) for name in columns)


def _moves(column: str) -> pl.Expr:
    return pl.col(column).replace_strict(MOVE_OF_LETTER, default=UNKNOWN, return_dtype=pl.Float64)


def _as_records(table: pl.DataFrame, dtype: np.dtype) -> np.ndarray:
    columns = table.select(dtype.names).cast(pl.Float64).fill_null(nan)
    return columns.to_numpy(order="c", writable=True).view(dtype)[:, 0]


@compiled
def _play(
    steps: np.ndarray,
    conditions: np.ndarray,
    with_features: bool,
    records: np.ndarray,
    matches: np.ndarray,
    rules: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The last three arguments hold one item each, and carry the state from chunk to chunk."""
    features, rows = blank_features(len(steps) if with_features else 0)
    met = np.empty(len(steps), np.int64)
    tallies = np.empty((len(steps), len(RATES), 2), np.float32)
    record, match = records[0], matches[0]
    for index, step in enumerate(steps):
        if step.new_player:
            records[0], matches[0] = BLANK_RECORD[0], BLANK_MATCH[0]
            if not np.isnan(step.matches_before):
                record.past_known, record.experience = 1, step.matches_before
        elif step.new_match:
            finish_match(record, match, rules[0])
            matches[0] = BLANK_MATCH[0]
        while match.played < step.round - 1:
            observe(record, match, UNKNOWN, UNKNOWN, UNKNOWN, False)
        met[index] = match.situation
        if with_features:
            write_features(rows[index], record, match, conditions[index])
        observe(record, match, step.move, step.partner, step.realized, step.automated > 0)
        rules[0] = conditions[index]
        for rate in range(len(RATES)):
            for answer in range(2):
                tallies[index, rate, answer] = record.profile[rate, answer]
    return features, tallies, met
