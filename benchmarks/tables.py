"""What a part of the benchmark reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

Cell = str | int | float


@dataclass(frozen=True)
class Target:
    measure: str
    value: float
    at_least: float = -inf
    at_most: float = inf

    @property
    def is_met(self) -> bool:
        return self.at_least <= self.value <= self.at_most

    @property
    def bound(self) -> str:
        return f"at least {self.at_least:g}" if self.at_most == inf else f"at most {self.at_most:g}"


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    targets: Sequence[Target] = ()


def targets_table(targets: Sequence[Target]) -> Table:
    rows = [(t.measure, t.value, t.bound, "yes" if t.is_met else "**no**") for t in targets]
    return Table("Targets", ["Measure", "Measured", "Target", "Met"], rows)


def markdown(table: Table) -> str:
    rules = ["---" if isinstance(cell, str) else "---:" for cell in table.rows[0]]
    lines = (" | ".join(map(_text, row)) for row in (table.columns, rules, *table.rows))
    return f"### {table.title}\n\n" + "".join(f"| {line} |\n" for line in lines)


def _text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    return f"{cell:,.0f}" if isinstance(cell, int) or abs(cell) >= 100 else f"{cell:.3g}"
