"""The shipped recipe, scored out of sample through its ONNX export and the served code."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import polars as pl

from nextmove.bundles.bundle import Bundle
from nextmove.bundles.manifest import DEFAULT_MODE
from nextmove.evaluation import metrics
from nextmove.evaluation.moves.baselines import fit_memory_one, predict_memory_one
from nextmove.evaluation.moves.replay import predict_decisions
from nextmove.evaluation.report.calibration import calibration_plot, scores_table
from nextmove.evaluation.report.section import Cell, Section, Table
from nextmove.files.logs.columns import ORDER, chosen_by_player, player_numbers
from nextmove.inference.runtime import Runtime
from nextmove.repeated.dilemma.model import DilemmaModel
from nextmove_training.datasets import repeated as studies
from nextmove_training.datasets import repeated_corpus
from nextmove_training.dilemma.adaptation import folds_of
from nextmove_training.dilemma.custom import adapt_bundle, bundle_from_scratch
from nextmove_training.dilemma.shipped import train_shipped
from nextmove_training.fitting.bundling import assemble
from nextmove_training.studies.experiment import Experiment
from nextmove_training.studies.repeated.patterns import patterns

SHIPPED, MEMORY_ONE = "nextmove", "Memory-one table"

_UNSEEN = {
    "DF": "Dal Bó and Fréchette: earlier matches known",
    "FR": "Fudenberg, Rand and Dreber: noise, earlier matches known",
    "DO": "Duffy and Ochs: single matches of up to 38 rounds",
    "Akata": "Akata et al.: one match against a language model",
}
_LOG_SIZES = (500, 2000, 8000)
_AUTHORS = {
    "Dewey 2": "Dewey et al.",
    "Akata": "Akata et al.",
    "FR": "Fudenberg, Rand and Dreber",
    "DF": "Dal Bó and Fréchette",
    "DO": "Duffy and Ochs",
    "AM": "Andreoni and Miller",
}
_LOG_AND_OTHER = (("Dewey 2", "DF"), ("Akata", "AM"), ("FR", "DO"))
_SMALL_LOG = 2000

_corpus = cache(repeated_corpus.load_corpus)


class Fold(NamedTuple):
    training: pl.DataFrame
    """Everything that the recipe may learn from."""
    baseline: pl.DataFrame
    """What the memory-one table is fitted to: the tested study's training rows, if it has any."""
    test: pl.DataFrame


def dbf2011_folds(folder: Path) -> Iterable[Fold]:
    """Six folds of whole sessions."""
    corpus = _corpus(folder)
    study = corpus.filter(study="DF")
    for fold in range(6):
        held_out = pl.col("session").is_in(sorted(set(study["session"]))[fold::6])
        yield Fold(corpus.filter(~held_out), study.filter(~held_out), study.filter(held_out))


def nv_games_folds(folder: Path) -> Iterable[Fold]:
    """Five folds of whole games."""
    corpus, study = _corpus(folder), studies.load_nv_games(folder)
    for fold in range(5):
        held_out = pl.col("session").cast(pl.Int64) % 5 == fold
        training = corpus.filter((pl.col("nv_game") % 5).ne_missing(fold))
        yield Fold(training, study.filter(~held_out), study.filter(held_out))


def dewey_folds(folder: Path) -> Iterable[Fold]:
    """One fold: the second experiment."""
    corpus, held_out = _corpus(folder), pl.col("study") == "Dewey 2"
    yield Fold(corpus.filter(~held_out), corpus.filter(study="Dewey 1"), corpus.filter(held_out))


def cross_validate(title: str, text: str, folds: Iterable[Fold]) -> Section:
    """The shipped recipe and the memory-one table, each fitted to and scored on every fold."""
    scored = pl.concat(map(_score_fold, folds)).filter(chosen_by_player()).sort(ORDER)
    cooperated, players = scored["move"] == "C", player_numbers(scored)
    predictions = {name: scored[name].to_numpy() for name in (SHIPPED, MEMORY_ONE)}
    table = scores_table(predictions, cooperated, players)
    plot = calibration_plot(predictions, cooperated)
    return Section(title=title, text=text, tables=[table], plots=[plot])


def _score_fold(fold: Fold) -> pl.DataFrame:
    table = fit_memory_one(fold.baseline)
    return fold.test.with_columns(
        _served(_bundle_from(fold.training), fold.test).alias(SHIPPED),
        pl.Series(MEMORY_ONE, predict_memory_one(table, fold.test)),
    )


def _bundle_from(training: pl.DataFrame) -> Bundle:
    return assemble(repeated={DEFAULT_MODE: train_shipped(training)})


def _served(bundle: Bundle, decisions: pl.DataFrame) -> pl.Series:
    return predict_decisions(decisions, DilemmaModel(bundle, Runtime("cpu")))["p_cooperate"]


def _log_loss(p: pl.Series, decisions: pl.DataFrame) -> float:
    scored = decisions.with_columns(p=p).filter(chosen_by_player())
    return metrics.log_loss(scored["p"], scored["move"] == "C")


def _dbf2011(folder: Path) -> Section:
    text = "Six folds of whole laboratory sessions. Players' earlier matches are known."
    return cross_validate("Next move: Dal Bó and Fréchette 2011", text, dbf2011_folds(folder))


