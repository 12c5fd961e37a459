"""The terms that a report explains, and which way is better for each measure in it."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

from nextmove.evaluation.report.section import Plot, Section, Table


class Term(NamedTuple):
    name: str
    pattern: str
    """Matches the ways in which a report writes it."""
    meaning: str
    reading: str = ""
    """For a measure, what a high or a low value says."""


_WRITTEN = files(__package__).joinpath("glossary.toml").read_text(encoding="utf-8")
TERMS = [Term(name, **entry) for name, entry in tomllib.loads(_WRITTEN).items()]


def terms_in(section: Section) -> list[Term]:
    """Those that the section uses anywhere."""
    text = "\n".join(wording(section))
    return [term for term in TERMS if re.search(term.pattern, text, re.MULTILINE)]


def how_to_read(part: Table | Plot) -> str:
    """Which way is better for each measure that heads a table or labels an axis."""
    headings = [*part.columns, part.caption] if isinstance(part, Table) else _axes(part)
    names = defaultdict(list)
    for term in dict.fromkeys(filter(None, map(_measure, headings))):
        names[term.reading].append(term.name)
    guides = [f"{', '.join(each)}: {reading}." for reading, each in names.items()]
    if isinstance(part, Plot) and part.diagonal:
        guides.append("Closer to the dashed line is better.")
    return " ".join(guides)


def wording(section: Section) -> Iterator[str]:
    """Every piece of text that the section shows."""
    yield from (section.title, *section.findings, section.text)
    for table in section.tables:
        yield from (table.caption, *table.columns)
        yield from (cell for row in table.rows for cell in row if isinstance(cell, str))
    for plot in section.plots:
        yield from (plot.title, *_axes(plot), *(series.label for series in plot.series))
        yield from (name for name in plot.series[0].x if isinstance(name, str))


def _axes(plot: Plot) -> list[str]:
    return [plot.x_label, plot.y_label]


def _measure(heading: str) -> Term | None:
    return next((term for term in TERMS if term.reading and re.search(term.pattern, heading)), None)
