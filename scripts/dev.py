#!/usr/bin/env python3
"""Set up, try, test, measure and package Path Compass. Needs only Python 3.10 or later to start."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import project
import wine
from project import ROOT

_HOST_PYTHON = (3, 12)
# Each is the options of one `test`; together they are what a release is checked on.
_MATRIX = (
    "--all",
    "--stress",
    "--all --astrbot 4.27.0",
    "--all --python 3.10",
    "--all --python 3.14",
    "--all --windows",
)
# A file's tests stay together, since those of the host share one AstrBot. Unsorted, the long files
# start first.
_ON_TWO_CORES = ("--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    demo = commands.add_parser("demo", help="play a chat with a real AstrBot")
    demo.add_argument("--serve", action="store_true", help="leave it running")
    demo.add_argument("--zh", action="store_true", help="reply in Chinese")
    test = commands.add_parser("test", help="ruff, mypy and pytest; other arguments go to pytest")
    test.add_argument("--astrbot", metavar="VERSION", help="run the end-to-end tests on this one")
    test.add_argument("--python", metavar="3.N", help="run the tests that need no host on this one")
    test.add_argument("--windows", action="store_true", help="the same on Windows Python, in Wine")
    test.add_argument("--all", action="store_true", help="every test but the stress tests")
    test.add_argument("--stress", action="store_true", help="only the long load and benchmark runs")
    test.add_argument("--prepare", action="store_true", help="only install what that run needs")
    commands.add_parser("matrix", help="every test on each AstrBot, Python and system")
    archive = commands.add_parser("zip", help="write the archive for the console to dist/")
    archive.add_argument("--repo", type=_repository, metavar="URL", help="its home on GitHub")
    commands.add_parser(
        "bench", help="trial DIR, ranking FILE, cost, speed or long", add_help=False
    )
    commands.add_parser("crash", help="kill the plugin at random moments", add_help=False)
    options, rest = parser.parse_known_args()
    if rest and options.command in ("demo", "zip", "matrix"):
        parser.error(f"unknown arguments: {' '.join(rest)}")

    if options.command == "zip":
        print(project.build_zip(ROOT / "dist", options.repo))
        return 0
    if options.command == "bench":
        python = _environment() if rest[:1] in (["cost"], ["trial"]) else sys.executable
        return _run(python, "-m", "bench", *rest, cwd=Path.cwd())
    if options.command == "crash":
        return _run(sys.executable, "scripts/crash.py", *rest)
    if os.name == "nt":
        sys.exit("The demo and the tests drive AstrBot with POSIX signals. On Windows, use WSL.")
    if options.command == "demo":
        return _run(_environment(), "scripts/demo.py", *sys.argv[2:])
    if options.command == "matrix":
        return _matrix()
    if options.prepare:
        if options.windows:
            wine.prepare()
        else:
            _environment(options.astrbot, options.python)
        return 0
    rest = [*_ON_TWO_CORES, "-m", _markers(options), *rest]
    return wine.test(rest) if options.windows else _test(options.astrbot, options.python, rest)


def _markers(options: argparse.Namespace) -> str:
    """The tests that these options choose, as pytest's `-m` takes them."""
    if options.stress:
        return "stress"
    if options.all:
        return "not stress"
    if options.windows:
        return "not stress and not portable and not any_system"
    if options.astrbot or options.python:
        return "not stress and not portable"
    return "not stress and not slow"


def _repository(typed: str) -> str:
    """AstrBot updates the plugin from this address, and the market takes only GitHub's."""
    url = typed.strip().rstrip("/").removesuffix(".git")
    named = r"https?://(?:www\.)?github\.com/([\w-]+/[\w.-]*\w[\w.-]*)"
    if not (found := re.fullmatch(named, url, re.ASCII | re.IGNORECASE)):
        raise argparse.ArgumentTypeError(f"{typed} is not like https://github.com/OWNER/NAME")
    return f"https://github.com/{found[1]}"


def _matrix() -> int:
    for options in _MATRIX:
        print(f"\n== test {options}", flush=True)
        if code := _run(sys.executable, "scripts/dev.py", "test", *options.split()):
            return code
    return 0


def _test(astrbot: str | None, version: str | None, rest: Sequence[str]) -> int:
    if astrbot:
        return _run(_environment(astrbot=astrbot), "-m", "pytest", "tests/e2e", *rest)
    if version:
        return _run(_environment(version=version), "-m", "pytest", "--ignore=tests/e2e", *rest)
    python = _environment()
    return (
        _run(python, "-m", "ruff", "check", ".")
        or _run(python, "-m", "ruff", "format", "--check", ".")
        or _mypy(python)
        or _run(python, "-m", "pytest", *rest)
    )


