"""Which of two predictors is better on the same decisions, and how sure that is."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from nextmove.evaluation.metrics import Estimate
from nextmove.evaluation.report.section import Table

FEWEST_UNITS = 6
"""With fewer, all of them would favour one predictor by luck more than one time in twenty."""

_DRAWS = 2000
_BLOCK = 2048
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Losses:
    """Several predictors' log losses on the same rows."""

    by_predictor: Mapping[str, np.ndarray]
    units: np.ndarray
    """The player or game of each row. Rows of one unit are not independent evidence."""
    unit: str
    """What the units are, in the plural."""
    weights: np.ndarray | None = None
    """The decisions behind each row, where that is not one."""

    def mean(self, name: str) -> float:
        """The predictor's log loss."""
        return float(np.average(self.by_predictor[name], weights=self.weights))

    def difference(self, first: str, second: str) -> Estimate:
        """The first's log loss less the second's, with its paired interval."""
        weights = np.ones(len(self.units)) if self.weights is None else self.weights
        gaps = (self.by_predictor[first] - self.by_predictor[second]) * weights
        unit = np.unique(self.units, return_inverse=True)[1]
        return paired_interval(np.bincount(unit, gaps), np.bincount(unit, weights))


def paired_interval(gaps: np.ndarray, sizes: np.ndarray) -> Estimate:
    """The mean gap a decision, from each unit's summed gap and its number of decisions.

    The 95% interval holds the means of random halves of the units. That inverts the sign-flip
    test, so it keeps its coverage with a handful of players, where a bootstrap is too narrow.
    """
    value = float(gaps.sum() / sizes.sum())
    if len(gaps) < FEWEST_UNITS:
        return Estimate(value, None, None)
    rng, totals = np.random.default_rng(0), np.column_stack([gaps, sizes])
    blocks = np.split(totals, range(_BLOCK, len(totals), _BLOCK))
    drawn = np.sum([rng.integers(2, size=(_DRAWS, len(each))) @ each for each in blocks], axis=0)
    drawn = drawn[drawn[:, 1] > 0]
    means = np.sort(drawn[:, 0] / drawn[:, 1])
    # A draw with no unit in it counts against both ends.
    beyond = max(0, int(0.025 * _DRAWS) - (_DRAWS - len(means)))
    return Estimate(value, min(value, means[beyond].item()), max(value, means[-1 - beyond].item()))


def comparisons(
    losses: Losses, contenders: Iterable[str], titles: Mapping[str, str]
) -> list[dict[str, Any]]:
    """Each pair of `contenders`; or, if there is one, it and the best of the other predictors."""
    names = list(contenders)
    if len(names) == 1 and (others := [name for name in losses.by_predictor if name != names[0]]):
        best = min(others, key=losses.mean)
        names.append(best)
        titles = {**titles, best: f"the best baseline ({titles[best]})"}
    return [_compare(losses, *pair, titles) for pair in combinations(names, 2)]


def comparison_table(found: Sequence[dict[str, Any]], titles: Mapping[str, str]) -> Table:
    """What `comparisons` found."""
    return Table(
        caption="The same decisions, compared in pairs, with 95% intervals",
        columns=["First", "Second", "Difference in log loss", "Better"],
        rows=[
            [titles[each["first"]], titles[each["second"]], *outcome_cells(each, titles)]
            for each in found
        ],
        decimals=4,
    )


def outcome_cells(comparison: dict[str, Any], titles: Mapping[str, str]) -> list[Any]:
    """The difference and the winner of one comparison, as two cells of a table."""
    better = comparison["better"]
    return [Estimate(**comparison["difference"]), titles[better] if better else "can't tell"]


def _compare(losses: Losses, first: str, second: str, titles: Mapping[str, str]) -> dict[str, Any]:
    gap = losses.difference(first, second)
    leader, other = (first, second) if gap.value <= 0 else (second, first)
    clear = gap.low is not None and gap.high is not None and not gap.low <= 0 <= gap.high
    alike = np.abs(losses.by_predictor[first] - losses.by_predictor[second]).max() < _ROUNDING
    figures = f"log loss {losses.mean(leader):.4f} against {losses.mean(other):.4f}"
    if alike:
        verdict = f"{titles[first]} and {titles[second]} score the same on every decision."
    elif clear:
        verdict = (
            f"Here {titles[leader]} predicts better than {titles[other]}: {figures}, where lower "
            "is better. The gap is unlikely to be luck."
        )
    else:
        doubt = "a gap that could be luck"
        if gap.low is None:
            doubt = f"but it takes at least {FEWEST_UNITS} {losses.unit} to rule out luck"
        verdict = (
            f"There is no clear winner between {titles[leader]} and {titles[other]}: {figures}, "
            f"{doubt}."
        )
    return {
        "first": first,
        "second": second,
        "difference": gap._asdict(),
        "better": leader if clear and not alike else None,
        "verdict": verdict,
    }
