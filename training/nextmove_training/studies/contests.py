"""nextmove against the best baseline, wherever a published table sets them side by side."""

from collections.abc import Iterator
from typing import NamedTuple

from nextmove.evaluation.contenders import MODEL
from nextmove.evaluation.games.scores import TITLES
from nextmove.evaluation.moves import matrix_baselines
from nextmove.evaluation.moves.sections import BASELINE_TITLES
from nextmove.evaluation.report.section import Section

MEAN_SKILL = "Mean skill"
"""A row that sums up the studies, and is no log loss."""

_BASELINES = {
    title
    for titles in (BASELINE_TITLES, TITLES, matrix_baselines.TITLES)
    for title in titles.values()
} - {MODEL}


class Contest(NamedTuple):
    test: str
    log_loss: float
    baseline: str
    baseline_log_loss: float

    @property
    def share_saved(self) -> float:
        """Of the baseline's log loss. It is negative where the baseline wins."""
        return 1 - self.log_loss / self.baseline_log_loss


def contests(section: Section) -> Iterator[Contest]:
    """From its first table, whether that has a row for each predictor or one for each study."""
    table = section.tables[0]
    if "Log loss" in table.columns:
        tests = {section.title: table.figures("Log loss")}
    elif "log loss" in table.caption.lower():
        columns = {name: table.figures(name) for name in table.columns[1:]}
        tests = {
            study: {name: column[study] for name, column in columns.items() if study in column}
            for study in columns.get(MODEL, ())
            if study != MEAN_SKILL
        }
    else:
        return
    for test, losses in tests.items():
        if MODEL in losses and (rivals := [name for name in losses if name in _BASELINES]):
            best = min(rivals, key=losses.__getitem__)
            yield Contest(test, losses[MODEL], best, losses[best])
