import subprocess
import sys

import orjson

from nextmove import Predictor
from nextmove.api.workers.responder import Responder
from nextmove.bundles import bundle
from nextmove.endpoints import PREDICT_DISTRIBUTION

# In a process of its own, where no other test has loaded a kernel.
KERNELS_LOADED_AFTER_WARM_UP = """
import gc
from numba.core.dispatcher import Dispatcher
from nextmove import Predictor
from nextmove.api.workers.responder import Responder
from nextmove.endpoints import PREDICT_MOVE, RECOMMEND_MOVE

def loaded():
    kernels = (each for each in gc.get_objects() if isinstance(each, Dispatcher))
    return {(kernel.__name__, str(types)) for kernel in kernels for types in kernel.signatures}

predictor = Predictor()
Responder(predictor).warm_up()
before = loaded()
match = {"player": list("CX?D"), "partner": [0.5, "C", "?", 1], "automated": [1]}
earlier = [match | {"player_realized": "DX?D", "game": {"noise": 0.1}}]
player = predictor.assign_cluster(earlier=earlier)
veteran = {"history": match, "memory": player["memory"], "cluster": player["cluster"]["name"]}
for count in (1, 100):
    predictor.predict_move_batch([veteran] * count)
    predictor.repeated.hindsight([PREDICT_MOVE.single.from_python(veteran)] * count)
    predictor.assign_cluster_batch([{"profile": player["profile"]}] * count)
    predictor.recommend_move_batch([RECOMMEND_MOVE.example] * count)
    for rows, cols in [(1, 1), (1, 4), (5, 3)]:
        game = dict.fromkeys(["row_payoffs", "col_payoffs"], [list(range(cols))] * rows)
        predictor.predict_distribution_batch([game | {"baselines": True}] * count)
predictor.predict_distribution(nfg='NFG 1 R "" { "a" "b" } { 2 1 } 1 2 3 4')
print(sorted(loaded() - before))
"""


def test_no_kernel_is_left_to_compile_after_the_warm_up():
    script = [sys.executable, "-c", KERNELS_LOADED_AFTER_WARM_UP]
    assert subprocess.check_output(script, text=True).strip() == "[]"


def test_a_bundle_with_no_one_shot_model_serves_the_rest(monkeypatch):
    whole = bundle.open_bundle()
    part = bundle.seal(whole.manifest.model_copy(update={"oneshot": None}), whole.contents)
    monkeypatch.setattr("nextmove.predictor.open_bundle", lambda _: part)
    responder = Responder(Predictor())
    responder.warm_up()
    game = orjson.dumps(PREDICT_DISTRIBUTION.example)
    assert responder.respond("/predict-distribution", game)[0] == 404
    assert responder.respond("/predict-move", b"{}")[0] == 200
