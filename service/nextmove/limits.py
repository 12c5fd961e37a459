"""The most that one request may ask for."""

MIB = 1024 * 1024

REQUEST_BYTES = 4 * MIB
REQUEST_ROUNDS = 100_000
ACTIONS = 200
REQUEST_ROUND_ACTIONS = 1_000_000
"""Over a request's matrix games: each match's rounds, times the actions of its larger side."""
REQUEST_GAME_CELLS = 200_000
"""Over a request's different matrix games, each counted as LEAST_GAME_CELLS or more."""
LEAST_GAME_CELLS = 200

BATCH_BYTES = 64 * MIB
BATCH_ITEMS = 10_000
BATCH_ROUNDS = 10_000_000
BATCH_CELLS = 2_000_000
BATCH_ROUND_ACTIONS = 30_000_000
