"""Training for one-shot games."""
