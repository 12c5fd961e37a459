"""The public studies of human play that the shipped models learn from."""
