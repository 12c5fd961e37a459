"""The paper's method scored by log loss on held-out sessions, beside the memory-one table."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from nextmove.bundles.manifest import DEFAULT_MODE
from nextmove.evaluation.moves.baselines import fit_memory_one, predict_memory_one
from nextmove.evaluation.moves.replay import predict_decisions
from nextmove.evaluation.report.calibration import calibration_plot, scores_table
from nextmove.evaluation.report.section import Section
from nextmove.files.logs.columns import ORDER, player_numbers
from nextmove.inference.runtime import Runtime
from nextmove.repeated.dilemma.model import DilemmaModel
from nextmove_training.fitting.bundling import assemble
from nextmove_training.studies.paper.bundle import package
from nextmove_training.studies.paper.classifiers import Calibrated
from nextmove_training.studies.paper.model import fit_classifiers, fit_paper_model, move_examples
from nextmove_training.studies.paper.observations import observations_of
from nextmove_training.studies.repeated.experiments import MEMORY_ONE, Fold

_CLASSIFIER = "gbdt"  # the paper's best when pooled
_BLENDED = "Blended forward-only, calibrated"
_PLOTTED = ("Pooled", "Clustered forward-only", _BLENDED)
_TEXT = (
    "The paper's best classifier, GBDT with SMOTE, trained on this study's training folds alone. "
    "It sees the last outcome and, where a study has them, earnings, neighbours and time. "
    "Clustering on the whole record lets the move being predicted choose its own classifier, "
    "which no live service can do. Forward-only, each decision, in training too, goes to the "
    "cluster nearest to the player's rates before it. The blend, which nextmove can export "
    "and serve, weights each cluster's classifier by the chance that the player belongs there."
)


def compare(title: str, folds: Iterable[Fold], seed: int = 0) -> Section:
    """Each way of using the clusters, scored on `folds`."""
    scored = pl.concat(_score_fold(fold.baseline, fold.test, seed) for fold in folds).sort(ORDER)
    cooperated, players = scored["move"] == "C", player_numbers(scored)
    predictions = scored.drop(*ORDER, "move").to_dict()
    table = scores_table(predictions, cooperated, players)
    plot = calibration_plot({name: predictions[name] for name in _PLOTTED}, cooperated)
    return Section(title=title, text=_TEXT, tables=[table], plots=[plot])


def _score_fold(training: pl.DataFrame, test: pl.DataFrame, seed: int) -> pl.DataFrame:
    seen, unseen = observations_of(training).played, observations_of(test).played
    model = fit_paper_model(seen, _CLASSIFIER, seed)
    assign, state = model.clustering.assign, unseen.filled_state(model.usual_state)
    moves, k = move_examples(seen, model.usual_state), len(model.clustering.centres)
    forward = fit_classifiers(_CLASSIFIER, moves, assign(seen.rates_so_far), k, seed)
    predictions = {MEMORY_ONE: predict_memory_one(fit_memory_one(training), test)[unseen.row]}
    for suffix, answer in {"": _uncalibrated, ", calibrated": Calibrated.probability}.items():
        predictions |= {
            f"Pooled{suffix}": answer(model.cooperate.pooled, state),
            f"Clustered on the whole record{suffix}": model.cooperate.apply(
                answer, state, assign(unseen.whole_record)
            ),
            f"Clustered forward-only{suffix}": forward.apply(
                answer, state, assign(unseen.rates_so_far)
            ),
        }
    bundle = assemble(repeated={DEFAULT_MODE: package(model, training, DEFAULT_MODE)})
    served = predict_decisions(test, DilemmaModel(bundle, Runtime("cpu")))
    predictions[_BLENDED] = served["p_cooperate"].to_numpy()[unseen.row]
    return test.select(*ORDER, "move")[unseen.row].hstack(pl.DataFrame(predictions))


def _uncalibrated(model: Calibrated, state: np.ndarray) -> np.ndarray:
    """As the paper leaves it, skewed by SMOTE."""
    if model.pipeline is None:
        return model.probability(state)
    return model.pipeline.predict_proba(state)[:, 1]
