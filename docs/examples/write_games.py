"""Print a game file from made-up players, who care as much for the other's payoff as their own."""

import json
import sys

import numpy as np

rng = np.random.default_rng(int(sys.argv[1]))
for number in range(24):
    own, other = rng.integers(0, 10, (2, 3, 3))
    odds = np.exp((own + other).mean(axis=1))
    line = {
        "game": f"game-{number}",
        "row_payoffs": own.tolist(),
        "col_payoffs": other.tolist(),
        "counts": rng.multinomial(30, odds / odds.sum()).tolist(),
    }
    print(json.dumps(line))
