"""The one-shot recipe, scored out of sample."""
