"""A whole bundle whose one-shot model is fitted to a user's games."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nextmove.bundles.bundle import Bundle
from nextmove.bundles.manifest import DataSource, OneShotEntry, SizeClass
from nextmove.errors import InvalidInputError
from nextmove.files.games.observations import Observation, distinct_games
from nextmove.games.matrix_game import size_of
from nextmove.oneshot.blend import class_of, class_of_size
from nextmove.oneshot.model import is_familiar, oneshot_entry
from nextmove_training.fitting.bundling import Trained, assemble
from nextmove_training.oneshot.baseline_fitting import BaselineFitter, Textbook
from nextmove_training.oneshot.fine_tuning import FOLDS, FineTuner
from nextmove_training.oneshot.from_scratch import train_from_scratch
from nextmove_training.oneshot.network import PayoffNet, load_network
from nextmove_training.oneshot.packaging import package, source_of

_ENOUGH_FOR_BASELINES = 5000


class _Outcome(NamedTuple):
    """Of fine-tuning one of the base's nets."""

    network: PayoffNet | None
    sizes: list[SizeClass]
    """Each number of cells that the `network` should take over, as a class of its own."""
    totals: np.ndarray
    """The held-out loss, the base model's loss, and the decisions that they are summed over."""


def bundle_from_scratch(
    observations: Sequence[Observation], base: Bundle, seed: int = 0
) -> tuple[Bundle, str]:
    """A one-shot model from `observations` alone beside the rest of `base`, and a summary."""
    games = _enough_games(observations)
    drawn = np.random.default_rng(seed).permutation(len(observations))[:_ENOUGH_FOR_BASELINES]
    sample = [observations[position] for position in drawn]
    textbook = Textbook.fitted(BaselineFitter(sample), sample)
    new = train_from_scratch(observations, textbook, [_source(observations)], seed, "Payoff net")
    trained = Trained(_acquainted(new.entry, observations), new.contents)
    return assemble(
        base, oneshot=trained
    ), f"Trained a new one-shot model on {games:,} distinct games"


def adapt_bundle(
    observations: Sequence[Observation], base: Bundle, seed: int = 0
) -> tuple[Bundle, str]:
    """Fine-tune for the sizes of game where that clearly helps. The others answer as they did."""
    _enough_games(observations)
    entry = oneshot_entry(base)
    networks = {size.net: load_network(base, entry, size) for size in entry.sizes}
    sizes, totals = entry.sizes, np.zeros(3)
    for net, roles in _by_net(entry, observations).items():
        outcome = _fine_tune(FineTuner(networks[net], entry, roles, seed), entry, roles)
        totals += outcome.totals
        if outcome.network:
            networks[new := max(networks) + 1] = outcome.network
            for each in outcome.sizes:
                sizes = _with_one_size(sizes, each.model_copy(update={"net": new}))
    loss, base_loss = (totals[:2] / totals[2]).tolist()
    losses = f"held-out log loss {loss:.3f} against the base model's {base_loss:.3f}"
    if sizes == entry.sizes:
        kept = _acquainted(entry, observations)
        bundle = base if kept == entry else assemble(base, oneshot=Trained(kept, base.contents))
        return bundle, f"Kept the base model, since fine-tuning was not clearly better ({losses})"
    sources = [*entry.training_data, _source(observations)]
    entry = entry.model_copy(update={"sizes": sizes, "training_data": sources})
    trained = package(_acquainted(entry, observations), networks)
    bundle = assemble(base, oneshot=trained.with_scores({"held_out_log_loss": loss}))
    return bundle, f"Kept the fine-tuned model ({losses})"


def _by_net(entry: OneShotEntry, roles: Sequence[Observation]) -> dict[int, list[Observation]]:
    """The roles that each net answers, where there are enough to try fine-tuning on."""
    groups: dict[int, list[Observation]] = {}
    for each in roles:
        groups.setdefault(class_of(entry.sizes, each.game.shape).net, []).append(each)
    enough = {net: group for net, group in groups.items() if _count_games(group) >= FOLDS}
    if not enough:
        raise InvalidInputError(
            "this bundle was fine-tuned for some sizes of game apart from the others, so training "
            f"it needs {FOLDS} or more distinct games of about one size"
        )
    return enough


def _fine_tune(tuner: FineTuner, entry: OneShotEntry, roles: list[Observation]) -> _Outcome:
    """It must gain more than its standard error, and then serves each size that gains at all."""
    decisions = np.array([each.sample_size for each in roles])
    before, best = tuner.base_losses(), min(tuner.trials(), key=lambda t: t.losses @ decisions)
    totals = np.array([best.losses @ decisions, before @ decisions, decisions.sum()])
    gains = (before - best.losses) * decisions
    by_game = np.bincount(distinct_games(roles), gains)
    if by_game.mean() <= by_game.std(ddof=1) / len(by_game) ** 0.5:
        return _Outcome(None, [], totals)
    classes = np.array([class_of(entry.sizes, each.game.shape).smallest for each in roles])
    cells = np.array([size_of(each.game.shape) for each in roles])
    sizes = [
        size.model_copy(update={"smallest": int(exact), "observed": size.observed + count})
        for size in best.sizes
        if gains[members := classes == size.smallest].sum() > 0
        for exact, count in Counter(cells[members]).items()
    ]
    return _Outcome(tuner.tuned(best.strength), sizes, totals)


def _with_one_size(sizes: list[SizeClass], new: SizeClass) -> list[SizeClass]:
    """`new` answers for games of exactly its `smallest` cells, and `sizes` for all the rest."""
    above = class_of_size(sizes, new.smallest + 1)
    parts = [*sizes, above.model_copy(update={"smallest": new.smallest + 1}), new]
    return [size for _, size in sorted({each.smallest: each for each in parts}.items())]


def _acquainted(entry: OneShotEntry, observations: Sequence[Observation]) -> OneShotEntry:
    """`entry` with no note for the shapes that it has now been trained or tested on."""
    shapes = {(min(each.game.shape), max(each.game.shape)) for each in observations}
    new = [shape for shape in shapes if not is_familiar(shape, class_of(entry.sizes, shape), entry)]
    return entry.model_copy(update={"users_shapes": sorted([*entry.users_shapes, *new])})


def _enough_games(observations: Sequence[Observation]) -> int:
    if (count := _count_games(observations)) < FOLDS:
        raise InvalidInputError(f"training needs {FOLDS} or more distinct games, not {count}")
    return count


def _count_games(observations: Sequence[Observation]) -> int:
    return len(set(distinct_games(observations)))


def _source(observations: Sequence[Observation]) -> DataSource:
    return source_of("A user's own games", "not stated", observations)
