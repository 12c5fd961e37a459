"""Scoring and evaluating files of one-shot games."""
