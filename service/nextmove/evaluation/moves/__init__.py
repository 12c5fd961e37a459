"""Scoring and evaluating move logs."""
