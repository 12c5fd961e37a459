"""The bot, six fixed rules and an informed player, each against the same simulated opponents."""

from collections.abc import Mapping

import numpy as np

from nextmove.predictor import Predictor
from nextmove_training.studies.bots.contestants import (
    Bot,
    Contestant,
    FixedRule,
    Informed,
    generous_tit_for_tat,
)
from nextmove_training.studies.bots.opponents import (
    Automata,
    Population,
    Treatment,
    draw_population,
    outcome_of,
)

FIXED_RULES = ("TFT", "generous TFT", "GRIM", "WSLS", "ALLD", "ALLC")
CONTESTANTS = ("bot", *FIXED_RULES, "informed")

_RESAMPLES = 1000


def play(contestant: Contestant, treatment: Treatment, population: Population) -> np.ndarray:
    """What `contestant` earns from each opponent, over all their matches."""
    earned = np.zeros(len(population.strategies))
    for lengths, trembles in zip(population.lengths, population.trembles, strict=True):
        contestant.begin_match()
        opponents = Automata(population.strategies)
        for played in range(lengths.max()):
            playing = played < lengths
            own, other = contestant.cooperate(playing), opponents.cooperate() ^ trembles[played]
            earned += playing * treatment.payoffs[outcome_of(own, other)]
            contestant.observe(own, other, playing)
            opponents.observe(other, own)
    return earned


def run_tournament(
    predictor: Predictor, mixes: Mapping[Treatment, tuple[float, ...]], size: int, seed: int
) -> np.ndarray:
    """[samples, treatments, CONTESTANTS]: payoffs per round, against `size` opponents each.

    Sample 0 is the result. The others resample the opponents, alike for every contestant.
    """
    rng = np.random.default_rng(seed)
    results = []
    for treatment, mix in mixes.items():
        population = draw_population(treatment, mix, size, rng)
        players = _contestants(predictor, treatment, population)
        earned = np.column_stack([play(each, treatment, population) for each in players])
        resampled = rng.multinomial(size, np.full(size, 1 / size), _RESAMPLES)
        weights = np.vstack([np.ones(size), resampled])
        results.append(weights @ earned / (weights @ population.lengths.sum(axis=0))[:, None])
    return np.stack(results, axis=1)


def _contestants(
    predictor: Predictor, treatment: Treatment, population: Population
) -> list[Contestant]:
    size = len(population.strategies)
    rules = [
        generous_tit_for_tat(treatment, size) if name == "generous TFT" else FixedRule(name, size)
        for name in FIXED_RULES
    ]
    return [Bot(predictor, treatment, size), *rules, Informed(treatment, population.strategies)]
