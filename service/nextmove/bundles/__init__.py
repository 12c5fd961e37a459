"""The stored format of trained models."""
