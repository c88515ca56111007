"""Whatever chats and people do, in any order, a group gets nothing that only another chat knew.

Each name, note and content is a word of its own. A record kept here, apart from the index, says
which of them each group has met.
"""

import contextlib
import io
import itertools
import os
import random
import re
import time
from pathlib import Path

import pytest

from astrpathcompass.formats import callers
from astrpathcompass.formats.callers import Caller
from astrpathcompass.frontends.script import cli
from astrpathcompass.readers.tool_table import Outcome
from astrpathcompass.support.astrbot_data import workspace_name
from astrpathcompass.support.file_times import TICK
from astrpathcompass.support.records import Sight, Viewer
from helpers import GROUP, PRIVATE, SEND, WRITE, FileSender, not_under_wine, shell_call

GROUPS = (GROUP, "qq:GroupMessage:7")
WORD = re.compile(r"(?:name|note)\d+z")


class World:
    def __init__(self, bot, seed, monkeypatch):
        self.bot, self.pick, self.monkeypatch = bot, random.Random(seed), monkeypatch
        self.numbers = itertools.count()
        self.paths = []
        self.known = {chat: set() for chat in (PRIVATE, *GROUPS)}  # names and contents
        self.own = {chat: set() for chat in self.known}  # contents that may go at once
        self.screen = dict.fromkeys(GROUPS, "")  # the last reply that was not to a pick
        self.arrivals = set()
        (bot.root / "Documents").mkdir()

    def word(self, kind):
        return f"{kind}{next(self.numbers)}z"

    def new_path(self, folder=None):
        folder = folder or self.pick.choice(["home", "home/out", "Documents"])
        self.paths.append(str(self.bot.root / folder / f"{self.word('name')}.png"))
        return self.paths[-1]

    def some_path(self):
        return self.pick.choice(self.paths[-6:])

    def some_file(self):
        files = [at for at in self.paths[-8:] if os.path.isfile(at) and not os.path.islink(at)]
        return self.pick.choice(files) if files else self.save(self.new_path())

    def save(self, path):
        return self.bot.file(path, self.word("content").ljust(20))  # all of one size

    def meets(self, chat, path, is_own=False):
        content = Path(path).read_text().strip()
        self.known[chat] |= {content, *WORD.findall(f"{path} {os.path.realpath(path)}")}
        if is_own:
            self.own[chat].add(content)

    # What the agent does in a chat

    def write(self, chat):
        path = self.some_path() if self.pick.random() < 0.5 else self.new_path()
        if self.pick.random() < 0.5:
            self.bot.call(WRITE, {"path": path}, lambda: self.save(path), chat=chat)
        else:
            shell_call(self.bot, f"python plot.py > {path}", lambda: self.save(path), chat=chat)
        self.meets(chat, path, is_own=True)
        if chat in GROUPS and self.pick.random() < 0.3:  # the ordinary case is one step
            self.screen[chat] = self.command(chat, f"/pathget {os.path.realpath(path)}")
            assert "Sent" in self.screen[chat]

    def read(self, chat):
        path = self.some_path()
        works = os.path.isfile(path) and self.pick.random() < 0.6
        self.bot.read(path, chat=chat, outcome=Outcome.WORKED if works else Outcome.REFUSED)
        self.known[chat].update(WORD.findall(path))
        if works:
            self.meets(chat, path)

    def move(self, chat):
        old, new = self.some_file(), self.pick.choice([self.some_file, self.new_path])()
        if not (os.path.exists(new) and os.path.samefile(old, new)):
            os.makedirs(os.path.dirname(new), exist_ok=True)
            self.bot.run(f"mv {old} {new}", chat=chat)
            self.known[chat].update(WORD.findall(old))
            self.meets(chat, new)

    def job_beside_a_bystander(self, chat):
        folder = self.pick.choice(["home", "Documents"])
        path, command = self.new_path(folder), f"cd {self.bot.root / folder}; python job.py"
        shell_call(self.bot, command, lambda: self.save(path) and None, chat=chat)
        if folder == "home":
            self.meets(chat, path)

    def send(self, chat):
        path, to = self.some_file(), self.pick.choice([*self.known])
        args = {"messages": [{"type": "file", "path": path}], "session": to}
        self.bot.call(SEND, args, chat=chat)
        self.known[chat].update(WORD.findall(path))
        self.meets(to, path, is_own=True)

    # What a person does at the machine, or an admin in private

    def by_hand(self):
        time.sleep(2 * TICK)
        path, other = self.some_file(), self.save(self.new_path())
        os.unlink(path)
        self.pick.choice([os.rename, os.link, os.symlink])(other, path)

    def tend(self):
        choice = self.pick.random()
        if choice < 0.6:
            self.bot.say(f"/pathnote {self.some_file()} {self.word('note')}")
        elif choice < 0.8:
            self.bot.say("/pathsweep")
        elif "/pathimport" in (reply := self.bot.say(f"/pathclean {self.bot.root} --yes")):
            self.bot.say(reply.splitlines()[-1])

    # What is asked in a group

    def ask(self, chat):
        name = os.path.basename(self.some_path())
        command = self.pick.choice(
            [
                *(f"/pathget {words}" for words in (name, name, "png", "刚才生成的图片")),
                *("/pathsearch png", "/pathlog", "/pathmap", f"/pathlog {name}"),
                *(f"/pathnote {self.some_file()} {text}" for text in ("printed", "--undo")),
            ]
        )
        if self.pick.random() < 0.2 and not command.startswith("/pathnote"):
            command += " --all"
        self.screen[chat] = self.command(chat, command)
        if self.pick.random() < 0.3:
            self.pick.choice([self.by_hand, lambda: self.write(PRIVATE)])()
        if self.pick.random() < 0.7:
            self.choose(chat)

    def choose(self, chat):
        flag = " --all" if self.pick.random() < 0.15 else ""
        self.command(chat, f"/pathget {self.pick.choice('112')}{flag}", self.screen[chat])

    def command(self, chat, command, on_screen=None):
        file_sender = FileSender()
        reply = self.bot.say(command, Viewer(Sight.GROUP, chat), file_sender=file_sender)
        if "--all" not in command:
            self.check(chat, reply, f"{command} {on_screen}")
        for path, name in file_sender.sent:
            content = Path(path).read_text().strip()
            if on_screen is None:
                assert content in self.own[chat] and "--all" not in command, reply
            else:
                assert name in on_screen.replace("⟪", "").replace("⟫", ""), reply
                assert content in self.known[chat] or "--all" in command, reply
            self.arrivals.add((on_screen is None, "--all" in command))
            self.meets(chat, path, is_own=True)
        return reply

    def script(self, chat):
        viewers = [Viewer(Sight.GROUP, chat), Viewer(Sight.EVERYTHING, PRIVATE)]
        calling = [Caller(it, workspace_name(it.chat), False) for it in viewers]
        command = self.pick.choice(["find png", "map", "log", "search --all --json"])
        with self.monkeypatch.context() as patch, contextlib.redirect_stdout(io.StringIO()) as out:
            patch.setenv(callers.VARIABLE, callers.to_text(calling[: self.pick.randint(1, 2)]))
            assert cli.main(["--data-dir", str(self.bot.data), *command.split()]) == 0
        self.check(chat, out.getvalue(), command)

    def check(self, chat, reply, typed):
        shown = set(WORD.findall(re.sub("[⟪⟫]", "", reply)))
        assert shown <= self.known[chat] | {*WORD.findall(re.sub("[⟪⟫]", "", typed))}, reply


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in (2, 3))])
@pytest.mark.portable
@not_under_wine("It makes links, and runs POSIX commands")
def test_nothing_private_reaches_a_group(bot, monkeypatch, seed):
    world = World(bot, seed, monkeypatch)
    pick = world.pick
    world.save(world.new_path())
    for _ in range(250):
        choice = pick.random()
        if choice < 0.45:
            acts = [world.write, world.write, world.read, world.move, world.send]
            pick.choice([*acts, world.job_beside_a_bystander])(pick.choice([*world.known]))
        elif choice < 0.6:
            pick.choice([world.by_hand, world.tend])()
        else:
            pick.choice([world.ask, world.ask, world.ask, world.choose, world.script])(
                pick.choice(GROUPS)
            )
    assert {(True, False), (False, False)} <= world.arrivals  # both at once and on a pick
