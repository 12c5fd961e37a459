"""The paper's method on games that are no dilemma: a profile, clusters, and scores in each."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from nextmove.evaluation.contenders import Contenders
from nextmove.evaluation.moves.matrix_replay import excess_rates, profile_tallies
from nextmove.evaluation.moves.sections import predictor_titles
from nextmove.evaluation.moves.trial import PLAYER_NUMBER, Trial
from nextmove.evaluation.report.section import Cell, Plot, Rate, Section, Series, Table
from nextmove.repeated.matrix.career import RATES
from nextmove_training.fitting.clustering import choose_clusters
from nextmove_training.matrix.cluster_names import name_clusters
from nextmove_training.studies.paper.analysis import if_possible
from nextmove_training.studies.paper.cluster_choice import Grouping, grouping_section, in_words
from nextmove_training.studies.paper.matrix_classifiers import matrix_classifier_section

type _Groups = Mapping[str, np.ndarray]

_RATE_NAMES = [name.replace("_", " ").capitalize() for name in RATES]
_PROFILE_TEXT = (
    "A player is described by six rates that mean the same in any game. Three say how often they "
    "repeat a move after a win (it was the best reply to their partner's), a loss (it was the "
    "worst) or a tie. “Best reply” is playing the best reply to the partner's last move. “Switch "
    "back” is returning to a move just left, and “Favourite” is playing the move that they had "
    "played most.\n\nThe tables give what each cluster's players really did, with the counts, and "
    "a blank where it never came up. Where several moves fit a rule, each counts in part."
)
_SCORES_TEXT = (
    "Each move is predicted from earlier rounds alone, and then counted under its player's "
    "cluster. The clusters, which come from whole records, play no part in the predictions."
)


def matrix_sections(
    decisions: pl.DataFrame, trial: Trial, contenders: Contenders, seed: int
) -> list[Section]:
    """On the players whom `trial` scored in `decisions`."""
    numbers, player = np.unique(trial.players, return_inverse=True)
    decisions = decisions.filter(pl.col(PLAYER_NUMBER).is_in(numbers.tolist()))
    tallies = profile_tallies(decisions)
    choice = choose_clusters(rates := excess_rates(tallies), seed)
    grouping = Grouping(rates, choice, in_words(name_clusters(choice.clustering.centres)))
    rows = {name: members[player] for name, members in grouping.members.items()}
    tables = [_observed(tallies, grouping.members, rows), _above_chance(tallies, grouping.members)]
    return [
        grouping_section("Clusters", grouping, _PROFILE_TEXT, tables, seed),
        _scores_section(trial, rows, contenders, list(grouping.names)),
        if_possible(
            "Classifiers", lambda title: matrix_classifier_section(title, decisions, grouping, seed)
        ),
    ]


def _observed(tallies: np.ndarray, members: _Groups, rows: _Groups) -> Table:
    cells: list[list[Cell]] = []
    for name, mask in members.items():
        rates = [Rate.observed(fit, moves) for moves, fit, _ in _totals(tallies, mask)]
        cells.append([name, int(mask.sum()), int(rows[name].sum()), *rates])
    return Table(
        caption="Each cluster's size, and how often its players did each thing",
        columns=["Cluster", "Players", "Decisions", *_RATE_NAMES],
        rows=cells,
        decimals=2,
    )


def _above_chance(tallies: np.ndarray, members: _Groups) -> Table:
    cells: list[list[Cell]] = []
    for name, mask in members.items():
        totals = _totals(tallies, mask)
        cells.append(
            [name, *((fit - luck) / moves if moves else None for moves, fit, luck in totals)]
        )
    return Table(
        caption="The same rates, less those of a player who chooses at random in the same games",
        columns=["Cluster", *_RATE_NAMES],
        rows=cells,
        decimals=2,
    )


def _totals(tallies: np.ndarray, mask: np.ndarray) -> list[list[float]]:
    return tallies[mask].sum(axis=0, dtype=np.float64).tolist()


def _scores_section(
    trial: Trial, rows: _Groups, contenders: Contenders, clusters: list[str]
) -> Section:
    titles = predictor_titles(contenders)
    terms = {titles[name]: each for name, each in trial.terms.items()}
    losses = _means("Log loss", {name: each.losses for name, each in terms.items()}, rows)
    accuracy = _means("Accuracy", {name: each.hits for name, each in terms.items()}, rows)
    bars = [Series(label=n, x=list(rows), y=list(losses.figures(n).values())) for n in terms]
    return Section(
        title="Predictions in each cluster",
        findings=[
            _finding(accuracy, titles[name], clusters) for name in contenders if clusters[1:]
        ],
        text=_SCORES_TEXT,
        tables=[losses, accuracy],
        plots=[
            Plot(
                kind="bar", title=losses.caption, x_label="Cluster", y_label="Log loss", series=bars
            )
        ],
    )


def _means(measure: str, values: Mapping[str, np.ndarray], rows: _Groups) -> Table:
    return Table(
        caption=f"{measure} in each cluster",
        columns=["Cluster", "Decisions", *values],
        rows=[
            [name, int(mask.sum()), *(float(each[mask].mean()) for each in values.values())]
            for name, mask in rows.items()
        ],
    )


def _finding(accuracy: Table, predictor: str, clusters: list[str]) -> str:
    shares = accuracy.figures(predictor)
    hardest, *_, easiest = sorted(clusters, key=shares.__getitem__)
    return (
        f"The cluster whose moves {predictor} names most often is {easiest} "
        f"({shares[easiest]:.1%}), and least often {hardest} ({shares[hardest]:.1%})."
    )
