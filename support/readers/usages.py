"""How common programs read their arguments. A program not listed takes every operand as a path."""

from __future__ import annotations

from typing import NamedTuple


class Usage(NamedTuple):
    """Options are listed with spaces between them."""

    text: str = ""  # options whose value is not a path
    path: str = ""  # options whose value is one
    pairs: str = ""  # options followed by two values that are not paths
    skip: int = 0  # leading operands that are not paths, such as a pattern or a mode
    instead: str = ""  # options that take the place of those operands
    most: int | None = None  # how many operands after them can be paths
    named: bool = False  # bare words are subcommands or packages, not files
    chdir: str = ""  # options that name the folder it works in
    wraps: bool = False  # the operands are another command
    language: str = ""  # it is an interpreter that we can read…
    code: str = ""  # …and these options carry the program


_GREP = "-e --regexp -A -B -C -m -d -D --max-count --context --after-context --before-context"

_TABLE = {
    "echo printf print which whereis type hash alias unalias set shift exit return break continue"
    " trap true false : sleep kill pkill pgrep killall ps top ping dig nslookup host nc tr seq"
    " expr let yes date basename dirname man help id whoami uname hostname printenv ulimit umask"
    " wait case esac function getopts systemctl service journalctl useradd usermod groupadd passwd"
    " ip ifconfig netstat ss adb redis-cli tmux screen": Usage(most=0),
    "grep egrep fgrep zgrep": Usage(_GREP, "-f --file", skip=1, instead="-e --regexp -f --file"),
    "rg ag ack": Usage(
        f"{_GREP} -g -t -T -r -M -j --type --type-not --replace --max-depth --sort",
        "-f --file",
        skip=1,
        instead="-e --regexp -f --file --files",
    ),
    "fd fdfind": Usage("-e -t -d -E --extension --type", skip=1),
    "sed gsed": Usage(
        "-e --expression -l", "-f --file", skip=1, instead="-e --expression -f --file"
    ),
    "awk gawk mawk": Usage("-F -v", "-f", skip=1, instead="-f"),
    "jq yq": Usage("--indent", "-f", pairs="--arg --argjson", skip=1, instead="-f"),
    "perl ruby node php lua rscript osascript": Usage("-e -E --eval -I -M"),
    "head tail": Usage("-n -c --lines --bytes"),
    "cut": Usage("-d -f -c -b"),
    "sort": Usage("-t -k -S", "-o"),
    "diff": Usage("-U -C -I -x --label"),
    "ls tree du": Usage("-I --max-depth"),
    "stat": Usage("-c --printf"),
    "mkdir install": Usage("-m"),
    "touch": Usage("-d -t"),
    "truncate": Usage("-s"),
    "mv": Usage("-S", "-t --target-directory"),
    "chmod chown chgrp": Usage(skip=1, instead="--reference"),
    "sqlite3 duckdb": Usage("-cmd -separator -c", "-init", most=1),
    "psql mysql": Usage(path="-f --file", most=0),
    "tar": Usage(path="-f --file -C --directory -T"),
    "zip unzip": Usage("-x -P"),
    "curl": Usage(
        "-d --data --data-raw --data-binary --json -F --form -H --header -X -u -A -w -e -x -b",
        "-o --output -T --upload-file -K",
        named=True,
    ),
    "wget": Usage(path="-O -o -P -i --output-document", most=0),
    "ssh": Usage("-p -o -l -L -R -J", "-i -F", most=0),
    # Their operands are paths in a container, not on this disk.
    "docker podman docker-compose kubectl": Usage(
        path="-f --file --filename --env-file --kubeconfig", most=0
    ),
    "gcc g++ cc clang clang++": Usage("-I -L -D -l -x", "-o"),
    "pytest py.test": Usage("-k -m -W -p -n -o --tb --maxfail --deselect --cov"),
    "git": Usage("-c", chdir="-C"),
    "git-subcommand": Usage("-m -b -B -S -G -L --author --since --until"),
    "make": Usage(path="-f", named=True, chdir="-C --directory"),
    "pip uv poetry conda mamba npm npx pnpm yarn cargo go mvn gradle dotnet apt apt-get yum dnf apk"
    " brew gh": Usage(path="-r --requirement", named=True),
    "sudo doas": Usage("-u -g -p", wraps=True),
    "env": Usage("-u", chdir="-C", wraps=True),
    "timeout": Usage("-s -k", skip=1, wraps=True),
    "xargs": Usage("-n -I -P -d -L -s", "-a", wraps=True),
    "time nohup exec setsid stdbuf nice watch busybox": Usage("-n", wraps=True),
    "command": Usage(wraps=True),
    "python pypy py ipython": Usage("-W -X", language="python", code="-c"),
    "sh bash zsh dash ksh ash su": Usage("-o -O", language="shell", code="-c"),
    "pwsh powershell": Usage(
        "-ExecutionPolicy -EncodedCommand",
        "-File",
        language="powershell",
        code="-Command -command -c",
    ),
}
USAGES = {name: usage for names, usage in _TABLE.items() for name in names.split()}

# Options that carry free text or a pattern in whichever program they appear.
TEXT_OPTIONS = frozenset(
    "--include --exclude --exclude-dir --ignore-glob --glob --iglob --grep --pattern --filter"
    " --message --title --body --text --query --format --pretty --password --token --url"
    " --pythonpath --classpath -classpath -cp".split()
)
