"""The recipe for any repeated matrix game."""
