"""What only callers written for release 1.0.0 need. The plugin's own commands do without it."""

from __future__ import annotations

import re


def takes_value(usage: str, option: str) -> bool | None:
    """For a ``Syntax`` that declares no options, and shows them as ``--name`` or ``--name N``."""
    found = re.search(rf"--{re.escape(option)}(?![\w-])( [A-Z0-9])?", usage)
    return bool(found[1]) if found else None
