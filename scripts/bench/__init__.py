"""Benchmarks, through the plugin's own code. Only ``cost`` needs anything installed."""

import project

project.load()
