"""Any of the paper's five classifiers as the part of a bundle that serves one mode."""

import polars as pl

from nextmove.models.manifest import DataSource, RepeatedEntry
from nextmove.repeated.features import FEATURES
from nextmove_training.bundling import Trained, named_by_digest
from nextmove_training.logs.columns import chosen_by_player
from nextmove_training.metrics import fit_memory_one
from nextmove_training.paper.export import assigner_graph, moves_graph
from nextmove_training.paper.model import PaperModel, fit_paper_model
from nextmove_training.paper.observations import observations_of, sample_players
from nextmove_training.repeated.packaging import inputs_behind, ranges_of

_MOST_DECISIONS = 200_000


def train_paper_models(
    decisions: pl.DataFrame, classifier: str, mode: str, seed: int = 0
) -> Trained[RepeatedEntry]:
    decisions = sample_players(decisions, _MOST_DECISIONS, seed)
    return package(fit_paper_model(observations_of(decisions), classifier, seed), decisions, mode)


def package(model: PaperModel, decisions: pl.DataFrame, mode: str) -> Trained[RepeatedEntry]:
    """`decisions` is what `model` was fitted to."""
    files, contents = named_by_digest(
        {
            "assigner": (f"{mode}-assigner.onnx", assigner_graph(model)),
            "graph": (f"{mode}-moves.onnx", moves_graph(model)),
        }
    )
    count = decisions.select(chosen_by_player().sum()).item()
    entry = RepeatedEntry(
        files=files,
        features=list(FEATURES),
        training_data=[DataSource(name="A user's own log", licence="not stated", decisions=count)],
        classifier=model.classifier,
        clusters=model.clustering.entries(),
        inputs=inputs_behind(model.reads),
        ranges=ranges_of(decisions, {}),
        predicts_refusals=model.refuse is not None,
        memory_one=fit_memory_one(decisions),
    )
    return Trained(entry, contents)
