"""Every hook into the private parts of BentoML and uvicorn."""
