from __future__ import annotations

import argparse
from pathlib import Path

from . import long_work, ranking, speed

_ARMS = ["none", "skill", "tool"]
_SAMPLE = Path(__file__).with_name("sample")


def main() -> None:
    parser = argparse.ArgumentParser(prog="dev.py bench")
    commands = parser.add_subparsers(dest="command", required=True)
    replay = commands.add_parser("ranking", help="how often the wanted path comes first")
    replay.add_argument("file", type=Path, help='JSON Lines of {"session", "at", "path"}')
    timing = commands.add_parser("speed", help="times and sizes, beside zoxide and fzf")
    timing.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000])
    timing.add_argument("--against", type=Path, metavar="DIR", help="another version of the plugin")
    timing.add_argument("--searches", action="store_true", help="leave out the slower parts")
    bulk = commands.add_parser("long", help="an import and a clean, and what waits for them")
    bulk.add_argument("--rows", type=int, default=100_000)
    bulk.add_argument("--rounds", type=int, default=3)
    bulk.add_argument("--against", type=Path, metavar="DIR", help="another version of the plugin")
    lookups = commands.add_parser(
        "cost",
        help="a model's calls and characters to find a file",
        epilog="The model's commands really run, on this machine and as you. Use a container.",
    )
    played = lookups.add_mutually_exclusive_group()
    played.add_argument("--terminal", action="store_true", help="type the model's turns")
    played.add_argument("--url", help="ask this OpenAI-compatible API, with $OPENAI_API_KEY")
    lookups.add_argument("--model", metavar="NAME", help="the model to ask there")
    lookups.add_argument("--arms", nargs="+", choices=_ARMS, help="none is without the plugin")
    lookups.add_argument("--sample", type=Path, default=_SAMPLE, metavar="DIR")
    asking = commands.add_parser("trial", help="how often a request ends with the file in hand")
    asking.add_argument("sample", type=Path, metavar="DIR", help="turns.jsonl and requests.jsonl")
    asking.add_argument("--transcript", type=Path, metavar="FILE", help="save each reply there")
    options = parser.parse_args()
    if options.command == "trial":
        from . import trial  # the benchmarks of speed and ranking run without AstrBot's packages

        trial.run(options.sample, options.transcript)
    elif options.command == "cost":
        _cost(lookups, options)
    elif options.command == "long":
        long_work.main(options.rows, options.rounds, options.against)
    elif options.command == "speed":
        speed.main(options.rows, options.against, options.searches)
    elif options.file.is_file():
        ranking.main(options.file)
    else:
        parser.error(f"there is no file {options.file}")


def _cost(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    from . import cost, players  # the other benchmarks run without AstrBot's packages

    if bool(options.url) != bool(options.model):
        parser.error("--url and --model go together")
    for file in (options.sample / "home.txt", options.sample / "requests.txt"):
        if not file.is_file():
            parser.error(f"there is no file {file}")
    if options.url:
        player = players.at_address(options.url, options.model)
        cost.main(player, options.arms or _ARMS, options.sample)
    elif options.terminal:
        cost.main(players.at_terminal, options.arms or _ARMS, options.sample)
    elif "none" in (options.arms or ()):
        parser.error("no script can hunt for a file: the arm none needs --terminal or --url")
    else:
        cost.main(players.scripted, options.arms or ["skill", "tool"], options.sample)


main()
