#!/usr/bin/env python3
"""Search Path Compass's index. Try --help."""

import gc
import importlib
import io
import sys
import types
from os import path

root = path.dirname(path.dirname(path.dirname(path.dirname(path.abspath(__file__)))))
if sys.version_info < (3, 10):  # noqa: UP036 - it runs under whichever Python the shell finds
    sys.exit("[Compass] This script needs Python 3.10 or later.")
if not path.isfile(path.join(root, "frontends", "script", "cli.py")):
    if isinstance(sys.stderr, io.TextIOWrapper):  # as the script's other output is
        sys.stderr.reconfigure(encoding="utf-8")
    sys.exit(
        "[罗盘] 这里（沙箱）读不到索引，请管理员打开 llm_tool_enabled。"
        " The index is out of reach here (a sandbox); ask an admin to turn on llm_tool_enabled."
    )

# Loaded as a package, so that its relative imports work whatever the folder is called.
package = sys.modules["astrpathcompass"] = types.ModuleType("astrpathcompass")
package.__path__ = [root]
# Modules are never garbage, and to look through them for any would slow the start and the exit.
gc.disable()
cli = importlib.import_module("astrpathcompass.frontends.script.cli")
gc.freeze()
gc.enable()
sys.exit(cli.main(sys.argv[1:]))
