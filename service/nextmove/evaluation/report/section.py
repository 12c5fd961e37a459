"""What a report is made of. A section is plain data, so it can be stored, compared and rendered."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from nextmove.evaluation.metrics import Estimate


class Rate(NamedTuple):
    """How often something happened, out of the times that it could have."""

    happened: int
    out_of: int

    @classmethod
    def observed(cls, happened: float, out_of: float) -> Rate | None:
        """None, which a table shows as a blank, if it never could."""
        return cls(round(happened), round(out_of)) if round(out_of) else None

    @property
    def value(self) -> float:
        """From 0 to 1."""
        return self.happened / self.out_of

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec or '.2f'}} ({self.happened:,} of {self.out_of:,})"


Cell = str | int | float | Estimate | Rate | None


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Table(_Part):
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    decimals: int = 3
    tolerance: float = 0.005
    """How far a rebuilt figure may be from the published one; relative for figures above 1."""

    @model_validator(mode="after")
    def _is_rectangular(self) -> Self:
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError(f"each row of {self.caption!r} needs {len(self.columns)} cells")
        return self

    def column(self, name: str) -> list[Cell]:
        """The cells under the heading `name`."""
        return [row[self.columns.index(name)] for row in self.rows]

    def figures(self, name: str) -> dict[str, float]:
        """The numbers under the heading `name`, without intervals, by each row's first cell."""
        return {
            str(row[0]): cell.value if isinstance(cell, Estimate | Rate) else cell
            for row, cell in zip(self.rows, self.column(name), strict=True)
            if cell is not None and not isinstance(cell, str)
        }


class Series(_Part):
    label: str
    x: Sequence[float] | Sequence[str]
    y: Sequence[float]


class Plot(_Part):
    """Lines, points or bars. The series of a bar plot share their `x`, which names the bars."""

    kind: Literal["line", "scatter", "bar"]
    title: str
    x_label: str = Field(min_length=1)
    y_label: str = Field(min_length=1)
    series: Sequence[Series]
    diagonal: bool = False
    """Draws y = x, for predicted against observed."""
    log_x: bool = False


class Section(_Part):
    title: str
    findings: Sequence[str] = ()
    """What the section shows, in plain words. A page opens with those of all its sections."""
    text: str = ""
    """Plain text, with a blank line between paragraphs."""
    tables: Sequence[Table] = ()
    plots: Sequence[Plot] = ()

    def within(self, scope: str) -> Self:
        """With a title and findings that say which players or games they are about."""
        if not scope:
            return self
        findings = [f"For {scope}: {each[0].lower()}{each[1:]}" for each in self.findings]
        return self.model_copy(update={"title": f"{self.title}: {scope}", "findings": findings})
