"""A bot's best move against a person."""