def _nv_games(folder: Path) -> Section:
    text = "Five folds of whole games. The file has no ids, so each match stands alone."
    return cross_validate("Next move: Nay and Vorobeychik 2016", text, nv_games_folds(folder))


def _dewey(folder: Path) -> Section:
    text = "Networks. Trained without the second experiment and scored on it, C against the rest."
    return cross_validate("Next move: Dewey et al. 2024", text, dewey_folds(folder))


def _unseen_studies(folder: Path) -> Section:
    corpus = _corpus(folder)
    rows: list[list[Cell]] = []
    for study, description in _UNSEEN.items():
        others = corpus.filter(pl.col("study") != study)
        scored = _score_fold(Fold(others, others, corpus.filter(study=study)))
        ours, baseline = (_log_loss(scored[name], scored) for name in (SHIPPED, MEMORY_ONE))
        rows.append([description, ours, baseline, 1 - ours / baseline])
    return Section(
        title="Next move: studies that the model has never seen",
        text="Each study is left out of training, and out of the memory-one table, in turn.",
        tables=[
            Table(
                caption="Log loss",
                columns=["Study", SHIPPED, MEMORY_ONE, "Share saved"],
                rows=rows,
                tolerance=0.01,
            )
        ],
    )


def _adaptation(folder: Path) -> Section:
    corpus = _corpus(folder)
    base = _bundle_from(corpus.filter(~pl.col("study").str.starts_with("Dewey")))
    # Whole sessions in a seeded order: the first make the user's log, and the last the test.
    log = corpus.filter(study="Dewey 2")
    sizes = log.group_by("session").agg(size=chosen_by_player().sum()).sort("session")
    sizes = sizes.sample(fraction=1, shuffle=True, seed=0)
    log = log.join(
        sizes.select("session", before=pl.col("size").cum_sum() - pl.col("size")), "session"
    )
    test = log.filter(pl.col("before") >= max(_LOG_SIZES)).sort(ORDER)
    rows: list[list[Cell]] = []
    for size in _LOG_SIZES:
        own = log.filter(pl.col("before") < size).sort("before", *ORDER)
        own = own.filter(chosen_by_player().cum_sum() <= size).sort(ORDER)
        bundles = base, bundle_from_scratch(own, base).bundle, adapt_bundle(own, base).bundle
        kept = "base" if bundles[-1] == base else "fine-tuned"
        rows.append([size, *(_log_loss(_served(each, test), test) for each in bundles), kept])
    return Section(
        title="Next move: adapting to a user's log",
        text="The second experiment of Dewey et al. is the log. The base has seen no network game.",
        tables=[
            Table(
                caption=f"Log loss on the {test['session'].n_unique()} sessions that no log holds",
                columns=["Decisions in the log", "Base", "From scratch", "Adapted", "Kept"],
                rows=rows,
                decimals=4,
            )
        ],
    )


def _forgetting(folder: Path) -> Section:
    corpus = _corpus(folder)
    known = corpus.filter(~pl.col("study").is_in(["Dewey 1", *dict(_LOG_AND_OTHER)]))
    base, others = _bundle_from(known), known.partition_by("study", as_dict=True)
    before = {study: _log_loss(_served(base, rows), rows) for (study,), rows in others.items()}
    table: list[list[Cell]] = []
    for study, other in _LOG_AND_OTHER:
        log, test = _log_and_test(corpus.filter(study=study))
        tuned = adapt_bundle(log, base).bundle
        after = {name: _log_loss(_served(tuned, rows), rows) for (name,), rows in others.items()}
        own = [_log_loss(_served(each, test), test) for each in (base, tuned)]
        worst = max(after[name] / before[name] - 1 for name in before)
        table.append([_AUTHORS[study], *own, _AUTHORS[other], before[other], after[other], worst])
    columns = [
        *("The user's log", "Base on it", "Adapted on it"),
        *("Another study", "Base there", "Adapted there", "Largest rise in any study, as a share"),
    ]
    return Section(
        title="Next move: what adapting forgets",
        text=(
            f"The base is trained on {len(others)} studies, and has seen none of the three logs. "
            f"Each log has at most about {_SMALL_LOG:,} decisions, and is scored on other players."
        ),
        tables=[Table(caption="Log loss", columns=columns, rows=table, tolerance=0.015)],
    )


def _log_and_test(study: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Whole players from half of a study's sessions, and the other half."""
    in_log = folds_of(study, seed=0) % 2 == 0
    log = study.filter(in_log)
    return log.filter(player_numbers(log) % -(-len(log) // _SMALL_LOG) == 0), study.filter(~in_log)


EXPERIMENTS = [
    Experiment("repeated-dbf2011", repeated_corpus.FILES, _dbf2011),
    Experiment("repeated-nv-games", repeated_corpus.FILES, _nv_games),
    Experiment("repeated-dewey", repeated_corpus.FILES, _dewey),
    Experiment("repeated-unseen-studies", repeated_corpus.FILES, _unseen_studies),
    Experiment("repeated-user-log", repeated_corpus.FILES, _adaptation),
    Experiment("repeated-forgetting", repeated_corpus.FILES, _forgetting),
    Experiment("repeated-patterns", [], patterns),
]
