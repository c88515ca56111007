"""How common programs read their arguments. A program not listed takes every operand as a path."""

from typing import NamedTuple


class Usage(NamedTuple):
    """How one program reads its arguments. Each string is a space-separated list of options."""

    text: str = ""  # options whose value is not a path
    path: str = ""  # options whose value is one
    pairs: str = ""  # options followed by two values that are not paths
    skip: int = 0  # leading operands that are not paths, such as a pattern or a mode
    instead: str = ""  # options that take the place of the skipped operands
    most: int | None = None  # how many of the other operands can be paths
    named: bool = False  # bare words are subcommands or packages, not files
    chdir: str = ""  # options that name the folder it works in
    wraps: bool = False  # the operands are another command
    language: str = ""  # of the code that it runs, if we have a reader for that
    code: str = ""  # options whose value is code to run
    flags: str = ""  # text options, here or in TEXT_OPTIONS, that never take the next word
    rebase: str = ""  # options that name the folder of the operands after them, and of no option
    family: str = ""  # the first operand is a subcommand, listed as "family:name" or "family:*"
    remote: bool = False  # an operand such as name:path is on another disk
    login: str = ""  # options that start the command in another user's home
    into: str = ""  # options that name the folder of the file that its output option names
    mounts: str = ""  # options whose value is a path of the host and one in a container
    stops: bool = False  # what follows the first operand is another program's


_GREP = (
    "-e --regexp -A -B -C -m -d -D --max-count --context --after-context --before-context --label"
    " --binary-files --directories --devices --group-separator"
)
_RG = (
    "-E --encoding -g -t -T -r -M -j --type --type-not --type-add --type-clear --replace --color"
    " --colors --max-depth --max-columns --max-filesize --sort --sortr --threads --engine --pre"
    " --pre-glob --context-separator --path-separator"
)
_FD = (
    "-e -t -d -E -S -o -c -j --extension --type --max-depth --min-depth --exact-depth --size --and"
    " --changed-within --changed-before --newer --older --owner --color --threads --max-results"
    " --batch-size --path-separator"
)
_UV = (
    "-p --python --project -w --with --extra --no-extra --group --no-group --only-group --package"
    " --index --default-index -i --index-url --extra-index-url -f --find-links -C --cache-dir"
    " --config-file --color --exclude-newer --prerelease --resolution --link-mode"
)
_CONTAINER = (
    "-e --env -p --publish -w --workdir -u --user -h --hostname -l --label -m --memory --name"
    " --network --net --restart --entrypoint --platform --gpus --cpus --shm-size --device"
    " --add-host --dns --cap-add --cap-drop --security-opt --log-driver --log-opt --ulimit --tmpfs"
    " --pull --ipc --pid --expose --link --volumes-from --runtime --sysctl"
)
_GIT = "--author --since --until"
_RUNNER = "-p --python --project --with --extra --group --package --index -n --name --prefix"

