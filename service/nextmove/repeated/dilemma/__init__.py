"""The model of the repeated prisoner's dilemma."""
