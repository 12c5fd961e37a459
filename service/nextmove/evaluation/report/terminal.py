"""A report's section as text in a terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Column
from rich.table import Table as RichTable

from nextmove.evaluation.metrics import Estimate
from nextmove.evaluation.report.glossary import how_to_read
from nextmove.evaluation.report.section import Cell, Rate, Section, Table

_PIPED_WIDTH = 120


def print_sections(sections: Sequence[Section]) -> None:
    """One after another, under their titles if there are several."""
    for section in sections:
        if len(sections) > 1:
            print(f"\n== {section.title}", flush=True)
        print_section(section)


def print_section(section: Section) -> None:
    """Its findings, text and tables. Nothing in them is taken for markup."""
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    console.print(*filter(None, [*section.findings, section.text]), sep="\n\n")
    for table in section.tables:
        console.print(f"\n{table.caption}", style="bold")
        if guide := how_to_read(table):
            console.print(guide)
        console.print(_drawn(table))


def _drawn(table: Table) -> RichTable:
    columns = [
        Column(name, justify="right" if index else "left", overflow="fold")
        for index, name in enumerate(table.columns)
    ]
    drawn = RichTable(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in table.rows:
        drawn.add_row(*(_text(cell, table.decimals) for cell in row))
    return drawn


def _text(cell: Cell, decimals: int) -> str:
    if isinstance(cell, Estimate | Rate):
        return f"{cell:.{decimals}f}"
    if isinstance(cell, int | float):
        return f"{cell:,.{decimals if isinstance(cell, float) else 0}f}"
    return cell or ""
