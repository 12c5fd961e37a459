"""The recipe for one-shot games."""
