"""What a report is made of. A section is plain data, so it can be stored, compared and rendered."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from nextmove.evaluation.metrics import Estimate

Cell = str | int | float | Estimate | None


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
    text: str = ""
    """Plain text, with a blank line between paragraphs."""
    tables: Sequence[Table] = ()
    plots: Sequence[Plot] = ()
