"""The HTML report, and the reproduction of published figures."""
