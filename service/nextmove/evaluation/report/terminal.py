"""A report's section as text in a terminal."""

from rich import box
from rich.console import Console
from rich.table import Column
from rich.table import Table as RichTable

from nextmove.evaluation.metrics import Estimate
from nextmove.evaluation.report.section import Cell, Section, Table

_PIPED_WIDTH = 120


def print_section(section: Section) -> None:
    """Its text and tables. Nothing in them is taken for markup."""
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    console.print(section.text)
    for table in section.tables:
        console.print(f"\n{table.caption}", style="bold")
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
    if isinstance(cell, Estimate):
        return f"{cell:.{decimals}f}"
    if isinstance(cell, int | float):
        return f"{cell:,.{decimals if isinstance(cell, float) else 0}f}"
    return cell or ""
