"""Comparing text as people do: case, word forms, and Chinese characters."""
