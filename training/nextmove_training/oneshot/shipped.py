"""The recipe of the shipped one-shot model. Every published score comes from it."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from nextmove.bundles.manifest import OneShotEntry
from nextmove.files.games.observations import Observation
from nextmove_training.datasets import oneshot as data
from nextmove_training.fitting.bundling import Trained
from nextmove_training.oneshot.baseline_fitting import BaselineFitter, Textbook
from nextmove_training.oneshot.from_scratch import train_from_scratch
from nextmove_training.oneshot.packaging import source_of


class Corpus:
    """The studies that the shipped model learns from. Two of them need `prepared/`."""

    def __init__(self, folder: Path) -> None:
        has_prepared = (folder / data.BOGOTA).is_file()
        self.zhu, self.cs236r = data.load_zhu(folder), data.load_cs236r(folder)
        self.bogota = data.load_prepared(folder, data.BOGOTA) if has_prepared else []
        self.callaway = data.load_callaway(folder) if (folder / data.CALLAWAY).is_file() else []
        self._all = [*self.bogota, *self.cs236r, *self.zhu, *self.callaway]
        self._overlap = data.load_overlap(folder) if has_prepared else {}

    @cached_property
    def baselines(self) -> BaselineFitter:
        return BaselineFitter(data.first_play(self._all))

    def apart_from(
        self, tests: Collection[Observation], among: Sequence[Observation] | None = None
    ) -> list[Observation]:
        """What may be learned from: nothing from a test's game or session, or an equal game."""
        banned = {mark for each in tests for mark in self._marks(each)} | {data.MISPRINTED}
        candidates = self._all if among is None else among
        return _once_each([each for each in candidates if banned.isdisjoint(self._marks(each))])

    def _marks(self, observation: Observation) -> list[object]:
        marks = [observation.name, observation.fingerprint]
        if isinstance(observation, data.InSession):
            marks.append((observation.source, observation.session))
        return [*marks, *self._overlap.get(observation.name, ())]


def train_without(
    corpus: Corpus, tests: Collection[Observation], seed: int = 0, label: str = ""
) -> Trained[OneShotEntry]:
    """The shipped recipe on all of `corpus` that shares no game with `tests`."""
    observations = corpus.apart_from(tests)
    textbook = Textbook.fitted(corpus.baselines, data.first_play(observations))
    sources = [
        source_of(name, licence, study)
        for name, licence, study in (
            ("Zhu, Peterson, Enke and Griffiths 2025", "Apache-2.0", corpus.zhu),
            ("Harvard CS236r forecasting set", "none stated", corpus.cs236r),
            ("Ten studies collected by Wright and Leyton-Brown (bogota)", "MIT", corpus.bogota),
            ("Callaway's initial-play experiment", "none stated", corpus.callaway),
        )
        if study
    ]
    return train_from_scratch(observations, textbook, sources, seed, label)


def _once_each(observations: list[Observation]) -> list[Observation]:
    """Without the CS236r games that only repeat what an earlier study reported."""

    def content(each: Observation) -> object:
        return each.fingerprint, np.sort(each.frequencies).round(3).tobytes()

    reported = {content(each) for each in observations if each.decisions}
    return [each for each in observations if each.decisions or content(each) not in reported]
