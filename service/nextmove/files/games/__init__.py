"""Files of one-shot games, and what people chose in them."""
