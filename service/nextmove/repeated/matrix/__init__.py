"""The model of any repeated matrix game."""