def _mypy(python: str) -> int:
    """On a copy, since mypy names a package after its folder and a clone may have any name."""
    with tempfile.TemporaryDirectory() as scratch:
        project.copy_plugin(Path(scratch, project.NAME))
        shutil.copytree(ROOT / "scripts", scratch, dirs_exist_ok=True)
        config = [f"--config-file={ROOT / 'pyproject.toml'}", f"--cache-dir={ROOT / '.mypy_cache'}"]
        return _run(python, "-m", "mypy", "--strict", *config, ".", cwd=Path(scratch))


def _environment(astrbot: str | None = None, version: str | None = None) -> str:
    """The interpreter of a virtual environment that has what is asked for, made if need be."""
    wanted = _requirements()
    if astrbot or version:
        wanted = [name for name in wanted if not name.startswith(("astrbot", "ruff", "mypy"))]
        wanted += [f"astrbot=={astrbot}"] if astrbot else []
    suffix = f"-astrbot-{astrbot}" if astrbot else f"-python-{version}" if version else ""
    folder = ROOT / f".venv{suffix}"
    python, receipt = str(folder / "bin" / "python"), folder / "installed.txt"
    if not _suits(python, version):
        base = next((found for found in _pythons() if _suits(found, version)), None)
        if base is None:
            sys.exit(
                f"No working Python {version or '3.12 or later, which AstrBot needs,'} was found on"
                " PATH or under pyenv, uv or conda. Install one, or name it in $PYTHON."
            )
        print(f"Making {folder.name} with {base}", flush=True)
        if _run(base, "-m", "venv", "--clear", str(folder)):
            shutil.rmtree(folder, ignore_errors=True)
            sys.exit(f"{base} cannot make a virtual environment. On Debian, install python3-venv.")
    if not receipt.exists() or receipt.read_text().split() != wanted:
        print(f"Installing {' '.join(wanted)} (a few minutes, once)", flush=True)
        if uv := shutil.which("uv"):  # it takes seconds where pip takes minutes
            command = [uv, "pip", "install", "--quiet", "--python", python, *wanted]
        else:
            command = [python, "-m", "pip", "install", "--quiet", *wanted]
        pip = subprocess.run(command, capture_output=True, text=True, check=False)
        if pip.returncode:
            sys.exit(f"{pip.stderr[-3000:]}\npip failed; it needs to reach a package index.")
        receipt.write_text("\n".join(wanted))
    return python


def _requirements() -> list[str]:
    """Python 3.10 has no TOML reader, and this list is all that we need of the file."""
    listed = (ROOT / "pyproject.toml").read_text("utf-8").partition("dev = [")[2].partition("]")[0]
    return re.findall(r'"([^"]+)"', listed)


def _pythons() -> Iterator[str]:
    yield from filter(None, (os.environ.get("PYTHON"), sys.executable))
    home, folders = Path.home(), os.get_exec_path()
    for manager in (
        Path(os.environ.get("PYENV_ROOT", home / ".pyenv"), "versions"),
        home / ".local/share/uv/python",
        *home.glob("*conda*/envs"),
    ):
        folders += map(str, sorted(manager.glob("*/bin")))
    for name in (*(f"python3.{minor}" for minor in (12, 13, 14, 10, 11)), "python3", "python"):
        yield from (os.path.join(folder, name) for folder in folders)


def _suits(python: str, version: str | None) -> bool:
    """By running it: a pyenv shim is on PATH whether or not it works."""
    probe = "import sqlite3, ssl, sys; print(*sys.version_info[:2], sep='.')"
    try:
        found = subprocess.run([python, "-c", probe], capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return False
    if version:
        return found.stdout.strip() == version
    return tuple(map(int, re.findall(r"\d+", found.stdout))) >= _HOST_PYTHON


def _run(*command: str, cwd: Path = ROOT) -> int:
    env = {**os.environ, "PYTHONPATH": str(ROOT / "scripts")} if "bench" in command else None
    with subprocess.Popen(command, cwd=cwd, env=env) as child:
        # Ctrl-C reaches the child too, which has its own cleaning up to do.
        before = signal.signal(signal.SIGINT, signal.SIG_IGN)
        code = child.wait()
        signal.signal(signal.SIGINT, before)
        return code


if __name__ == "__main__":
    sys.exit(main())
