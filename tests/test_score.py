import pytest

from astrpathcompass.db import HIGHEST_SCORE, score
from astrpathcompass.support.file_types import role_of


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("/home/bot/AstrBot/astrbot/core/main.py", "exact", 0.90),
        ("/home/bot/AstrBot/astrbot/core/main.py", "shell", 0.75),
        ("/home/bot/AstrBot/astrbot/core/main.py", "code", 0.65),
        ("/etc/nginx/nginx.conf", "exact", 0.56),
        ("/tmp/x", "shell", 0.26),
        ("/home/bot/proj/src/util.py", "url", 0.32),
        ("/a/b/c/d/e/f/g/h/i/j.py", "exact", HIGHEST_SCORE),
        ("/tmp/x", "url", 0.05),
        ("/private/etc/hosts", "exact", 0.44),
        ("/etcetera/hosts", "exact", 0.66),
        ("/home/a/.bashrc", "exact", 0.69),
        (r"C:\Windows\System32\a.dll", "exact", 0.56),
        (r"C:\Users\a\b.txt", "exact", 0.81),
    ],
)
def test_score(path, source, expected):
    assert score(path, source) == expected


def test_astrbots_own_root_is_no_system_folder():
    assert score("/opt/AstrBot/main.py", "exact", "/opt/AstrBot") == 0.81
    assert score("/opt/AstrBot2/main.py", "exact", "/opt/AstrBot") == 0.56
    assert score("/etc/a/main.py", "exact", "/") == 0.56


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("/a/login.py", "code"),
        ("/a/logs/rotate.py", "code"),
        ("/a/catalog.txt", "misc"),
        ("/a/app.yaml", "config"),
        ("/a/.env.local", "config"),
        ("/etc/hosts", "config"),
        ("/a/app.log.1", "log"),
        ("/a/app.log.2.gz", "log"),
        ("/var/log/syslog", "log"),
        ("/a/data_v4.db", "db"),
        ("/a/b/SKILL.md", "skill"),
        ("/a/skills/pdf/scripts/fill.py", "skill"),
        (r"C:\Bot\MAIN.PY", "code"),
        ("/a/文档/报告.md", "misc"),
    ],
)
def test_role(path, role):
    assert role_of(path) == role
