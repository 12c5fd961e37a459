"""Training for repeated games."""
