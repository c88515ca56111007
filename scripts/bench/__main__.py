from __future__ import annotations

import argparse
from pathlib import Path

from . import ranking, speed


def main() -> None:
    parser = argparse.ArgumentParser(prog="dev.py bench")
    commands = parser.add_subparsers(dest="command", required=True)
    replay = commands.add_parser("ranking", help="how often the wanted path comes first")
    replay.add_argument("file", type=Path, help='JSON Lines of {"session", "at", "path"}')
    timing = commands.add_parser("speed", help="times and sizes, beside zoxide and fzf")
    timing.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000])
    timing.add_argument("--against", type=Path, metavar="DIR", help="another version of the plugin")
    timing.add_argument("--searches", action="store_true", help="leave out the slower parts")
    options = parser.parse_args()
    if options.command == "speed":
        speed.main(options.rows, options.against, options.searches)
    elif options.file.is_file():
        ranking.main(options.file)
    else:
        parser.error(f"there is no file {options.file}")


main()
