"""One module per use case. Chat, script, page and tool all go through these."""

from .. import compat  # noqa: F401 - it serves the old paths of modules that have moved
