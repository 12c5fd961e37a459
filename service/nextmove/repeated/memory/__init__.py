"""`memory`: what a client stores about a person between matches."""
