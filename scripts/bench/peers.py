"""zoxide and fzf on the same paths and queries, where they are installed."""

from __future__ import annotations

import os
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from .timing import process


def prepare(paths: Sequence[str], scratch: Path) -> dict[str, Callable[[Sequence[str]], float]]:
    """For each peer, a function that times one query."""
    peers: dict[str, Callable[[Sequence[str]], float]] = {}
    scratch.mkdir()
    if zoxide := shutil.which("zoxide"):
        listing = scratch / "z.txt"
        listing.write_text("".join(f"{path}|1|{int(time.time())}\n" for path in paths), "utf-8")
        env = {**os.environ, "_ZO_DATA_DIR": str(scratch), "_ZO_MAXAGE": "1000000000"}
        env["_Z_DATA"] = str(listing)
        # The syntax of its import has changed twice.
        forms = (["z"], ["--from=z", str(listing)], [str(listing)])
        if not any(_works([zoxide, "import", *form], env) for form in forms):
            raise RuntimeError("zoxide did not take the paths")
        # --all, where it exists, spares zoxide from rejecting each match for not being a folder.
        query = [zoxide, "query", *(["--all"] * _works([zoxide, "query", "--all", "py"], env))]
        peers["zoxide query"] = lambda words: process([*query, "--", *words], env=env)
    if fzf := shutil.which("fzf"):
        lines = "\n".join(paths).encode()
        peers["fzf --filter"] = lambda words: process([fzf, "-f", " ".join(words)], input=lines)
    return peers


def _works(command: list[str], env: dict[str, str]) -> bool:
    return subprocess.run(command, env=env, capture_output=True, check=False).returncode == 0
