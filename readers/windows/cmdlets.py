"""How PowerShell's cmdlets and .NET's methods take their arguments."""

import re

from ..file_effects import MAY_WRITE, READS, REPLACES, WRITES, Access
from ..found_paths import Values

_ALIASES = {
    "set-location": "cd chdir sl",
    "push-location": "pushd",
    "pop-location": "popd",
    "move-item": "move mv mi",
    "rename-item": "ren rni",
    "copy-item": "copy cp cpi",
    "select-string": "sls",
    "get-content": "gc cat type",
    "add-content": "ac",
    "tee-object": "tee",
    "get-childitem": "gci ls dir",
    "get-item": "gi",
    "new-item": "ni mkdir md",
    "remove-item": "ri rm del erase rmdir rd",
    "invoke-item": "ii",
    "start-process": "start saps",
    "invoke-webrequest": "iwr",
    "invoke-restmethod": "irm",
    "write-output": "write echo",
    "foreach-object": "foreach %",
    "where-object": "where ?",
    "select-object": "select",
    "sort-object": "sort",
    "no-command": "if elseif else while switch try catch finally return throw function param"
    " for do",
}
NAMES = {alias: name for name, aliases in _ALIASES.items() for alias in aliases.split()}
# A name with another start is a program, such as yt-dlp.
VERBS = (
    "add clear compare compress convert convertfrom convertto copy expand export foreach format get"
    " group import install invoke join measure move new no out pop push read remove rename resolve"
    " restart select send set sort split start stop tee test unblock update wait where write"
).split()

_READING = re.compile(
    r"(compare|convertfrom|convertto|foreach|format|get|group|join|measure|no|remove|resolve"
    r"|select|sort|split|test|wait|where|write)-\w+|start-sleep|import-csv|out-(string|null|host)"
)
_WRITING = re.compile(r"add-content|new-item")
_REPLACING = re.compile(r"(set|clear)-content|out-file|tee-object|export-\w+")

# What each cmdlet's unnamed arguments are, in order.
_POSITIONS = {
    name: positions
    for names, positions in {
        "move-item copy-item compress-archive expand-archive": ("path", "destination"),
        "rename-item": ("path", "newname"),
        "select-string": ("pattern", "path"),
        "join-path": ("path", "childpath", "additionalchildpath"),
        "start-process": ("path", "argumentlist"),
        "write-output": ("inputobject",),
        "set-location push-location get-content set-content add-content clear-content out-file"
        " tee-object get-childitem get-item new-item remove-item test-path resolve-path split-path"
        " invoke-item import-csv export-csv import-clixml export-clixml get-filehash get-acl"
        " get-itemproperty unblock-file format-hex start-transcript": ("path",),
    }.items()
    for name in names.split()
}
_SYNONYMS = {
    "literalpath": "path",
    "filepath": "path",
    "destinationpath": "destination",
    "dest": "destination",
    "args": "argumentlist",
}
PATH_PARAMETERS = (
    "path destination outfile infile workingdirectory redirectstandardoutput redirectstandarderror"
    " redirectstandardinput"
).split()
_SWITCHES = frozenset(
    "recurse r force raw append nonewline file directory hidden wait passthru simplematch"
    " casesensitive notmatch list quiet allmatches notypeinformation usebasicparsing whatif verbose"
    " nonewwindow noclobber update resolve parent leaf asbytestream".split()
)

# How many leading arguments of each method are paths.
METHODS = dict.fromkeys(
    "readalltext readalllines readallbytes readlines writealltext writealllines writeallbytes"
    " appendalltext appendalllines open openread openwrite opentext createtext exists delete"
    " createdirectory getfiles getdirectories fromfile load save saveas".split(),
    1,
) | dict.fromkeys("copy extracttodirectory createfromdirectory downloadfile".split(), 2)
# What [Environment]::GetFolderPath gives: an environment variable, and a folder inside it.
SPECIAL_FOLDERS = {
    "desktop": ("userprofile", "Desktop"),
    "desktopdirectory": ("userprofile", "Desktop"),
    "mydocuments": ("userprofile", "Documents"),
    "personal": ("userprofile", "Documents"),
    "mypictures": ("userprofile", "Pictures"),
    "mymusic": ("userprofile", "Music"),
    "myvideos": ("userprofile", "Videos"),
    "userprofile": ("userprofile", ""),
    "applicationdata": ("appdata", ""),
    "localapplicationdata": ("localappdata", ""),
    "commonapplicationdata": ("programdata", ""),
}


def access(name: str) -> Access:
    """Tell what a cmdlet does with its paths. MAY_WRITE means that it may write others too."""
    if _READING.fullmatch(name):
        return READS
    if _REPLACING.fullmatch(name):
        return REPLACES
    return WRITES if _WRITING.fullmatch(name) else MAY_WRITE


def bind(name: str, arguments: list[Values]) -> dict[str, Values]:
    """Match a cmdlet's arguments to its parameters, by name or by position."""
    given: dict[str, Values] = {}
    unnamed = []
    waiting = ""
    for argument in arguments:
        if option := re.fullmatch(r"-([A-Za-z]+)(?::(.*))?", argument[0], re.DOTALL):
            parameter = _SYNONYMS.get(option[1].lower(), option[1].lower())
            is_switch = parameter in _SWITCHES or (name, parameter) == ("get-childitem", "name")
            waiting = "" if option[2] or is_switch else parameter
            given[parameter] = [option[2]] if option[2] else []
        elif waiting:
            given[waiting], waiting = argument, ""
        else:
            unnamed.append(argument)
    free = (position for position in _POSITIONS.get(name, ()) if position not in given)
    return given | dict(zip(free, unnamed, strict=False))
