"""Two-player matrix games, and the textbook solutions of them."""
