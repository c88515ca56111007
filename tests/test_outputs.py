"""The files that a call makes, whether or not it names them."""

import json
import os
import subprocess
import sys
import threading
import time
import zipfile

import pytest

from astrpathcompass.capture import Call
from astrpathcompass.readers import free_text
from astrpathcompass.readers.found_paths import Found
from astrpathcompass.readers.tool_table import Outcome
from astrpathcompass.support import file_times, limits
from helpers import (
    ADMIN_IN_GROUP,
    GROUP,
    MEMBER,
    READ,
    SHELL,
    WINDOWS,
    WRITE,
    locked,
    not_under_wine,
    paths_in,
    shell_call,
    symlink,
    written,
)

PYTHON = "astrbot_execute_python"
keeps_birth = not_under_wine("Wine gives a file's mtime as its time of creation")
posix = not_under_wine("These are POSIX commands")


def download(bot, name):
    """As wget leaves it: with the server's date."""
    path = bot.file(name)
    if not WINDOWS:  # Wine gives a file's mtime as its time of creation
        os.utime(path, (time.time(), 1_500_000_000))


def unpack(bot, names, into):
    with zipfile.ZipFile(bot.home / "a.zip", "w") as archive:
        for name in names:
            archive.writestr(name, "x")
    bot.run(f"{sys.executable} -m zipfile -e {bot.home / 'a.zip'} {into}")


def append(paths):
    for path in paths:
        with open(path, "a") as file:
            file.write("more")


@pytest.fixture(params=["birth times", "none"])
def any_disk(request, monkeypatch):
    if request.param == "none":
        monkeypatch.setattr(file_times, "_statx", lambda: lambda path: None)


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize(
    ("command", "made"),
    [
        ("wget -P ~/Downloads https://x.example/a", "Downloads/年报.pdf"),
        ("curl -O https://x.example/a.zip", "a.zip"),
        ("cp a.txt Downloads/", "Downloads/a.txt"),
        ("tar czf b-$(date +%F).tgz a.txt", "b-2026-01-01.tgz"),
        ("tar czf ~/Downloads/b-$(date +%F).tgz a.txt", "Downloads/b-2026-01-01.tgz"),
        ("python plot.py", "charts/2026/trend.png"),
    ],
)
def test_a_new_file_in_a_folder_that_the_call_used(bot, any_disk, command, made, late):
    bot.file("a.txt")
    bot.file("Downloads/old.pdf")
    shell_call(bot, command, lambda: download(bot, made), late=late)
    assert written(bot) == [made]
    assert bot.hits()[bot.path(made)] == 1


@pytest.mark.parametrize("as_json", [False, True])
def test_printed_paths_count_if_they_were_written(bot, as_json):
    names = ["else/where/第 1 页.pdf", "else/where/b.pdf", "other/c.pdf"]
    old = bot.file("else/where/old.pdf")
    bot.file("other/c.pdf")

    def does():
        a, b, c = (bot.file(name, "new") for name in names)
        text = f"Wrote {a}\n已保存到{b}中。\nsaved: '{c}', kept {old}."
        return json.dumps({"stdout": text}) if as_json else text

    shell_call(bot, "python split.py", does)
    assert written(bot) == sorted(names) and old not in bot.rows()


def test_an_archive_is_unpacked(bot):
    unpack(bot, ["合同.docx", "in/side.txt", "__pycache__/x"], "out")
    assert written(bot) == ["out/in/side.txt", "out/合同.docx"]


def test_python_that_writes_through_a_library(bot):
    code = "path = name + '.pdf'\nPdfWriter().write(path)"
    bot.call(PYTHON, {"code": code}, lambda: download(bot, "merged.pdf"))
    assert written(bot) == ["merged.pdf"]


@pytest.mark.parametrize(("count", "marker"), [(3, "repo/.git/HEAD"), (51, "repo/README")])
def test_of_a_clone_or_many_files_only_the_top_folder_and_what_was_named(bot, count, marker):
    def does():
        made = [bot.file(f"repo/src/{n}.py") for n in range(count)]
        return "\n".join([bot.file(marker), bot.file("said.txt"), *made])

    shell_call(bot, "git clone https://x.example/repo > said.txt", does)
    assert {row.path for row in bot.rows().values() if row.last_write} == set(bot.rows())
    assert set(bot.rows()) == {bot.path("repo"), bot.path("said.txt")}


@pytest.mark.parametrize("command", ["ls", "find .", "cat list.txt"])
def test_what_is_only_printed_is_not_indexed(bot, command):
    listing = "\n".join([bot.file("a.md"), bot.file("sub/b.md"), "a.md", bot.path("sub")])
    bot.file("list.txt", listing)
    shell_call(bot, command, lambda: listing)
    assert written(bot) == [] and not {bot.path("a.md")} & set(bot.rows())


