"""A request in, ranked rows out."""
