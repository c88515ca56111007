"""Where the plugin's files are, and how to import them from outside AstrBot."""

from __future__ import annotations

import shutil
import sys
import types
import zipfile
from pathlib import Path

NAME = "astrpathcompass"
ROOT = Path(__file__).resolve().parents[1]

# What the plugin needs at run time, and its docs.
_SHIPPED = (
    "main.py",
    "capture.py",
    "db.py",
    "sweeper.py",
    "frontends/**/*.py",
    "operations/**/*.py",
    "support/**/*.py",
    "support/hanzi.txt",
    "skills/*/*.md",
    "skills/*/scripts/*.py",
    "pages/*/*.*",
    ".astrbot-plugin/i18n/*.json",
    "_conf_schema.json",
    "metadata.yaml",
    "logo.png",
    "LICENSE",
    "README*.md",
    "CHANGELOG.md",
    "docs/*.md",
    "docs/*.png",
)


def shipped_files() -> list[str]:
    found = (file for pattern in _SHIPPED for file in ROOT.glob(pattern))
    return sorted(file.relative_to(ROOT).as_posix() for file in found if file.name[0] != ".")


def copy_plugin(target: Path) -> Path:
    for name in shipped_files():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, target / name)
    return target


def build_zip(folder: Path) -> Path:
    """The same bytes from the same sources: no dates, owners or line endings of this machine."""
    lines = (ROOT / "metadata.yaml").read_text("utf-8").splitlines()
    version = next(line for line in lines if line.startswith("version:")).split('"')[1]
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"{NAME}-{version}.zip"
    with zipfile.ZipFile(target, "w") as archive:
        for name in shipped_files():
            entry = zipfile.ZipInfo(f"{NAME}/{name}", date_time=(1980, 1, 1, 0, 0, 0))
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            content = (ROOT / name).read_bytes()
            if not name.endswith(".png"):
                content = content.replace(b"\r\n", b"\n")
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=9)
    return target


def load() -> None:
    """Make the repository importable as ``astrpathcompass``, whatever its folder is called."""
    package = sys.modules.setdefault(NAME, types.ModuleType(NAME))
    package.__path__ = [str(ROOT)]
