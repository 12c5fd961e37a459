"""Experiments, and the results that are published for them."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from nextmove.evaluation.metrics import Estimate
from nextmove.evaluation.report.section import Section

AREAS = ("repeated", "matrix", "paper", "oneshot", "bots")
"""The packages that have an `experiments.EXPERIMENTS`, in the order of the report."""

PUBLISHED = Path(__file__).parent / "published"

_STORED_DECIMALS = 6


@dataclass(frozen=True)
class Experiment:
    name: str
    """Starts with its area, as in `oneshot-sweep`."""
    needs: Sequence[str]
    """Files under the data folder, such as `repeated/DBF2011.txt`."""
    run: Callable[[Path], Section]
    """Takes the data folder."""

    def missing(self, folder: Path) -> list[str]:
        """The files that it needs and `folder` lacks."""
        return [name for name in self.needs if not (folder / name).is_file()]


def published_sections() -> dict[str, Section]:
    """The published result of each experiment, by its name."""
    paths = [path for area in AREAS for path in sorted(PUBLISHED.glob(f"{area}*.json"))]
    return {path.stem: Section.model_validate_json(path.read_bytes()) for path in paths}


def publish(name: str, section: Section) -> None:
    """Store `section` as the published result of the experiment `name`."""
    stated = section.model_dump_json(exclude_defaults=True)
    rounded = json.loads(stated, parse_float=lambda text: round(float(text), _STORED_DECIMALS))
    (PUBLISHED / f"{name}.json").write_text(json.dumps(rounded) + "\n", encoding="utf-8")


def published_score(experiment: str, column: str) -> float:
    """An experiment's headline: the figure in `column` of its first table's first row."""
    table = Section.model_validate_json((PUBLISHED / f"{experiment}.json").read_bytes()).tables[0]
    estimate = table.rows[0][list(table.columns).index(column)]
    assert isinstance(estimate, Estimate)
    return estimate.value
