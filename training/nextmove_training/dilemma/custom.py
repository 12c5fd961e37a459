"""A whole bundle fitted to a user's move log, with models for each mode that the log has."""

from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from nextmove.bundles.bundle import Bundle, seal
from nextmove.bundles.manifest import DEFAULT_MODE, RepeatedEntry
from nextmove.errors import InvalidInputError
from nextmove_training.dilemma.adaptation import (
    MOST_FORGOTTEN,
    Outcome,
    fine_tune,
    train_from_scratch,
)
from nextmove_training.fitting.bundling import Trained, assemble

Trainer = Callable[[pl.DataFrame, str, int], Trained[RepeatedEntry]]
"""Makes the models of one mode from its decisions, its name and a seed."""


class Result(NamedTuple):
    bundle: Bundle
    verdicts: list[str]
    """For each mode, which model was kept and why."""


def adapt_bundle(decisions: pl.DataFrame, base: Bundle, seed: int = 0) -> Result:
    """`base`, with each mode's model fine-tuned where held-out players show that it is better."""
    entries = base.manifest.repeated
    outcomes = {
        mode: fine_tune(rows, base, entries.get(mode) or entries[DEFAULT_MODE], mode, seed)
        for mode, rows in _by_mode(decisions).items()
    }
    kept = {mode: outcome.trained for mode, outcome in outcomes.items() if outcome.trained}
    verdicts = [_verdict(mode, outcome) for mode, outcome in outcomes.items()]
    return Result(assemble(base, repeated=kept), verdicts)


def bundle_from_scratch(
    decisions: pl.DataFrame, base: Bundle, train: Trainer = train_from_scratch, seed: int = 0
) -> Result:
    """Repeated-game models from `decisions` alone, beside the one-shot model of `base`."""
    tables = _by_mode(decisions)
    if len(tables) > 1:
        tables[DEFAULT_MODE] = decisions
    models = {mode: train(rows, mode, seed) for mode, rows in tables.items()}
    verdicts = [_describe(mode, trained) for mode, trained in models.items()]
    models.setdefault(DEFAULT_MODE, next(iter(models.values())))
    only_oneshot = seal(base.manifest.model_copy(update={"repeated": {}}), base.contents)
    return Result(assemble(only_oneshot, repeated=models), verdicts)


def _by_mode(decisions: pl.DataFrame) -> dict[str, pl.DataFrame]:
    if decisions.is_empty():
        raise InvalidInputError("the log has no decisions")
    modes = decisions["mode"].fill_null(DEFAULT_MODE)
    return {mode: decisions.filter(modes == mode) for mode in sorted(modes.unique())}


def _verdict(mode: str, outcome: Outcome) -> str:
    losses = (
        f"held-out log loss {outcome.loss:.3f} against the base model's {outcome.base_loss:.3f}"
    )
    if outcome.trained:
        return f"{mode}: kept the fine-tuned model ({losses}). {_elsewhere(outcome.forgotten)}"
    return f"{mode}: kept the base model, since fine-tuning was not clearly better ({losses})"


def _elsewhere(forgotten: float | None) -> str:
    if forgotten is None:
        return "Requests without this mode are answered as before."
    change = f"On simulated players in other games, its log loss changes by {forgotten:+.1%}"
    return f"{change}; {MOST_FORGOTTEN:+.0%} is the most allowed."


def _describe(mode: str, trained: Trained[RepeatedEntry]) -> str:
    entry = trained.entry
    facts = [
        f"clusters: {', '.join(cluster.name for cluster in entry.clusters)}",
        *(f"{name.replace('_', ' ')} {score:.3f}" for name, score in entry.scores.items()),
    ]
    return f"{mode}: trained a new {entry.classifier} model ({'; '.join(facts)})"
