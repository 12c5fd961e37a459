"""How people play a game the first time: its features, and the payoff net."""
