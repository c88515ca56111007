"""Rules and values that every layer uses."""
