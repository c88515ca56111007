"""The files that a script makes without a word, once the agent has written or run it."""

import sys

import pytest

from helpers import ADMIN_IN_GROUP, GROUP, WRITE, not_under_wine, shell_call, written

RUN = f"{sys.executable} rep.py"
REPORT = "import os\nopen(os.path.expanduser('~/店铺/月报.csv'), 'w').write('zqbody')\n"
keeps_birth = not_under_wine("Wine gives a file's mtime as its time of creation")


def write(bot, name, text):
    bot.call(WRITE, {"path": name, "content": text}, lambda: bot.file(name, text))


@pytest.fixture(autouse=True)
def shop(bot):
    bot.file("店铺/去年/old.csv")


@pytest.mark.parametrize(
    ("code", "made"),
    [
        (REPORT, "店铺/月报.csv"),
        ("from pathlib import Path\n(Path.home() / '店铺' / 'a.csv').touch()", "店铺/a.csv"),
        ("open(f'店铺/去年/月报_{6 * 2}.csv', 'w')", "店铺/去年/月报_12.csv"),
        ("from pathlib import Path\n(Path(__file__).parent / '店铺' / 'a').touch()", "店铺/a"),
        ("import os\nos.chdir('店铺')\nopen('去年/old.csv', 'a').write('y')", "店铺/去年/old.csv"),
    ],
)
def test_the_paths_in_a_script_that_the_agent_wrote_are_leads(bot, code, made):
    write(bot, "rep.py", code)
    assert list(bot.rows()) == [bot.path("rep.py")]
    bot.run(RUN)
    assert written(bot) == ["rep.py", made]
    assert bot.files_holding("zqbody") == []


@pytest.mark.parametrize("at_once", [False, True])
@not_under_wine("These are POSIX commands")
def test_a_script_from_a_here_document_run_by_another(bot, at_once):
    commands = [
        f"cat > rep.py <<'EOF'\n{REPORT}EOF",
        f"tee go <<'EOF' >/dev/null\n#!/bin/sh\n{RUN}\nEOF",
        "chmod +x go && ./go",
    ]
    for command in ["\n".join(commands)] if at_once else commands:
        bot.run(command)
    assert written(bot) == ["go", "rep.py", "店铺/月报.csv"]


def test_a_script_that_is_run_as_a_module(bot):
    write(bot, "jobs/rep.py", REPORT)
    bot.run(f"{sys.executable} -m jobs.rep")
    assert written(bot) == ["jobs/rep.py", "店铺/月报.csv"]


def test_an_edit_adds_leads_and_any_language_has_some(bot):
    write(bot, "rep.js", "fs.writeFileSync('店铺/a.csv', rows)")
    bot.call(
        "astrbot_file_edit_tool", {"path": "rep.js", "old": "", "new": "save('店铺/去年/b.csv')"}
    )
    shell_call(bot, "node rep.js", lambda: [bot.file("店铺/a.csv"), bot.file("店铺/去年/b.csv")])
    assert written(bot) == ["rep.js", "店铺/a.csv", "店铺/去年/b.csv"]


@keeps_birth
def test_a_lead_is_no_evidence(bot):
    write(bot, "rep.py", "open('店铺/去年/old.csv').read()\nif 0: open('店铺/never.csv', 'w')")
    shell_call(
        bot, "python3 rep.py", lambda: [bot.file("店铺/去年/old.csv", "appended by another")]
    )
    shell_call(bot, "cat rep.py", lambda: bot.file("店铺/never.csv"))
    assert list(bot.rows()) == [bot.path("rep.py")]


@pytest.mark.parametrize("between", ["", "reload", "cat", "clean and undo"])
def test_the_same_script_makes_its_report_again(bot, between):
    bot.file("rep.py", "import time\nopen('report' + '.csv', 'w').write(str(time.time()))")
    bot.run(RUN)
    if between == "reload":
        bot.restart()
    elif between == "cat":
        bot.run("cat rep.py")
    elif between:
        bot.say(bot.say(f"/pathclean {bot.home} --yes").splitlines()[-1])
    bot.run(RUN)
    assert "changed 0" in bot.say("/pathsweep")
    [event] = bot.rows()[bot.path("report.csv")].journal[-1:]
    assert event.action == "written" and bot.hits()[bot.path("report.csv")] == 2


@keeps_birth
def test_other_work_of_that_time_is_not_taken_for_the_scripts(bot):
    bot.file("rep.py")
    write(bot, "工资.csv", "private")
    for _ in range(2):
        shell_call(bot, "python3 rep.py", lambda: None)
    shell_call(
        bot, "python3 rep.py", lambda: [bot.file("工资.csv", "saved by a person")], chat=GROUP
    )
    assert list(bot.rows(ADMIN_IN_GROUP)) == [bot.path("rep.py")]


def test_a_lead_that_is_forgotten_meanwhile_stays_out(bot):
    write(bot, "rep.py", REPORT)
    bot.say(f"/pathforget {bot.home / '店铺'} --yes")
    bot.run(RUN)
    assert written(bot) == ["rep.py"]
