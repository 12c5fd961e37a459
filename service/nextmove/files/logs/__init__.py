"""Move logs, read into one table of decisions."""
