"""Benchmarks, through the plugin's own code. They need nothing installed."""

import project

project.load()
