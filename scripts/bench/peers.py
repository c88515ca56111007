"""zoxide and fzf on the same paths and queries, where they are installed."""

from __future__ import annotations

import os
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from .timing import process


def measure(
    paths: Sequence[str], queries: Sequence[Sequence[str]], scratch: Path
) -> Iterator[tuple[str, list[float]]]:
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
        yield "zoxide query", [process([*query, "--", *words], env=env) for words in queries]
    if fzf := shutil.which("fzf"):
        lines = "\n".join(paths).encode()
        times = [process([fzf, "--filter=" + " ".join(words)], input=lines) for words in queries]
        yield "fzf --filter", times


def _works(command: list[str], env: dict[str, str]) -> bool:
    return subprocess.run(command, env=env, capture_output=True, check=False).returncode == 0