@pytest.mark.parametrize("command", ["python job.py", "python job.py app.log"])
@keeps_birth
def test_a_file_that_someone_else_appends_to(bot, any_disk, command):
    others = [bot.file("app.log"), bot.file("events.jsonl")]
    shell_call(bot, command, lambda: (append(others), bot.file("result.csv")))
    assert written(bot) == ["result.csv"] and others[1] not in bot.rows()


@pytest.mark.parametrize("capture_outputs", [True, False])
@pytest.mark.parametrize(
    ("tool", "text"),
    [
        (SHELL, "cat state.json"),
        (SHELL, "cat state.json | python -m json.tool"),
        (SHELL, "python3 -m json.tool state.json"),
        (SHELL, "cd . && tail -v astrbot.out"),
        (SHELL, "cp state.json /dev/null"),
        (PYTHON, "print(open('state.json').read())"),
    ],
)
@keeps_birth
def test_a_program_that_cannot_write_has_only_read(bot, tool, text, capture_outputs):
    bot.restart(capture_outputs=capture_outputs)
    growing = [bot.file("state.json"), bot.file("astrbot.out")]

    def does():
        append(growing)
        return "==> astrbot.out <==" if "tail" in text else ""

    bot.call(tool, {"command": text, "code": text}, does)
    assert written(bot) == [] and len(set(growing) & set(bot.rows())) == 1
    assert "[read]" in bot.say("/pathlog")


def test_a_program_that_cannot_write_has_made_nothing(bot):
    shell_call(bot, "sleep 2; ls", lambda: bot.file("工资.xlsx"), chat=GROUP)
    assert bot.path("工资.xlsx") not in bot.rows()


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("sed -i s/x/y/ app/*.yaml", "app/a.yaml app/b.yaml"),
        ("cd app && truncate -s 0 *.yaml", "app/a.yaml app/b.yaml"),
        ('for f in */[a].yaml; do echo k >> "$f"; done', "app/a.yaml"),
        ("echo hi >> logs/diary.md", "logs/diary.md"),
        ("date | tee -a logs/d*-$(echo 1).log", "logs/day-1.log"),
        ("cp a.yaml app/", "app/a.yaml"),
        ("sh -c 'echo y > app/c.txt' && cat app/c.txt", "app/c.txt"),
    ],
)
@posix
def test_writing_into_a_file_that_is_there(bot, command, expected):
    names = "a.yaml app/a.yaml app/b.yaml app/c.txt logs/diary.md logs/day-1.log"
    bot.read(*map(bot.file, names.split()))
    bot.run(command)
    assert written(bot) == expected.split()
    assert "changed 0" in bot.say("/pathsweep")


@pytest.mark.parametrize("command", ["cd proj; python3 gen.py", "python3 proj/gen.py"])
@pytest.mark.parametrize("line", ["Saved to {}", "已保存到{}中", "图表{}", "ok \x1b[32m{}\x1b[0m"])
@pytest.mark.parametrize("name", ["output/chart.png", "output/my chart 图.png"])
def test_a_printed_path_starts_where_the_program_ran(bot, command, line, name):
    bot.file("proj/gen.py")
    bot.file("proj/output/old.png")

    def does():
        bot.file(f"proj/{name}")
        return line.format(name)

    shell_call(bot, command, does)
    assert written(bot) == [f"proj/{name}"]


@posix
def test_keys_are_indexed_only_when_named(bot):
    setup = "mkdir ~/.ssh\nfor f in .env ~/.ssh/id_ed25519 tls.pem token.json notes.md\n"
    setup += 'do echo k > "$f"; echo "wrote $f"; done'
    bot.call(WRITE, {"path": "setup.sh", "content": setup}, lambda: bot.file("setup.sh", setup))
    bot.run("sh setup.sh", chat=GROUP)
    assert set(bot.rows()) == {bot.path("setup.sh"), bot.path("notes.md")}
    bot.run("echo K=v >> .env")
    assert ".env" in written(bot)


@pytest.mark.parametrize("folder", ["", "out/", "old/"])
@pytest.mark.parametrize("prints_frames", [False, True])
def test_the_film_among_its_frames(bot, folder, prints_frames):
    bot.file("old/earlier.txt")

    def does():
        frames = [bot.file(f"{folder}frame_{n}.png") for n in range(51)]
        return "\n".join([*frames[: 51 * prints_frames], bot.file(f"{folder}movie.mp4")])

    shell_call(bot, "python render.py old", does)
    assert written(bot) == [f"{folder}movie.mp4"]
    assert bot.rows()[str(bot.home / folder)].last_write
    assert "Only part was read of 1 call" in bot.say("/pathstatus")


