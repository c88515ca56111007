"""Rules and values that every layer uses."""

from .. import compat  # noqa: F401 - it serves the old paths of modules that have moved
