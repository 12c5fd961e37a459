"""Simulated players in the short-memory paper's two games. They test code, and nothing else."""
