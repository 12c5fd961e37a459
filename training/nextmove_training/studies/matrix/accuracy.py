"""The shipped recipe, scored out of sample through its ONNX export and the served code."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from nextmove.evaluation.metrics import scores_of
from nextmove.evaluation.moves.matrix_baselines import TITLES, predict_baselines
from nextmove.evaluation.moves.matrix_replay import chosen_in_matrix, predict_matrix_decisions
from nextmove.evaluation.moves.matrix_scores import matrix_terms
from nextmove.evaluation.report.section import Cell, Section, Table
from nextmove.inference.runtime import Runtime
from nextmove.repeated.matrix.classifiers import MatrixClassifiers
from nextmove_training.datasets.matrix import STUDIES
from nextmove_training.fitting.bundling import assemble
from nextmove_training.fitting.progress import with_progress
from nextmove_training.matrix.shipped import MatrixCorpus
from nextmove_training.studies.contests import MEAN_SKILL

MODEL = "nextmove"
_SKILL = (
    "Log loss is lower for a better prediction. Skill is 1 minus a log loss divided by that of "
    "uniform guesses, so higher is better. Automated moves are not scored. The simple rules learn "
    "each person as they play, as the model does."
)

_corpus = cache(MatrixCorpus)


def by_session(folder: Path) -> Section:
    """Four folds of whole sessions."""
    scored = _out_of_sample(folder, [pl.col("fold") == fold for fold in range(4)])
    rows: list[list[Cell]] = [
        [name, _scores(study, MODEL)["calibration_error"]]
        for name, study in [("All", scored), *_studies(scored)]
    ]
    calibration = Table(
        caption="Calibration error", columns=["Study", MODEL], rows=rows, tolerance=0.01
    )
    return Section(
        title="Other repeated games: new people in a known study",
        text=f"Four folds of whole sessions, by their number modulo 4. {_SKILL}",
        tables=[_losses(scored, list(TITLES)), calibration],
    )


def by_study(folder: Path) -> Section:
    """Each study left out in turn."""
    scored = _out_of_sample(folder, [pl.col("study") == name for name in STUDIES])
    return Section(
        title="Other repeated games: a study that the model has never seen",
        text=f"Each study is left out of training in turn. {_SKILL}",
        tables=[_losses(scored, ["counts"])],
    )


def by_family(folder: Path) -> Section:
    """Each family of games left out in turn."""
    families = list(dict.fromkeys(study.family for study in STUDIES.values()))
    family = pl.col("study").replace_strict({name: study.family for name, study in STUDIES.items()})
    scored = _out_of_sample(folder, [family == each for each in families])
    return Section(
        title="Other repeated games: a kind of game that the model has never seen",
        text=f"All studies of one family are left out together: {'; '.join(families)}. Simulated "
        f"players of such games stay in training. {_SKILL}",
        tables=[_losses(scored, ["counts"])],
    )


def _out_of_sample(folder: Path, folds: list[pl.Expr]) -> pl.DataFrame:
    """The chosen moves, with each predictor's probabilities and the index of the `action`."""
    corpus, parts = _corpus(folder), []
    for held_out in with_progress(folds, "Matrix network, one fold at a time"):
        trained, test = corpus.train(held_out), corpus.decisions.filter(held_out)
        classifiers = MatrixClassifiers(assemble(matrix=trained), trained.entry, Runtime("cpu"))
        moves, probabilities, _ = predict_matrix_decisions(test, classifiers)
        columns = {MODEL: probabilities, **predict_baselines(test), "action": pl.Series(moves)}
        parts.append(test.with_columns(**columns).filter(chosen_in_matrix()))
    return pl.concat(parts)


def _studies(scored: pl.DataFrame) -> Iterable[tuple[str, pl.DataFrame]]:
    return ((name, scored.filter(study=name)) for name in STUDIES)


def _scores(rows: pl.DataFrame, predictor: str) -> dict[str, float]:
    return scores_of(matrix_terms(rows[predictor], rows["action"].to_numpy()))


def _losses(scored: pl.DataFrame, baselines: list[str]) -> Table:
    predictors = [MODEL, *baselines]
    losses = np.array(
        [
            [_scores(study, each)["log_loss"] for each in [*predictors, "uniform"]]
            for _, study in _studies(scored)
        ]
    )
    skill = (1 - losses[:, :-1] / losses[:, -1:]).mean(axis=0)
    rows: list[list[Cell]] = [
        [name, *row] for name, row in zip(STUDIES, losses[:, :-1].tolist(), strict=True)
    ]
    return Table(
        caption="Mean skill, and log loss in each study",
        columns=["Study", MODEL, *(TITLES[name] for name in baselines)],
        rows=[[MEAN_SKILL, *skill.tolist()], *rows],
        tolerance=0.015,
    )