@pytest.mark.portable
@pytest.mark.parametrize("into", ["", "old", "new"])
def test_of_thousands_of_top_folders_the_one_that_holds_them(bot, into):
    (bot.home / "old").mkdir()
    unpack(bot, [f"d{n}/a.txt" for n in range(3_000)], bot.home / into)
    python = os.path.realpath(sys.executable)  # a row too, unless it is run from a .venv
    assert set(bot.rows()) - {python} == {bot.path("a.zip"), str(bot.home / into)}
    assert bot.rows()[str(bot.home / into)].last_write


@pytest.mark.parametrize("regions", [4, 300])
@pytest.mark.parametrize("into", ["", "saves"])
def test_an_unpacked_folder_comes_before_its_insides(bot, regions, into):
    inside = ["level.dat", *(f"region/r.0.{n}.mca" for n in range(regions))]
    unpack(bot, [f"生存世界/{name}" for name in inside], bot.home / into)
    world = str(bot.home / into / "生存世界")
    assert paths_in(bot.say("/pathsearch 生存世界"))[0] == world
    first = paths_in(bot.say("/pathsearch 刚才解压的"))[0]
    assert first == (bot.path(into) if into else world)


@posix
def test_a_clone_into_a_folder_that_the_same_call_makes(bot):
    for n in range(7):
        bot.file(f"../origin/weather/{n}.py")
    git = "git -c user.name=n -c user.email=n@example.com"
    setup = f"git init -q && git add . && {git} commit -qm first"
    subprocess.run(setup, shell=True, cwd=bot.root / "origin/weather", check=True)
    bot.run(f"mkdir -p ~/code && cd ~/code && git clone -q {bot.root}/origin/weather")
    made = {row.path for row in bot.rows().values() if row.last_write}
    assert made == {bot.path("code"), bot.path("code/weather")}


def test_a_folder_that_has_not_changed_is_not_listed(bot, monkeypatch):
    bot.file("big/a.md")
    listed = []
    monkeypatch.setattr(bot.compass.disk, "names", lambda *args: listed.append(args) or [])
    shell_call(bot, "python count.py big", lambda: None)
    assert listed == [] and bot.rows()


def test_the_search_is_bounded_and_says_so(bot, monkeypatch):
    monkeypatch.setattr(limits, "OUTPUT_ENTRIES", 5)
    shell_call(bot, "make", lambda: [bot.file(f"{n}.o") for n in range(20)])
    assert len(written(bot)) == 5 and "Only part was read of 1 call" in bot.say("/pathstatus")


def test_a_subagents_answer(bot):
    bot.file("far/away/old.md")
    bot.call(
        "transfer_to_writer", {"input": "写"}, lambda: f"写好了：`{bot.file('far/away/周报.md')}`"
    )
    assert written(bot) == ["far/away/周报.md"]


def test_a_members_outputs_count_inside_the_workspace_only(bot):
    (outside := bot.root / "outside").mkdir()
    symlink(outside, bot.home / "link")

    def does():
        (outside / "secret.md").write_text("x")
        return f"{bot.file('mine.md')} {outside}/secret.md link/secret.md"

    bot.call("some_tool", {"folder": str(outside)}, does, chat=GROUP, by_member=True)
    assert written(bot, MEMBER) == written(bot) == ["mine.md"]
    shell_call(
        bot, "make", lambda: bot.file("b.md"), outcome=Outcome.UNSURE, chat=GROUP, by_member=True
    )
    assert len(bot.rows()) == 1


def test_a_written_file_scores_as_exact(bot):
    bot.restart(min_importance=0.9)
    read, edited = bot.file("a/b/c/d/read.conf"), bot.file("a/b/c/d/edited.conf")
    shell_call(bot, f"python fix.py {read} {edited}", lambda: bot.file(edited, "new"))
    assert list(bot.rows()) == [edited]


def test_outputs_pass_the_gate_and_stay_out_of_a_sandbox(bot):
    bot.say(f"/pathforget {bot.home}/banned.md --yes")
    bot.restart(ignore_patterns=["*.key"])
    shell_call(bot, "make", lambda: [bot.file(name) for name in ("a.key", "banned.md", "a.pyc")])
    shell_call(bot, "make", lambda: bot.file("on-the-host.md"), sandboxed=True)
    assert bot.rows() == {}


def test_with_the_setting_off_only_named_paths_count(bot):
    bot.restart(capture_outputs=False)
    shell_call(bot, "make > named.txt", lambda: [bot.file("named.txt"), bot.file("other.txt")])
    assert written(bot) == ["named.txt"] and len(bot.rows()) == 1


