"""One-shot games: payoff matrices, predicted distributions and textbook baselines."""
