"""Any of the paper's five classifiers as the part of a bundle that serves one mode."""

import polars as pl

from nextmove.bundles.manifest import DataSource, RepeatedEntry
from nextmove.evaluation.moves.baselines import fit_memory_one
from nextmove.files.logs.columns import chosen_by_player
from nextmove.repeated.dilemma.features import FEATURES
from nextmove_training.dilemma.cluster_names import name_clusters
from nextmove_training.dilemma.packaging import inputs_behind, ranges_of
from nextmove_training.fitting.bundling import Trained, named_by_digest
from nextmove_training.studies.paper.export import assigner_graph, moves_graph
from nextmove_training.studies.paper.model import PaperModel, fit_paper_model
from nextmove_training.studies.paper.observations import observations_of, sample_players

_MOST_DECISIONS = 200_000


def train_paper_models(
    classifier: str, decisions: pl.DataFrame, mode: str, seed: int = 0
) -> Trained[RepeatedEntry]:
    """Clusters, and a `classifier` for each, from at most 200,000 of the decisions."""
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
        clusters=model.clustering.entries(name_clusters(model.clustering.centres)),
        inputs=inputs_behind(model.reads),
        ranges=ranges_of(decisions, {}),
        predicts_refusals=model.refuse is not None,
        memory_one=fit_memory_one(decisions),
    )
    return Trained(entry, contents)
