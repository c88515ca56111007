"""The link to the running AstrBot: its hooks, its settings and its event loop."""
