"""Results as data, as an HTML page and as text."""
