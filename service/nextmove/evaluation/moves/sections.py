"""What `evaluate_logs` found, as the sections of a report."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from nextmove.evaluation import contenders
from nextmove.evaluation.comparison import comparison_table, outcome_cells
from nextmove.evaluation.metrics import METRICS, Estimate
from nextmove.evaluation.moves import matrix_baselines
from nextmove.evaluation.moves.dilemma_trial import MISSING_GAME
from nextmove.evaluation.report.calibration import METRIC_TITLES, binned_plot, calibration_table
from nextmove.evaluation.report.section import Section, Table
from nextmove.evaluation.report.words import counted, sentence

BASELINE_TITLES = {
    "memory_one": "Memory-one table",
    "memory_one_refitted": "Memory-one table, refitted",
    "repeat_last_move": "Repeat last move",
    **matrix_baselines.TITLES,
}


class _Kind(NamedTuple):
    title: str
    move: str
    """What the calibration is of."""
    plotted_baseline: str
    baselines: str


KINDS = {
    "dilemma": _Kind(
        "prisoner's dilemmas",
        "C",
        "memory_one",
        "The memory-one table has the chance of C after each outcome in the {first}bundle's "
        "training data. The last two rules are fitted to this log itself, which favours them.",
    ),
    "matrix": _Kind(
        "other games",
        "an action",
        "counts",
        "The simple rules learn each player from their earlier rounds in the match. Calibration "
        "counts the chance that was given to every action in every decision.",
    ),
}

_TITLE = "Next-move predictions"
_SKIPPED = {
    "missing": "missing",
    "refused": "refused",
    "automated": "made by a time-out or stand-in",
}
_MOST_GAMES = 30


def predictor_titles(models: Iterable[str]) -> dict[str, str]:
    """How a report writes the name of each bundle and each simple rule."""
    return contenders.titles(models) | BASELINE_TITLES


def evaluation_sections(result: dict[str, Any]) -> list[Section]:
    """One for the whole log and, if it mixes kinds of game, one more for each kind."""
    models = list(result["models"])
    kinds = {name: _section(each, models, KINDS[name]) for name, each in result["kinds"].items()}
    if len(kinds) == 1:
        return [_about_the_log(result, *kinds.values())]
    return [
        _about_the_log(result, _scores_section(result, models)),
        *(section.within(KINDS[name].title) for name, section in kinds.items()),
    ]


def games_in(result: dict[str, Any]) -> list[str]:
    """Each of the log's games, in words."""
    return [game["description"] for kind in result["kinds"].values() for game in kind["games"]]


def _about_the_log(result: dict[str, Any], section: Section) -> Section:
    findings = [*section.findings, *_missing_games(result)]
    text = "\n\n".join(filter(None, [_scope(result), section.text, *_notes(result)]))
    return section.model_copy(update={"findings": findings, "text": text})


def _scores_section(result: dict[str, Any], models: list[str]) -> Section:
    titles, compared = predictor_titles(models), result["comparisons"]
    return Section(
        title=_TITLE,
        findings=list(_findings(result, models, titles)),
        tables=[
            _scores(result, titles),
            *([comparison_table(compared, titles)] if compared else []),
        ],
    )


def _section(result: dict[str, Any], models: list[str], kind: _Kind) -> Section:
    titles, scores = predictor_titles(models), _scores_section(result, models)
    bins = {titles[name]: result["calibrations"][name] for name in [*models, kind.plotted_baseline]}
    return Section(
        title=_TITLE,
        findings=scores.findings,
        text=kind.baselines.format(first="first " if len(models) > 1 else ""),
        tables=[
            *scores.tables,
            *([_games(result["games"], titles)] if len(result["games"]) > 1 else []),
            *(calibration_table(titles[name], bins[titles[name]], kind.move) for name in models),
        ],
        plots=[binned_plot(bins, kind.move)],
    )


def _findings(kind: dict[str, Any], models: list[str], titles: Mapping[str, str]) -> Iterator[str]:
    hits = [
        f"{titles[name]} names the move {kind['scores'][name]['accuracy']['value']:.1%} of the time"
        for name in models
    ]
    yield f"In {_size(kind)}, {', and '.join(hits)}."
    for comparison in kind["comparisons"]:
        yield comparison["verdict"]


def _missing_games(result: dict[str, Any]) -> list[str]:
    return [sentence(note["message"]) for note in result["notes"] if note["code"] == MISSING_GAME]


def _notes(result: dict[str, Any]) -> list[str]:
    notes = [note for note in result["notes"] if note["code"] != MISSING_GAME]
    return [f"Note on {note['field']}: {note['message']}" for note in notes]


def _scope(result: dict[str, Any]) -> str:
    skipped = [f"{n:,} {_SKIPPED[reason]}" for reason, n in result["skipped"].items() if n]
    return (
        f"Each of {_size(result)} is predicted from the rounds before it. "
        + (f"Moves not scored: {', '.join(skipped)}. " if skipped else "")
        + contenders.bundles_in_words(result["models"])
    )


def _size(result: dict[str, Any]) -> str:
    return f"{counted(result['decisions'], 'decision')} by {counted(result['players'], 'player')}"


def _scores(kind: dict[str, Any], titles: Mapping[str, str]) -> Table:
    return Table(
        caption="Scores, with 95% intervals from resampling players",
        columns=["Predictor", *METRIC_TITLES],
        rows=[
            [titles[name], *(Estimate(**each[metric]) for metric in METRICS)]
            for name, each in kind["scores"].items()
        ],
    )


def _games(games: list[dict[str, Any]], titles: Mapping[str, str]) -> Table:
    """A row for each comparison in each game."""
    which = "each game"
    if len(games) > _MOST_GAMES:
        which = f"the {_MOST_GAMES} most played of {len(games):,} games"
    sides = ["First", "Its log loss", "Second", "Its log loss"]
    return Table(
        caption=f"Results in {which}, with 95% intervals",
        columns=["Game", "Decisions", "Players", *sides, "Difference in log loss", "Better"],
        rows=[
            [
                *(game[name] for name in ("description", "decisions", "players")),
                *(titles[each["first"]], game["log_loss"][each["first"]]),
                *(titles[each["second"]], game["log_loss"][each["second"]]),
                *outcome_cells(each, titles),
            ]
            for game in games[:_MOST_GAMES]
            for each in game["comparisons"]
        ],
    )
