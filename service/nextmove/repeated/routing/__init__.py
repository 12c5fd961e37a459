"""Which model answers a request, and putting the request in that model's terms."""
