"""The tests that need no AstrBot, on Windows CPython under Wine, in code page 936.

Needs root, micromamba, and Debian's wine, wine64, locales and iproute2.
"""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from project import ROOT

_FOLDER = ROOT / ".venv-windows"
_PYTHON = _FOLDER / "python"
_RECEIPT = _FOLDER / "installed.txt"
_PACKAGES = ("pytest", "pytest-asyncio", "pytest-xdist", "hypothesis", "pyyaml", "colorama")
_NOT_COPIED = shutil.ignore_patterns(
    ".git", ".venv*", ".*_cache", ".hypothesis", "__pycache__", "dist", "data"
)


def prepare() -> None:
    needed = ("wine", "wineserver", "micromamba", "localedef", "unshare", "ip")
    if missing := [program for program in needed if not shutil.which(program)]:
        sys.exit(f"Not found: {' '.join(missing)}. {__doc__.splitlines()[-1]}")
    if not _RECEIPT.exists() or _RECEIPT.read_text().split() != list(_PACKAGES):
        _set_up()


def test(arguments: Sequence[str]) -> int:
    prepare()
    with tempfile.TemporaryDirectory(dir=_FOLDER / "prefix/drive_c") as scratch:
        copy = shutil.copytree(ROOT, Path(scratch, "plugin"), ignore=_NOT_COPIED)
        # In memory, since the tests write and remove thousands of small databases.
        mount = "mkdir ../m && mount -t tmpfs tmpfs ../m"
        temp = f"--basetemp=C:\\{Path(scratch).name}\\m\\t"
        pytest = ["wine", str(_PYTHON / "python.exe"), "-m", "pytest", "--ignore=tests/e2e", temp]
        return _offline(f"{mount} && {shlex.join([*pytest, *arguments])}", copy)


def _set_up() -> None:
    print(f"Making {_FOLDER.name} (a minute and 1.6 GB, once)", flush=True)
    shutil.rmtree(_FOLDER, ignore_errors=True)
    for name in ("home", "locale"):
        (_FOLDER / name).mkdir(parents=True)
    packages = _PYTHON / "Lib/site-packages"
    conda = "micromamba create -q -y --platform win-64 --override-channels -c conda-forge"
    pip = "-m pip install -q --platform win_amd64 --python-version 3.12 --only-binary=:all:"
    for command in (
        [*conda.split(), "-p", str(_PYTHON), "python=3.12"],
        [sys.executable, *pip.split(), "--target", str(packages), *_PACKAGES],
        ["localedef", "-i", "zh_CN", "-f", "UTF-8", str(_FOLDER / "locale/zh_CN.UTF-8")],
    ):
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    # Wine aborts in these two, and Python does without them.
    (_PYTHON / "DLLs/_wmi.pyd").unlink()
    (packages / "sitecustomize.py").write_text("import _winapi\ndel _winapi.CopyFile2\n")
    if _offline("wine wineboot -i && wine winecfg -v win10", _FOLDER):
        sys.exit("Wine could not be set up.")
    _RECEIPT.write_text("\n".join(_PACKAGES))


def _offline(command: str, cwd: Path) -> int:
    """With loopback as its only network, and with this Wine's server ended afterwards."""
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(_FOLDER / "home"),  # or Wine links into the real one
        "WINEPREFIX": str(_FOLDER / "prefix"),
        "WINEDEBUG": "-all",
        # Wine's own C runtime reports a contended file lock as no error at all.
        # Its mount manager takes four fifths of each stat, only to fill in st_dev.
        "WINEDLLOVERRIDES": "mscoree,mshtml,mountmgr.sys=;ucrtbase=n,b",
        "LOCPATH": str(_FOLDER / "locale"),
        "LC_ALL": "zh_CN.UTF-8",  # which gives code page 936
    }
    script = f"ip link set lo up && {command}; code=$?; wineserver -k; wineserver -w; exit $code"
    with subprocess.Popen(
        ["unshare", "--net", "--mount", "sh", "-c", script],
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as wine:
        for line in wine.stdout or ():
            print(line.decode("gbk", "replace").rstrip(), flush=True)
    return wine.returncode
