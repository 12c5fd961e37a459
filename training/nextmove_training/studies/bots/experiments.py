"""The published figures on bots: the tournament, and stand-ins beside real people."""

from pathlib import Path

import numpy as np

from nextmove.evaluation.metrics import Estimate
from nextmove.evaluation.report.section import Cell, Plot, Section, Series, Table
from nextmove.predictor import Predictor
from nextmove_training.datasets.repeated import DBF2011, load_dbf2011
from nextmove_training.studies.bots.long_dilemmas import long_dilemmas
from nextmove_training.studies.bots.opponents import MATCHES, PUBLISHED_MIXES, TREMBLE, Treatment
from nextmove_training.studies.bots.stand_ins import STAGES, lab_sessions, replay_session
from nextmove_training.studies.bots.tournament import CONTESTANTS, FIXED_RULES, run_tournament
from nextmove_training.studies.experiment import Experiment

_SEED = 2011
_TREATMENTS = [str(treatment) for treatment in PUBLISHED_MIXES]


def tournament(_: Path, opponents: int = 2000) -> Section:
    """The bot against simulated followers of the classic strategies."""
    predictor = Predictor(device="cpu")
    payoffs = run_tournament(predictor, PUBLISHED_MIXES, opponents, _SEED)
    means = payoffs.mean(axis=1)
    bars = [
        Series(label=label, x=_TREATMENTS, y=each.tolist())
        for label, each in zip(
            ["bot", "best fixed rule", "informed"], _three(payoffs[0]), strict=True
        )
    ]
    return Section(
        title="The bot against classic strategies",
        text=(
            "This is a simulation, not a trial with people. In each of the six games of Dal Bó and "
            f"Fréchette (2011), {opponents:,} opponents are drawn from the strategy shares that "
            f"they estimated. Each plays {MATCHES} matches, and makes the wrong move "
            f"{TREMBLE:.0%} of the time. The bot is told the game and the moves so far. The "
            "informed player is told each opponent's strategy.\n\n"
            "All meet the same opponents, match lengths and trembles. Figures are points a round, "
            "with 95% intervals from resampling the opponents."
        ),
        tables=[_overall(means), _by_treatment(payoffs), _progress(means)],
        plots=[
            Plot(
                kind="bar",
                title="Payoff in each game",
                x_label="game",
                y_label="points a round",
                series=bars,
            )
        ],
    )


def _overall(means: np.ndarray) -> Table:
    rows = [
        [name, _estimate(means[:, n]), _estimate(means[:, 0] - means[:, n]) if n else None]
        for n, name in enumerate(CONTESTANTS)
    ]
    columns = ["Player", "Payoff", "The bot's lead"]
    return Table(caption="Mean of the six games", columns=columns, rows=rows, decimals=2)


def _by_treatment(payoffs: np.ndarray) -> Table:
    bot, best, informed = _three(payoffs)
    names = [FIXED_RULES[rule] for rule in payoffs[0, :, 1:-1].argmax(axis=1)]
    lead = 100 * (bot / best - 1)
    rows = [
        [game, bot[0, n], names[n], best[0, n], _estimate(lead[:, n]), informed[0, n]]
        for n, game in enumerate(_TREATMENTS)
    ]
    columns = ["Game", "Bot", "Best fixed rule", "Its payoff", "The bot's lead, %", "Informed"]
    return Table(caption="Each game", columns=columns, rows=rows, decimals=2, tolerance=0.02)


def _progress(means: np.ndarray) -> Table:
    bot, best, informed = _three(means)
    return Table(
        caption="From the best fixed rule (0) to the informed player (1)",
        columns=["Player", "Share of the way"],
        rows=[["bot", _estimate((bot - best) / (informed - best))]],
        decimals=2,
    )


def _three(payoffs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The bot's, the best fixed rule's and the informed player's, from [..., CONTESTANTS]."""
    return payoffs[..., 0], payoffs[..., 1:-1].max(axis=-1), payoffs[..., -1]


def stand_ins(folder: Path, runs: int = 120) -> Section:
    """Laboratory sessions played again by stand-ins, beside the people who played them."""
    predictor, rng = Predictor(device="cpu"), np.random.default_rng(_SEED)
    sessions = lab_sessions(load_dbf2011(folder))
    rows: list[list[Cell]] = []
    plots = []
    for treatment in PUBLISHED_MIXES:
        same = [session for session in sessions if session.treatment == treatment]
        people = np.sum([session.observed for session in same], axis=0)
        simulated = np.sum([replay_session(predictor, each, runs, rng) for each in same], axis=0)
        rates: list[Cell] = [float(_rate(people)), _spread(_rate(simulated))]
        rows.append([str(treatment), *rates, float(_change(people)), _spread(_change(simulated))])
        plots.append(_course(treatment, people, simulated.sum(axis=-1)))
    columns = ["Game", "People", "Stand-ins", "People's change", "Stand-ins' change"]
    return Section(
        title="Stand-ins beside people",
        text=(
            f"Each of the {len(sessions)} sessions of Dal Bó and Fréchette (2011) is played again "
            f"{runs} times by stand-ins alone, who start as newcomers and are paired at random for "
            "each match. Only the game, the number of players and the match lengths are taken from "
            "the session. The model was trained on this study among others, so this shows how "
            "far its errors build up over a session, and not how it does in a new laboratory.\n\n"
            "The change is from the first third of a session's matches to the last. The brackets "
            "hold 95% of the runs."
        ),
        tables=[Table(caption="Cooperation", columns=columns, rows=rows, tolerance=0.02)],
        plots=plots,
    )


def _rate(counts: np.ndarray) -> np.ndarray:
    cooperated, moves = counts.sum(axis=0)
    return cooperated / moves


def _change(counts: np.ndarray) -> np.ndarray:
    return _rate(counts[-STAGES // 3 :]) - _rate(counts[: STAGES // 3])


def _course(treatment: Treatment, people: np.ndarray, simulated: np.ndarray) -> Plot:
    stages = list(range(1, STAGES + 1))
    series = [
        Series(label=label, x=stages, y=(counts[:, 0] / counts[:, 1]).tolist())
        for label, counts in [("people", people), ("stand-ins", simulated)]
    ]
    return Plot(
        kind="line",
        title=str(treatment),
        x_label="sixth of the session",
        y_label="cooperation",
        series=series,
    )


def _estimate(samples: np.ndarray) -> Estimate:
    """From a result followed by its resamples."""
    return Estimate(float(samples[0]), *np.quantile(samples[1:], [0.025, 0.975]).tolist())


def _spread(runs: np.ndarray) -> Estimate:
    return _estimate(np.append(runs.mean(), runs))


EXPERIMENTS = [
    Experiment("bots-tournament", [], tournament),
    Experiment("bots-long-dilemmas", [], long_dilemmas),
    Experiment("bots-stand-ins", [DBF2011], stand_ins),
]
