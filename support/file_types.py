"""A path's kind (what it is to a person) and its role (what it is to a program), by its name."""

import re

from . import paths

FOLDER = "folder"
# What systems and editors leave beside a file: macOS's twins, Office's locks, folder settings.
LITTER = "litter"
_LITTER = re.compile(
    r"/__macosx(/|$)|/(\._|~\$|\.~lock\.)[^/]*$|/(\.ds_store|thumbs\.db|desktop\.ini)$"
)
# What a browser, a chat program or a file manager adds to the name of a second copy.
COPY_NUMBER = r" ?\(\d{1,3}\)"
_COPY_MARK = rf"{COPY_NUMBER}|(?: - |[ 的-])?副本\d*|(?: - | )copy"
_COPY = re.compile(rf"(?<=.)(?:{_COPY_MARK}| \d\d?){{1,4}}(?=(\.[a-z]\w*)*$)")
_KINDS = {
    "sheet": "xlsx xls xlsm xlsb csv tsv ods et numbers",
    "document": "docx doc odt rtf wps pages md markdown txt rst tex",
    "slides": "pptx ppt ppsx pps odp dps",
    "pdf": "pdf ofd",
    "image": "png jpg jpeg gif webp bmp svg tif tiff heic heif avif ico psd dng cr2 nef arw",
    "video": "mp4 mkv mov avi webm flv wmv m4v mpg mpeg rmvb 3gp",
    "audio": "mp3 wav flac m4a aac ogg opus wma ape amr silk mid",
    "archive": "zip rar 7z tar gz tgz bz2 xz zst",
    "ebook": "epub mobi azw3 fb2",
    "subtitles": "srt ass ssa vtt lrc",
    "installer": "exe msi apk dmg pkg deb rpm appimage iso",
    "font": "ttf otf ttc woff woff2",
    "script": "py sh bash zsh ps1 bat cmd js mjs rb pl lua",
    "webpage": "html htm mhtml",
}
KINDS = (*_KINDS, FOLDER)
_KIND_BY_EXTENSION = {ext: kind for kind, listed in _KINDS.items() for ext in listed.split()}

_ROLES = {
    "code": "py pyi pyw ipynb js mjs cjs jsx ts tsx vue svelte html htm css scss less c h cc cpp "
    "cxx hpp cs go rs java kt scala swift dart rb php pl lua r jl sh bash zsh ps1 bat cmd sql",
    "config": "json jsonc json5 yaml yml toml ini cfg conf config cnf env properties xml plist "
    "service",
    "log": "log",
    "db": "db db3 sqlite sqlite3 duckdb mdb accdb rdb db-wal db-shm",
}
ROLES = (*_ROLES, "skill", "misc")
_ROLE_BY_EXTENSION = {ext: role for role, listed in _ROLES.items() for ext in listed.split()}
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
    role = _ROLE_BY_EXTENSION.get(paths.extension(path))
    role = role or next((role for role, pattern in _BY_NAME if pattern.search(name)), None)
    if name == "skill.md" or ("skills" in folders and role not in ("log", "db")):
        return "skill"
    return role or next((role for role, names in _BY_FOLDER if names & {*folders, name}), "misc")


def is_litter(path: str) -> bool:
    return _LITTER.search(path.lower().replace("\\", "/")) is not None


def original_of(folded_name: str) -> str:
    """The name that this one is a copy of: 课表.xlsx for 课表 (1).xlsx. Empty if it is no copy."""
    original, marks = _COPY.subn("", folded_name, 1)
    return original if marks else ""


def kind_of(name: str) -> str:
    """The kind that the extension gives, or empty. Only the disk can tell a folder."""
    return _KIND_BY_EXTENSION.get(paths.extension(name), "")
