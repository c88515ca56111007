"""What common programs can write. One that is not listed may write anything."""

from typing import NamedTuple

from .file_effects import MAY_WRITE, READS, REPLACES, WRITES, Access


class Writing(NamedTuple):
    """Which files one program can write. Each string is a space-separated list of options."""

    operands: Access = MAY_WRITE
    is_closed: bool = False  # it writes nothing but what its arguments name
    target: int | None = None  # the one operand that it writes, from the start or the end
    to_target: Access = REPLACES
    in_place: str = ""  # options that make it write its operands
    outputs: str = "-o --out --output --outfile --output-file"  # options that name what it writes
    copies: bool = False  # into the target, if that is a folder


_READER = Writing(READS, is_closed=True, outputs="")
_TABLE = {
    "cat tac head tail less more bat nl wc od hexdump strings file stat ls du df readlink realpath"
    " grep egrep fgrep zgrep zcat rg ag ack find diff cmp comm cut paste join column rev"
    " fold jq md5sum sha1sum sha256sum sha512sum cksum ffprobe identify pdfinfo lsof test [ [["
    " rm rmdir chmod chown chgrp git:grep git:status git:log git:diff git:show git:blame"
    # These take no paths.
    " echo printf which whereis type set shift exit return break continue true false : sleep kill"
    " pkill pgrep killall ps top free uptime ping tr seq expr date basename dirname id whoami uname"
    " hostname printenv pwd wait disown case esac netstat ss journalctl systemctl"
    " docker:ps docker:logs docker:images docker:inspect compose:ps compose:logs"
    " kubectl:logs": _READER,
    "sort tree base64 iconv": _READER._replace(outputs="-o --output"),
    "sed gsed yq": _READER._replace(in_place="-i --in-place --inplace"),
    "awk gawk mawk": Writing(READS, in_place="-i", outputs=""),
    "fd fdfind json.tool": Writing(READS, outputs=""),
    "perl ruby": Writing(in_place="-i"),
    "tee touch truncate mkdir dos2unix unix2dos": Writing(WRITES, is_closed=True),
    "mv git:mv": Writing(is_closed=True),
    "cp install rsync scp": Writing(READS, is_closed=True, target=-1, copies=True),
    "ln": Writing(READS, is_closed=True, target=-1, to_target=WRITES, copies=True),
    "ffmpeg convert magick": Writing(target=-1, outputs=""),
    "zip": Writing(READS, target=0, to_target=WRITES, outputs=""),
    "7z 7za 7zr 7zz unrar unzip tar": Writing(outputs=""),
    "wget": Writing(outputs="-O -o --output-document"),
}
WRITINGS = {name: writing for names, writing in _TABLE.items() for name in names.split()}
# They start a program that runs on after they have returned.
DETACHERS = frozenset("nohup setsid screen tmux".split())
