"""The dilemma's recipe, scored out of sample."""
