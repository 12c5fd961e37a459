"""Repeated games: requests, memory, the next move, clusters and planning."""
