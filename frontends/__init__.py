"""What people and the model talk to. These modules only parse and present."""

from .. import compat  # noqa: F401 - it serves the old paths of modules that have moved
