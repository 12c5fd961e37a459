"""Scoring users' files, and measuring how good predictions are."""
