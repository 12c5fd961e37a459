"""The report on the clusters in a log of dilemmas: who is in them, and how they play."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from nextmove.evaluation.moves.baselines import SITUATIONS
from nextmove.evaluation.report.section import Cell, Rate, Section, Table
from nextmove.repeated.dilemma.strategies import STRATEGIES
from nextmove.repeated.markov import long_run_cooperation
from nextmove_training.dilemma.cluster_names import name_clusters
from nextmove_training.fitting.clustering import Choice
from nextmove_training.studies.paper.cluster_choice import Grouping, grouping_section, in_words
from nextmove_training.studies.paper.observations import AFTER_A_GAP, Observations

_OUTCOMES = SITUATIONS[1:]
_COOPERATION = ["C first", *(f"C after {last}" for last in _OUTCOMES), "C after a gap"]
_TEXT = (
    "A player is described by how often they cooperate in the first round of a match, and how "
    "often they cooperate, or refuse to play, after each outcome. The tables give what each "
    "cluster's players really did, with the counts, and a blank where it never came up."
)
_GAP_TEXT = " A gap is an earlier round that left no outcome to follow."


def cluster_section(title: str, observations: Observations, choice: Choice, seed: int) -> Section:
    """`choice` was made on the `player_rates` of `observations`."""
    names = in_words(name_clusters(choice.clustering.centres))
    grouping = Grouping(observations.player_rates, choice, names)
    player = np.unique(observations.player, return_inverse=True)[1]
    groups = {name: observations[members[player]] for name, members in grouping.members.items()}
    has_gaps = (observations.played.situation == AFTER_A_GAP).any()
    tables = [
        _cooperation(groups, _COOPERATION if has_gaps else _COOPERATION[:AFTER_A_GAP]),
        *([_refusals(groups)] if observations.refused.any() else []),
        _long_run({name: groups[name] for name in grouping.names}),
    ]
    return grouping_section(title, grouping, _TEXT + _GAP_TEXT * bool(has_gaps), tables, seed)


def _cooperation(groups: Mapping[str, Observations], rates: Sequence[str]) -> Table:
    rows: list[list[Cell]] = []
    for name, group in groups.items():
        played = group.played
        sizes = [len(group.first_rows), len(played)]
        rows.append([name, *sizes, *_rates(played, played.cooperated)[: len(rates)]])
    return Table(
        caption="Each cluster's size, and how often its players cooperated",
        columns=["Cluster", "Players", "Decisions", *rates],
        rows=rows,
        decimals=2,
    )


def _refusals(groups: Mapping[str, Observations]) -> Table:
    return Table(
        caption="How often each cluster's players refused to play",
        columns=["Cluster", *(f"Refused after {last}" for last in _OUTCOMES)],
        rows=[[name, *_rates(each, each.refused)[1:AFTER_A_GAP]] for name, each in groups.items()],
        decimals=2,
    )


def _rates(group: Observations, happened: np.ndarray) -> list[Rate | None]:
    """In each of SITUATIONS, and after a gap."""
    counts = (np.bincount(group.situation, each, AFTER_A_GAP + 1) for each in (happened, None))
    return list(map(Rate.observed, *(each.tolist() for each in counts), strict=True))


def _long_run(groups: Mapping[str, Observations]) -> Table:
    rows: list[list[Cell]] = []
    for name, group in groups.items():
        rates = _rates(group.played, group.played.cooperated)[:AFTER_A_GAP]
        rows.append([name, *(_in_the_long_run(rates, other) for other in (*STRATEGIES, None))])
    return Table(
        caption="Long-run cooperation of a player with these rates, in an endless match against "
        "each partner. It is blank where it turns on a rate that was never observed",
        columns=["Cluster", *STRATEGIES, "Its own kind"],
        rows=rows,
        decimals=2,
    )


def _in_the_long_run(rates: Sequence[Rate | None], partner: str | None) -> float | None:
    """Against `partner`, or else its own kind, if the missing rates make no difference."""
    guesses = product(*([0.0, 1.0] if rate is None else [rate.value] for rate in rates))
    shares = [long_run_cooperation(guess, partner or guess) for guess in guesses]
    return shares[0] if np.ptp(shares) < 1e-6 else None
