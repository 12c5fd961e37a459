"""The report of the published results: an introduction, and findings drawn from their tables."""

from collections.abc import Callable, Mapping

from nextmove.evaluation.contenders import MODEL
from nextmove.evaluation.report.section import Section, Table
from nextmove_training.studies.contests import Contest, contests
from nextmove_training.studies.experiment import published_sections

type _Results = Mapping[str, Section]

LEAD = (
    "This page shows how well it does that on published experiments with people, beside simple "
    "rules and textbook models. The main measure is log loss: how surprised a predictor is by "
    "what people did, so that lower is better."
)

_INTRODUCTION = (
    "Many results are for the repeated prisoner's dilemma. In each round, two players each "
    "cooperate (C) or defect (D). A game written “δ 0.75, R 40” goes on for another round with "
    "chance 0.75, and pays each player 40 points if both cooperate.\n\n"
    "“The paper” is “Short Memory-Based Human Strategy Modeling in Social Dilemmas”. It groups "
    "players into clusters by how they play, and fits a classifier to each. Its method is run "
    "here for comparison: the model called nextmove is a different one.\n\n"
    "Unless a section says otherwise, each model is scored on people whom it was not trained on. "
    "Square brackets hold a 95% interval. A glossary ends the page, and the command "
    "“nextmove reproduce” rebuilds every figure."
)
_SETTINGS = {
    "repeated": "In the repeated prisoner's dilemma",
    "matrix": "In other repeated games, such as rock-paper-scissors",
    "oneshot": "In games that are played once",
}
_OTHER_SPLITS = {"matrix-folds", "matrix-new-family"}
"""Of the same studies. Each counts once, as a study that the model has never seen."""


def overview_sections() -> list[Section]:
    """An introduction with the headline results, and then every published section."""
    results = published_sections()
    by_area = {area: _contests_in(area, results) for area in _SETTINGS}
    everything = [each for found in by_area.values() for each in found]
    introduction = Section(
        title="Introduction",
        findings=[_headline(_SETTINGS[area], found) for area, found in by_area.items() if found],
        text=_INTRODUCTION,
        tables=[_at_a_glance(everything)],
    )
    found = {name: {"findings": [finding(results)]} for name, finding in _FINDINGS.items()}
    return [introduction, *(each.model_copy(update=found.get(n)) for n, each in results.items())]


def _contests_in(area: str, results: _Results) -> list[Contest]:
    names = [name for name in results if name.startswith(area) and name not in _OTHER_SPLITS]
    return [contest for name in names for contest in contests(results[name])]


def _headline(setting: str, found: list[Contest]) -> str:
    shares = sorted(contest.share_saved for contest in found)
    worst, best = (
        f"{abs(s):.1%} {'lower' if s > 0 else 'higher'}" for s in (shares[0], shares[-1])
    )
    return (
        f"{setting}, nextmove predicts people better than the best baseline in "
        f"{sum(share > 0 for share in shares)} of {len(shares)} tests. Its log loss is from "
        f"{worst} to {best}."
    )


def _at_a_glance(found: list[Contest]) -> Table:
    return Table(
        caption="Log loss in each test, beside the best of the simple rules and textbook models",
        columns=["Test", MODEL, "Best baseline", "Share saved", "Which baseline"],
        rows=[
            [each.test, each.log_loss, each.baseline_log_loss, each.share_saved, each.baseline]
            for each in found
        ],
    )


def _paper_method(results: _Results) -> str:
    table = results["paper-held-out-dbf2011"].tables[0].figures("Log loss")
    [ours] = contests(results["repeated-dbf2011"])
    best = min(loss for name, loss in table.items() if "forward-only" in name)
    return (
        f"On one study's players, the paper's method reaches a log loss of {best:.3f} from their "
        f"earlier moves, against {ours.baseline_log_loss:.3f} for a simple rule and "
        f"{ours.log_loss:.3f} for nextmove."
    )


def _payoff_claim(results: _Results) -> str:
    table = results["paper-payoff-claim"].tables[0]
    payoff, outcome = (table.figures(f"Permutation: {each}") for each in ("payoff", "last outcome"))
    return (
        "The paper finds that a player's earnings so far say most about their next move. Here the "
        f"last round's outcome says more in {sum(outcome[n] > payoff[n] for n in payoff)} of "
        f"{len(payoff)} data sets."
    )


def _bot(results: _Results) -> str:
    payoffs = results["bots-tournament"].tables[0].figures("Payoff")
    bot, _ = payoffs.pop("bot"), payoffs.pop("informed")
    return (
        f"Against simulated opponents, a bot that plans with nextmove earns {bot:.1f} points a "
        f"round. The best classic strategy earns {max(payoffs.values()):.1f}."
    )


def _stand_ins(results: _Results) -> str:
    people, stand_ins = map(results["bots-stand-ins"].tables[0].figures, ("People", "Stand-ins"))
    gap = max(abs(stand_ins[game] - people[game]) for game in people)
    return (
        "When nextmove plays in place of people, in a study that it was trained on, its share of "
        f"cooperation is within {100 * gap:.1f} percentage points of theirs in each of "
        f"{len(people)} games."
    )


_FINDINGS: dict[str, Callable[[_Results], str]] = {
    "paper-held-out-dbf2011": _paper_method,
    "paper-payoff-claim": _payoff_claim,
    "bots-tournament": _bot,
    "bots-stand-ins": _stand_ins,
}
