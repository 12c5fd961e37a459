"""The report on a user's logs: how well they are predicted, and the paper's analysis of them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from nextmove.evaluation.contenders import Contenders
from nextmove.evaluation.moves.evaluating import Evaluation, evaluate_logs
from nextmove.evaluation.moves.sections import KINDS, evaluation_sections, games_in
from nextmove.evaluation.provenance import provenance_section
from nextmove.evaluation.report.section import Section
from nextmove.files.logs.options import LogOptions
from nextmove_training.studies.paper.analysis import analyse
from nextmove_training.studies.paper.matrix_sections import matrix_sections

LEAD = (
    "This page shows how well it predicts the people in the files that are listed below. It then "
    "groups them by how they play, with the method of the paper “Short Memory-Based Human "
    "Strategy Modeling in Social Dilemmas”."
)


def log_sections(
    logs: Sequence[Path], options: LogOptions, typed: str, contenders: Contenders, seed: int
) -> list[Section]:
    """`typed` is the command's options, as the user would type them again."""
    evaluation = evaluate_logs(logs, options, contenders)
    return [
        provenance_section(logs, games_in(evaluation.result), typed, contenders),
        *evaluation_sections(evaluation.result),
        *_analysis(evaluation, contenders, seed),
    ]


def _analysis(evaluation: Evaluation, contenders: Contenders, seed: int) -> Iterator[Section]:
    for kind, decisions in evaluation.decisions.items():
        scope = KINDS[kind].title if len(evaluation.decisions) > 1 else ""
        if kind == "dilemma":
            yield from analyse(decisions, seed, scope)
        else:
            sections = matrix_sections(decisions, evaluation.trials[kind], contenders, seed)
            yield from (section.within(scope) for section in sections)
