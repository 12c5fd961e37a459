"""From a tape of requests to the model's inputs, and from its outputs to one probability."""

import numpy as np

from nextmove.compiling import compiled
from nextmove.errors import InvalidInputError
from nextmove.repeated.features import blank_features, write_features, write_profile
from nextmove.repeated.state import MATCH, RECORD, has_refused
from nextmove.repeated.strategies import STRATEGIES, write_posterior
from nextmove.repeated.tape import Tape, open_tape, replay

_SUREST = 1e-4
_STRATEGY_COUNT = len(STRATEGIES)


def move_inputs(tape: Tape) -> tuple[np.ndarray, np.ndarray, list[int]]:
    """Each request's features and seeded uniform draw, and the requests that hold a refusal."""
    features, draws, refusals, inconsistent = _move_inputs(*tape.parts)
    if inconsistent >= 0:
        raise _too_few_matches(inconsistent)
    return features, draws, refusals


def player_states(tape: Tape) -> tuple[np.ndarray, np.ndarray]:
    """Each request's RECORD now and before its match in progress, [n, 2], and that MATCH, [n]."""
    records, matches, inconsistent = _player_states(*tape.parts)
    if inconsistent >= 0:
        raise _too_few_matches(inconsistent)
    return records, matches


def _too_few_matches(item: int) -> InvalidInputError:
    error = InvalidInputError("is fewer than the matches that were given", "matches_played")
    error.item = item
    return error


@compiled
def profile_inputs(tallies: np.ndarray) -> np.ndarray:
    """Features with only the profile's columns filled, from [n, 9, 2] tallies."""
    features, rows = blank_features(len(tallies))
    for index in range(len(tallies)):
        write_profile(rows[index], tallies[index])
    return features


@compiled
def strategy_posteriors(departures: np.ndarray) -> np.ndarray:
    posteriors = np.empty((len(departures), _STRATEGY_COUNT))
    for index in range(len(departures)):
        write_posterior(departures[index], posteriors[index])
    return posteriors


@compiled
def mix(membership: np.ndarray, by_cluster: np.ndarray) -> np.ndarray:
    """The clusters' probabilities weighted by membership, kept short of certainty."""
    mixed = np.zeros(len(membership))
    for row in range(len(membership)):
        for cluster in range(membership.shape[1]):
            mixed[row] += membership[row, cluster] * by_cluster[row, cluster]
        mixed[row] = min(max(mixed[row], _SUREST), 1 - _SUREST)
    return mixed


@compiled
def _move_inputs(
    headers: bytes, conditions: bytes, letters: bytes, numbers: bytes, memories: bytes
) -> tuple[np.ndarray, np.ndarray, list[int], int]:
    header_of, conditions_of = open_tape(headers, conditions)
    features, rows = blank_features(len(header_of))
    draws, refusals = np.empty(len(header_of)), [0][:0]
    records, matches = np.empty(2, RECORD), np.empty(1, MATCH)
    for index, header in enumerate(header_of):
        if not replay(header, letters, numbers, memories, records, matches):
            return features, draws, refusals, index
        write_features(rows[index], records[0], matches[0], conditions_of[index])
        draws[index] = _draw(header.seed, int(records[0].experience), matches[0].played)
        if has_refused(records[0], matches[0]):
            refusals.append(index)
    return features, draws, refusals, -1


@compiled
def _player_states(
    headers: bytes, conditions: bytes, letters: bytes, numbers: bytes, memories: bytes
) -> tuple[np.ndarray, np.ndarray, int]:
    header_of, _ = open_tape(headers, conditions)
    records, matches = np.empty((len(header_of), 2), RECORD), np.empty(len(header_of), MATCH)
    for index, header in enumerate(header_of):
        if not replay(header, letters, numbers, memories, records[index], matches[index:]):
            return records, matches, index
    return records, matches, -1


@compiled
def _draw(seed: int, matches: int, played: int) -> float:
    """Uniform on [0, 1): SplitMix64's finaliser, applied after each of the three is added."""
    bits = np.uint64(0)
    for part in (seed, matches, played):
        bits += np.uint64(part) + np.uint64(0x9E3779B97F4A7C15)
        bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        bits ^= bits >> np.uint64(31)
    return float(bits >> np.uint64(11)) / 2.0**53
