"""Where the plugin's files are, and how to import them from outside AstrBot."""

from __future__ import annotations

import posixpath
import re
import shutil
import sys
import types
import zipfile
from pathlib import Path

NAME = "astrpathcompass"
ROOT = Path(__file__).resolve().parents[1]

_LAYERS = ("frontends", "operations", "readers", "search", "store", "formats", "support")
# What the plugin needs at run time, and its docs.
_SHIPPED = (
    "main.py",
    "capture.py",
    "db.py",
    "sweeper.py",
    *(f"{layer}/**/*.{ending}" for layer in _LAYERS for ending in ("py", "txt")),
    "skills/*/*.md",
    "skills/*/scripts/*.py",
    "pages/*/*.*",
    ".astrbot-plugin/i18n/*.json",
    "_conf_schema.json",
    "metadata.yaml",
    "logo.png",
    "LICENSE",
    "NOTICE",
    "README.md",
    "CHANGELOG.md",
    "docs/*.md",
    "docs/*.png",
)
# The console shows README.md alone, so in the archive the guide follows it there.
_IN_CONSOLE = ("README.md", "docs/guide_zh.md")


def shipped_files() -> list[str]:
    found = (file for pattern in _SHIPPED for file in ROOT.glob(pattern))
    return sorted(file.relative_to(ROOT).as_posix() for file in found if file.name[0] != ".")


def version() -> str:
    metadata = (ROOT / "metadata.yaml").read_text("utf-8")
    [found] = re.findall(r'^version: "(.+)"', metadata, re.MULTILINE)
    return str(found)


def copy_plugin(target: Path) -> Path:
    for name in shipped_files():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, target / name)
    return target


def build_zip(folder: Path, repo: str | None = None) -> Path:
    """The same bytes from the same sources: no dates, owners or line endings of this machine."""
    metadata = (ROOT / "metadata.yaml").read_text("utf-8")
    if repo:
        metadata = re.sub(r"(?m)^repo:.*\n?", "", metadata).rstrip() + f"\nrepo: {repo}\n"
    rewritten = {
        "README.md": "\n---\n\n".join(map(_without_relative_links, _IN_CONSOLE)),
        "metadata.yaml": metadata,
    }
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"{NAME}-{version()}.zip"
    with zipfile.ZipFile(target, "w") as archive:
        for name in shipped_files():
            entry = zipfile.ZipInfo(f"{NAME}/{name}", date_time=(1980, 1, 1, 0, 0, 0))
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            content = rewritten[name].encode() if name in rewritten else (ROOT / name).read_bytes()
            if not name.endswith(".png"):
                content = content.replace(b"\r\n", b"\n")
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=9)
    return target


def _without_relative_links(name: str) -> str:
    """The console resolves none, so a link becomes the name of a file in the plugin's folder."""

    def as_text(link: re.Match[str]) -> str:
        file = posixpath.normpath(posixpath.join(posixpath.dirname(name), link[2]))
        return f"{link[1]} (`{file}`)" if file not in _IN_CONSOLE else link[1]

    text = re.sub(r"!\[.*\]\(.*\)\n+", "", (ROOT / name).read_text("utf-8"))
    return re.sub(r"\[([^][]*)\]\((?!https:)([^)#]+)[^)]*\)", as_text, text)


def load() -> None:
    """Make the repository importable as ``astrpathcompass``, whatever its folder is called."""
    package = sys.modules.setdefault(NAME, types.ModuleType(NAME))
    package.__path__ = [str(ROOT)]