def test_the_call_before_keeps_its_own_write(bot):
    bot.call(WRITE, {"path": "a.md"}, lambda: bot.file("a.md"))
    at = os.stat(bot.home / "a.md").st_mtime + file_times.TICK / 2
    ticket = bot.recorder.begin(Call.of(SHELL, {"command": "make"}, at))
    bot.recorder.end(ticket, Outcome.WORKED)
    assert bot.hits() == {bot.path("a.md"): 1}


@pytest.mark.parametrize("capture_outputs", [True, False])
@keeps_birth
def test_what_is_written_after_the_call_has_ended_is_not_its_work(bot, capture_outputs):
    bot.restart(capture_outputs=capture_outputs)
    bot.read(bot.file("named.txt"))
    time.sleep(2 * file_times.TICK)
    with locked(bot.store.file):  # so the worker looks only after all that follows
        bot.begin(READ, {"path": "named.txt"})
        assert not bot.recorder.flush(0.2)
        ticket = bot.begin(SHELL, {"command": "sort named.txt > ours.txt"}, chat=GROUP)
        bot.file("ours.txt")
        bot.recorder.end(ticket, Outcome.WORKED)
        time.sleep(3 * file_times.TICK)
        bot.file("named.txt", "edited later")
        later = bot.file("later.txt")
    assert bot.recorder.flush(30)
    assert written(bot) == ["ours.txt"] and later not in bot.rows()


@pytest.mark.parametrize("target", ["salaries.xlsx", ""])
def test_a_new_link_is_no_output_nor_is_what_it_leads_to(bot, target):
    (private := bot.root / "private").mkdir()
    (private / "salaries.xlsx").write_text("x")

    def does():
        symlink(private / target, bot.home / "latest")
        bot.file("ours.png")

    shell_call(bot, "make", does, chat=GROUP)
    assert list(bot.rows()) == [bot.path("ours.png")]


def test_no_result_is_stored_and_no_file_is_opened(bot):
    opened = []
    sys.addaudithook(lambda event, args: event == "open" and watch(args[0]))

    def watch(path):
        if "zqmade" in str(path) and threading.current_thread().name.startswith("pathcompass"):
            opened.append(path)

    shell_call(bot, "make", lambda: f"hunter2 /no/such/hunter3.txt {bot.file('zqmade.md')}")
    assert written(bot) == ["zqmade.md"]
    assert opened == bot.files_holding("hunter") == []


def test_a_result_names_no_server():
    text = r"\\evil\share\a.txt //evil/share/b.txt file://evil/c.txt"
    assert {path[0] for path in free_text.mentioned(text, [r"C:\w"], Found(None, True))} <= {"C"}


def test_writes_are_known_for_each_chat_and_can_be_searched_for(bot):
    ours, theirs, read = bot.file("ours.md"), bot.file("theirs.md"), bot.file("read.md")
    bot.read(ours, theirs, read, chat=GROUP, by_member=True)
    bot.call(WRITE, {"path": ours}, chat=GROUP, by_member=True)
    bot.call(WRITE, {"path": theirs}, chat=GROUP)
    bot.call(WRITE, {"path": read}, outcome=Outcome.REFUSED)
    assert sorted(paths_in(bot.say("/pathsearch md --written"))) == [ours, theirs]
    assert paths_in(bot.say("/pathsearch md --written", MEMBER)) == [ours]
    assert written(bot, MEMBER) == ["ours.md"]
    bot.say(bot.say("/pathclean / --yes").splitlines()[-1])
    assert (written(bot), written(bot, MEMBER)) == (["ours.md", "theirs.md"], ["ours.md"])
    bot.run("mv ours.md new.md")
    assert (written(bot), written(bot, MEMBER)) == (["new.md", "theirs.md"], [])


def test_what_another_call_has_written_meanwhile_is_no_output(bot):
    def meanwhile():
        bot.call(WRITE, {"path": "secret.md"}, lambda: bot.file("secret.md"))
        bot.receive(bot.file("9f3a"), "工资表.xlsx")
        bot.file("ours.png")

    shell_call(bot, "python plot.py", meanwhile, chat=GROUP)
    assert list(bot.rows(ADMIN_IN_GROUP)) == [bot.path("ours.png")]
    assert bot.hits() == {bot.path(name): 1 for name in ("secret.md", "9f3a", "ours.png")}


def test_another_chats_attachment_beside_a_named_one_is_no_output(bot):
    temp = bot.root / "data/temp"
    temp.mkdir()
    (temp / "a.docx").write_text("x")

    def converts():
        (temp / "a stranger's.jpg").write_text("x")
        (temp / "a.pdf").write_text("x")
        return f"wrote {temp / 'a.pdf'}"

    shell_call(bot, f"python convert.py {temp / 'a.docx'}", converts)
    assert [path for path, row in bot.rows().items() if row.last_write] == [str(temp / "a.pdf")]
