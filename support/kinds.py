"""What kind of file a path is to a person, judged by its extension."""

from __future__ import annotations

from . import paths

FOLDER = "folder"
_EXTENSIONS = {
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
KINDS = (*_EXTENSIONS, FOLDER)
_BY_EXTENSION = {ext: kind for kind, listed in _EXTENSIONS.items() for ext in listed.split()}


def kind_of(name: str) -> str:
    """Empty for none. Only the disk can tell a folder."""
    return _BY_EXTENSION.get(paths.extension(name), "")
