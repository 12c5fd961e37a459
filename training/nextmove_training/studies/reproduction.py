"""Running the experiments, and comparing what they give now with what is published."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from math import isclose
from pathlib import Path

from nextmove.errors import InvalidInputError
from nextmove.evaluation.metrics import Estimate
from nextmove.evaluation.report.section import Cell, Rate, Section, Table
from nextmove.evaluation.report.terminal import print_section
from nextmove_training.studies.experiment import AREAS, Experiment, publish, published_sections


def find_experiments(names: Sequence[str]) -> list[Experiment]:
    """Those that are named, or whose area is; all of them if there are no names."""
    found = [each for name in names or AREAS for each in _called(name)]
    return list({each.name: each for each in found}.values())


def rebuild(experiments: Sequence[Experiment], folder: Path, *, republish: bool) -> list[str]:
    """Run and print each experiment that has its data, and name those that have changed."""
    published = published_sections()
    runnable = [each for each in experiments if not each.missing(folder)]
    changed = []
    for experiment in runnable:
        print(f"== {experiment.name}", flush=True)
        section = experiment.run(folder)
        print_section(section)
        if republish:
            publish(experiment.name, section)
        elif found := differences(published.get(experiment.name), section):
            changed.append(experiment.name)
            print("\nNot as published:", *found, sep="\n  ")
        print()
    skipped = [each for each in experiments if each not in runnable]
    for experiment in skipped:
        print(f"Skipped {experiment.name} for want of {', '.join(experiment.missing(folder))}")
    if skipped:
        print(f"The data folder is {folder}; `nextmove data fetch` downloads the public files.")
    outcome = "published" if republish else f"{len(runnable) - len(changed)} as published"
    print(f"Rebuilt {len(runnable)} ({outcome}), and skipped {len(skipped)}.")
    return changed


def differences(published: Section | None, rebuilt: Section) -> list[str]:
    """A line for each table cell that has moved by more than its published tolerance."""
    if published is None:
        return ["no result is published"]
    if len(published.tables) != len(rebuilt.tables):
        return [f"{len(rebuilt.tables)} tables, and {len(published.tables)} are published"]
    pairs = zip(published.tables, rebuilt.tables, strict=True)
    return [line for old, new in pairs for line in _table_differences(old, new)]


def _called(name: str) -> list[Experiment]:
    area = name.partition("-")[0]
    if area not in AREAS:
        raise InvalidInputError(f"{name} does not start with one of {', '.join(AREAS)}")
    known = import_module(f"nextmove_training.studies.{area}.experiments").EXPERIMENTS
    if called := [each for each in known if name in (area, each.name)]:
        return called
    raise InvalidInputError(f"{name} is not one of {', '.join(each.name for each in known)}")


def _table_differences(published: Table, rebuilt: Table) -> Iterator[str]:
    if list(published.columns) != list(rebuilt.columns) or len(published.rows) != len(rebuilt.rows):
        yield f"{published.caption}: its rows or columns are not the published ones"
        return
    for old_row, new_row in zip(published.rows, rebuilt.rows, strict=True):
        label = ", ".join(cell for cell in old_row if isinstance(cell, str)) or old_row[0]
        for column, old, new in zip(published.columns, old_row, new_row, strict=True):
            if not _agree(old, new, published.tolerance):
                yield f"{label}: {column} is {_shown(new)}, and published as {_shown(old)}"


def _agree(old: Cell, new: Cell, tolerance: float) -> bool:
    if isinstance(old, Estimate | Rate) and isinstance(new, type(old)):
        return all(_agree(*pair, tolerance) for pair in zip(old, new, strict=True))
    if isinstance(old, int | float) and isinstance(new, int | float):
        return isclose(old, new, rel_tol=tolerance, abs_tol=tolerance)
    return old == new


def _shown(cell: Cell) -> str:
    return f"{cell:.4f}" if isinstance(cell, float | Estimate | Rate) else str(cell)