_TABLE = {
    "echo printf print which whereis type hash alias unalias set shift exit return break continue"
    " trap true false : sleep kill pkill pgrep killall ps top ping dig nslookup host nc tr seq"
    " expr let yes date basename dirname man help id whoami uname hostname printenv ulimit umask"
    " wait case esac function getopts systemctl service journalctl useradd usermod groupadd passwd"
    " ip ifconfig netstat ss adb redis-cli tmux screen": Usage(most=0),
    "grep egrep fgrep zgrep git:grep": Usage(
        _GREP, "-f --file", skip=1, instead="-e --regexp -f --file", flags="--text"
    ),
    "ag ack": Usage("-A -B -m -G --ignore --ignore-dir", skip=1),
    "rg": Usage(
        f"{_GREP} {_RG}",
        "-f --file --ignore-file",
        skip=1,
        instead="-e --regexp -f --file --files",
        flags="--text",
    ),
    "fd fdfind": Usage(
        _FD, "--search-path --ignore-file", skip=1, chdir="--base-directory", flags="--glob"
    ),
    "sed gsed": Usage(
        "-e --expression -l", "-f --file", skip=1, instead="-e --expression -f --file"
    ),
    "awk gawk mawk": Usage("-F -v", "-f", skip=1, instead="-f"),
    "jq yq": Usage("--indent", "-f", pairs="--arg --argjson", skip=1, instead="-f"),
    "perl ruby": Usage("-e -E -I -M"),
    "node": Usage("-e --eval -p --print"),
    "php": Usage("-r -d"),
    "lua rscript osascript": Usage("-e"),
    "head tail": Usage("-n -c --lines --bytes"),
    "cut": Usage("-d -f -c -b"),
    "sort": Usage("-t -k -S", "-o"),
    "diff": Usage("-U -C -I -x --label", flags="--text"),
    "ls": Usage("-I -w -T"),
    "tree": Usage("-I -L -P"),
    "du": Usage("-d -B -t --max-depth"),
    "stat": Usage("-c --printf"),
    "mkdir": Usage("-m"),
    "cp ln install": Usage("-m -o -g -S", "-t --target-directory"),
    "touch": Usage("-d -t"),
    "truncate": Usage("-s"),
    "mv git:mv": Usage("-S", "-t --target-directory"),
    "chmod chown chgrp": Usage(path="--reference", skip=1, instead="--reference"),
    "sqlite3 duckdb": Usage("-cmd -separator -c", "-init", most=1),
    "psql mysql": Usage(path="-f --file", most=0),
    "tar": Usage(path="-f --file -T -X", rebase="-C --directory"),
    "zip": Usage("-x -P"),
    "unzip": Usage("-x -P -O -I", "-d", most=1),
    "7z 7za 7zr 7zz": Usage("-p -t -m -x -i -a -s -b -v", "-o", skip=1, flags="-p -v"),
    "unrar": Usage("-p -x", skip=1, flags="-p"),
    "curl": Usage(
        "-d --data --data-raw --data-binary --json -F --form -H --header -X -u -A -w -e -x -b",
        "-o --output -T --upload-file -K",
        flags="--include",
        named=True,
        into="--output-dir",
    ),
    "wget": Usage(path="-O -o -P -i --output-document --directory-prefix --input-file", most=0),
    "aria2c": Usage("-x -s -j -k", "-o --out -i --input-file", named=True, into="-d --dir"),
    "yt-dlp": Usage("-f -S -N", "-o --output -a --cookies", most=0, into="-P --paths"),
    "ssh": Usage("-p -o -l -L -R -J", "-i -F", most=0),
    # Their operands are mostly in a container, and -f is a file only to some subcommands.
    "docker podman docker:container docker:image docker:buildx docker:builder": Usage(
        "-H --host -c --context -l --log-level", "--config", family="docker"
    ),
    "docker-compose podman-compose docker:compose": Usage(
        "-p --project-name --profile --progress --ansi",
        "-f --file --env-file --project-directory",
        family="compose",
    ),
    "compose:*": Usage(path="--env-file", most=0),
    "docker:build": Usage(
        "-t --tag --build-arg --target --platform --label --network --progress --cache-from"
        " --cache-to --secret --ssh --builder -o --output",
        "-f --file",
        most=1,
    ),
    "docker:bake": Usage(path="-f --file", most=0),
    "docker:run docker:create compose:run": Usage(
        _CONTAINER, "--env-file", most=0, mounts="-v --volume --mount", stops=True
    ),
    "docker:load docker:save docker:export": Usage(path="-i --input -o --output", most=0),
    "docker:import": Usage("-c --change -m --platform", most=1),
    "docker:*": Usage(path="--env-file", most=0),
    "kubectl": Usage("-n --namespace --context", "--kubeconfig -f --filename", family="kubectl"),
    "kubectl:logs kubectl:exec kubectl:run": Usage(path="--kubeconfig", most=0),
    "kubectl:*": Usage(path="-f --filename --kubeconfig", most=0),
    "docker:cp compose:cp kubectl:cp": Usage("-c --container -n --namespace --index", remote=True),
    "gcc g++ cc clang clang++": Usage("-I -L -D -l -x", "-o"),
    "pytest py.test": Usage("-k -m -W -p -n -o --tb --maxfail --deselect --cov"),
    "git": Usage("-c", "--git-dir --work-tree", chdir="-C", family="git"),
    "git:diff git:log git:show": Usage(f"{_GIT} -S -G -L -n --pretty", flags="--text --pretty"),
    "git:blame git:annotate": Usage(f"{_GIT} -L", "-S"),
    "git:commit git:tag git:merge git:stash git:notes": Usage(f"{_GIT} -m", "-F"),
    "git:checkout git:switch git:worktree git:clone git:init": Usage("-b -B -c --branch --depth"),
    "git:*": Usage(_GIT),
    "make": Usage(path="-f", named=True, chdir="-C --directory"),
    "pip runner:* uv:*": Usage(path="-r --requirement", named=True, chdir="--directory"),
    "npm npx pnpm yarn cargo go mvn gradle dotnet apt apt-get yum dnf apk brew gh": Usage(
        named=True
    ),
    "uv": Usage(_UV, chdir="--directory", family="uv"),
    "uv:run": Usage(
        _UV, "--env-file --with-requirements --with-editable", chdir="--directory", wraps=True
    ),
    "poetry pipenv pdm conda mamba": Usage(_RUNNER, chdir="--directory -C", family="runner"),
    "runner:run": Usage(_RUNNER, "--env-file", chdir="--directory -C --cwd", wraps=True),
    "sudo doas": Usage("-u -g -p --user", chdir="-D --chdir", wraps=True, login="-i --login"),
    "su runuser": Usage("-s --shell -g --group -G -w", code="-c --command", login="- -l --login"),
    "env": Usage("-u", chdir="-C", wraps=True),
    "timeout": Usage("-s -k", skip=1, wraps=True),
    "xargs": Usage("-n -I -P -d -L -s", "-a", wraps=True),
    "time nohup exec setsid stdbuf nice watch busybox": Usage("-n", wraps=True),
    "command": Usage(wraps=True),
    "python pypy py ipython": Usage("-W -X -m", language="python", code="-c"),
    "sh bash zsh dash ksh ash": Usage("-o -O", language="shell", code="-c"),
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
    " --message --title --body --text --query --format --password --token --url"
    " --pythonpath --classpath -classpath -cp".split()
)
