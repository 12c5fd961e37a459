"""Move logs: reading, scoring and evaluating them."""
