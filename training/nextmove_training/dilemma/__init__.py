"""The recipe for the repeated prisoner's dilemma."""
