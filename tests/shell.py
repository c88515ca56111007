"""Runs a test's command for real.

Wine has no PowerShell. There, the few commands that PowerShell spells as a POSIX shell does are
carried out in Python.
"""

import glob
import os
import re
import shutil
import subprocess
import sys

from astrpathcompass.readers.windows import common

# Commands that only PowerShell could run, each with one that has the same effect.
SAME_AS = {}


def run(command, cwd):
    """Returns what it printed."""
    if os.name != "nt":
        return _process(command, cwd, shell=True)
    if command.startswith(sys.executable):
        return _process(common.words(command), cwd)
    for part in re.split("&&|;", SAME_AS.get(command, command)):
        name, *words = common.words(part.replace("'", '"'))
        paths = [os.path.join(cwd, word) for word in words if word[0] not in "->"]
        paths = [found for path in paths for found in glob.glob(path) or [path]]
        if name == "cd":
            cwd = paths[0]
        elif name in ("mv", "cp") or (name == "cat" and ">" in words):
            for source in filter(os.path.exists, paths[:-1]):
                (shutil.move if name == "mv" else shutil.copy)(source, paths[-1])
        elif name == "rm":
            for path in paths:
                (shutil.rmtree if os.path.isdir(path) else os.unlink)(path)
        else:
            assert name in ("cat", "ls", "false"), f"{name} cannot be run here"
    return ""


def _process(command, cwd, **options):
    options |= {"capture_output": True, "encoding": "utf-8", "errors": "replace"}
    return subprocess.run(command, cwd=cwd, check=False, **options).stdout
