"""Repeated games: rounds, memory, features, clusters, the next move and planning."""
