"""Experiments, and the figures that are published from them."""
