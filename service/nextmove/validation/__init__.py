"""Checking requests against their schemas, and saying what is wrong with them."""
