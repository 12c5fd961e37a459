"""The report on the five classifiers, pooled and for each cluster."""

import numpy as np

from nextmove.evaluation.report.section import Cell, Plot, Section, Series, Table
from nextmove_training.dilemma.cluster_names import name_clusters
from nextmove_training.fitting.clustering import Clustering
from nextmove_training.studies.paper.classifiers import CLASSIFIERS, SEARCH_ROWS, grid_search
from nextmove_training.studies.paper.cluster_choice import in_words
from nextmove_training.studies.paper.model import move_examples
from nextmove_training.studies.paper.observations import Observations
from nextmove_training.studies.paper.validation import (
    FOLDS,
    MEASURES,
    TRAINING_ROWS,
    Guesses,
    cross_validate,
    paper_measures,
)

WAYS = {
    "pooled": "Pooled",
    "whole_record": "Clustered on the whole record",
    "forward_only": "Clustered forward-only",
}
_TOLERANCE = 0.02  # a guess flips on the last digit of a fit, and that differs between machines


def classifier_section(
    title: str, played: Observations, clustering: Clustering, seed: int
) -> Section:
    guesses = cross_validate(played, list(CLASSIFIERS), seed)
    overall = _overall(guesses, played.cooperated)
    text = (
        f"{len(played):,} moves in {len(played.folds(FOLDS, seed))} folds of whole "
        f"{'sessions' if np.ptp(played.session) else 'players'}. Each classifier has the paper's "
        f"settings and learns from at most {TRAINING_ROWS:,} moves, balanced by SMOTE. A cluster "
        "that is too small, or of one class, uses the pooled classifier.\n\n"
        "A player's whole record contains the move being predicted, so clustering on it flatters "
        "the result. Forward-only clusters use earlier rounds alone, as a live service must."
    )
    return Section(
        title=title,
        findings=[_finding(overall)],
        text=text,
        tables=[overall, _by_cluster(guesses, played, clustering), _search(played, seed)],
        plots=[_bars(overall, measure) for measure in ("G-mean", "F1 of D")],
    )


def _finding(overall: Table) -> str:
    column = overall.columns.index("G-mean")
    pooled, clustered = (
        max(row[column] or 0 for row in overall.rows if row[0] == WAYS[way])
        for way in ("pooled", "forward_only")
    )
    return (
        f"The best of the paper's five classifiers catches about {pooled:.0%} of each kind of move "
        f"(its G-mean). With one for each cluster, chosen from earlier moves, that is "
        f"{clustered:.0%}."
    )


def _overall(guesses: dict[str, Guesses], cooperated: np.ndarray) -> Table:
    return Table(
        caption="All players",
        columns=["Models", "Classifier", *MEASURES],
        rows=[
            [label, name.upper(), *paper_measures(getattr(each, way), cooperated)]
            for way, label in WAYS.items()
            for name, each in guesses.items()
        ],
        tolerance=_TOLERANCE,
    )


def _by_cluster(guesses: dict[str, Guesses], played: Observations, clustering: Clustering) -> Table:
    clusters = clustering.assign(played.whole_record)
    names = in_words(name_clusters(clustering.centres))
    members = {name: clusters == index for index, name in enumerate(names)}
    return Table(
        caption="The players of each cluster, clustered on the whole record",
        columns=["Cluster", "Classifier", *MEASURES],
        rows=[
            [cluster, name.upper(), *paper_measures(each.whole_record[of], played.cooperated[of])]
            for cluster, of in members.items()
            if of.any()
            for name, each in guesses.items()
        ],
        tolerance=_TOLERANCE,
    )


def _search(played: Observations, seed: int) -> Table:
    moves = move_examples(played, played.usual_state)
    rows: list[list[Cell]] = []
    for name in CLASSIFIERS:
        if search := grid_search(name, moves, seed):
            areas = search.cv_results_["mean_test_score"].tolist()
            for index, settings in enumerate(search.cv_results_["params"]):
                stated = [f"{key.partition('__')[2]} = {value}" for key, value in settings.items()]
                rows.append([name.upper(), ", ".join(stated), areas[index]])
    return Table(
        caption=f"Grid search on at most {SEARCH_ROWS:,} moves; the paper's setting is first",
        columns=["Classifier", "Setting", "Held-out area under the ROC curve"],
        rows=rows,
        tolerance=_TOLERANCE,
    )


def _bars(overall: Table, measure: str) -> Plot:
    column = overall.columns.index(measure)
    series = [
        Series(
            label=label,
            x=[name.upper() for name in CLASSIFIERS],
            y=[row[column] for row in overall.rows if row[0] == label],  # type: ignore[misc]
        )
        for label in WAYS.values()
    ]
    return Plot(
        kind="bar",
        title=f"{measure} of each classifier",
        x_label="Classifier",
        y_label=measure,
        series=series,
    )
