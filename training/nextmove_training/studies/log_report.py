"""The report on a user's logs: how well they are predicted, and the paper's analysis of them."""

from collections.abc import Sequence
from pathlib import Path

from nextmove.evaluation.contenders import Contenders
from nextmove.evaluation.moves.evaluating import evaluate_decisions, read_scorable
from nextmove.evaluation.moves.sections import evaluation_sections, games_in
from nextmove.evaluation.provenance import provenance_section
from nextmove.evaluation.report.section import Section
from nextmove.files.logs.options import LogOptions
from nextmove_training.studies.paper.analysis import analyse

LEAD = (
    "This page shows how well it predicts the people in the files that are listed below. It then "
    "groups them by how they play, with the method of the paper “Short Memory-Based Human "
    "Strategy Modeling in Social Dilemmas”."
)


def log_sections(
    logs: Sequence[Path], options: LogOptions, typed: str, contenders: Contenders, seed: int
) -> list[Section]:
    """`typed` is the command's options, as the user would type them again."""
    decisions, notes = read_scorable(logs, options)
    result = evaluate_decisions(decisions, notes, contenders)
    return [
        provenance_section(logs, games_in(result), typed, contenders),
        *evaluation_sections(result),
        *analyse(decisions, seed),
    ]
