"""A later release can add a manifest field, a feature or a count, and stored things still work."""

import hashlib

import numpy as np
import pytest
import torch
from pydantic import create_model

from nextmove.bundles import bundle as bundles
from nextmove.bundles.features import feature_selector
from nextmove.bundles.manifest import Manifest
from nextmove.errors import BundleError, InvalidInputError
from nextmove.repeated.dilemma import state
from nextmove.repeated.memory.encoding import MemoryFormat
from nextmove.repeated.memory.layouts import DILEMMA_FIELDS, Field, layout_of
from nextmove_training.fitting.exporting import widened
from tests.formats.test_released_formats import BUNDLES, read_lines

M1_FIELDS = tuple(field for field in DILEMMA_FIELDS if field.since == 1)


def test_a_bundles_version_owes_nothing_to_the_manifests_classes(monkeypatch, tmp_path):
    later = create_model("Later", __base__=Manifest, added=(int, 7), format_version=(float, ...))
    monkeypatch.setattr(bundles, "Manifest", later)
    bundles.open_bundle(BUNDLES["shipped"]).save(tmp_path)
    manifest = bundles.open_bundle(tmp_path).manifest
    assert (manifest.version, manifest.added) == ("c386d32539f9", 7)


def test_a_stored_model_gets_its_own_features_wherever_new_ones_go():
    stored, computed = ["a", "b", "c"], ["new", "c", "a", "newer", "b"]
    features, weights = np.arange(10.0).reshape(2, 5), torch.tensor([[1.0, 10, 100]]).double()
    selected = feature_selector(stored, computed)(features)
    assert selected.tolist() == [[2, 4, 1], [7, 9, 6]]
    trainable = widened(weights, 1, stored, computed).numpy()
    assert (features @ trainable.T).tolist() == (selected @ weights.numpy().T).tolist()


def test_a_feature_from_a_later_release_is_named():
    with pytest.raises(BundleError, match="such as b: upgrade"):
        feature_selector(["a", "b"], ["a"])


def test_the_layout_of_m1_never_changes():
    described = str(layout_of(DILEMMA_FIELDS, 1).descr).encode()
    assert hashlib.sha256(described).hexdigest()[:12] == "b2c93bb8d95d"


def test_the_record_has_room_for_what_the_kernels_count():
    shapes = {name: state.RECORD[name].shape for name in ("cues", "departures", "own_leans")}
    assert shapes == {
        "cues": (state.NO_CUE, 2, 2),
        "departures": (2, len(state.STRATEGIES)),
        "own_leans": (len(state.DECAYS),),
    }


def test_a_count_that_a_memory_lacks_reads_as_unknown():
    added = Field("added", (2,), (-1, 9), since=2, unknown=-1)
    fields = (*M1_FIELDS[:3], added, *M1_FIELDS[3:])
    first, second = MemoryFormat(M1_FIELDS, 1), MemoryFormat(fields, 2)
    memory = read_lines("memory-m1.jsonl")[2]["memory"]
    old = np.frombuffer(first.decode(memory), layout_of(fields, 1))
    new = np.frombuffer(second.decode(memory), layout_of(fields, 2))
    assert new["added"].tolist() == [[-1, -1]]
    assert all(np.array_equal(new[name], old[name]) for name in old.dtype.names)
    with pytest.raises(InvalidInputError, match="newer release"):
        first.decode(second.encode(new.tobytes()))
