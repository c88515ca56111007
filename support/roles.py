"""What kind of file a path is, judged by its place and extension."""

from __future__ import annotations

import re

from . import paths

ROLES = ("code", "config", "log", "db", "skill", "misc")

_EXTENSIONS = {
    "code": "py pyi pyw ipynb js mjs cjs jsx ts tsx vue svelte html htm css scss less c h cc cpp "
    "cxx hpp cs go rs java kt scala swift dart rb php pl lua r jl sh bash zsh ps1 bat cmd sql",
    "config": "json jsonc json5 yaml yml toml ini cfg conf config cnf env properties xml plist "
    "service",
    "log": "log",
    "db": "db db3 sqlite sqlite3 duckdb mdb accdb rdb db-wal db-shm",
}
_BY_EXTENSION = {ext: role for role, listed in _EXTENSIONS.items() for ext in listed.split()}
_BY_NAME = (
    ("log", re.compile(r"\.log[.-](\d[\d._-]*)?(gz|xz|zst|zip|old)?$|^nohup\.out$")),
    ("config", re.compile(r"^\.env\b|^\.\w+(rc|config|ignore)$|^requirements.*\.txt$")),
    ("code", re.compile(r"^(makefile|dockerfile)$")),
)
_BY_FOLDER = (
    ("log", {"log", "logs"}),
    ("config", {"etc", "conf", "conf.d", "config", "configs", ".config"}),
)


def role_of(path: str) -> str:
    *folders, name = paths.parts(path.lower()) or [""]
    role = _BY_EXTENSION.get(paths.extension(path))
    role = role or next((role for role, pattern in _BY_NAME if pattern.search(name)), None)
    if name == "skill.md" or ("skills" in folders and role not in ("log", "db")):
        return "skill"
    return role or next((role for role, names in _BY_FOLDER if names & {*folders, name}), "misc")
