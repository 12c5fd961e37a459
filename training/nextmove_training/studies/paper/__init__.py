"""The method of "Short Memory-Based Human Strategy Modeling in Social Dilemmas", for any log."""
