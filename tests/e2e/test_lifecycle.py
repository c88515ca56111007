import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import metadata

import pytest

import legacy_db
import project
from helpers import READ, SHELL, WRITE, as_far_as, json_lines, paths_in, unavailable
from host import Host
from model import LOOPBACK

pytestmark = pytest.mark.slow

RELEASES = {"1.0.0": "89f5579", "1.1.0": "3dd25d0", "1.2.0": "b87eaaa"}


@pytest.fixture(scope="module")
def booted():
    with Host(plugin=None) as host:
        yield host


@pytest.fixture
def bare(booted):
    """The shared host without the plugin."""
    yield booted
    if booted.plugin():
        booted.uninstall(delete_data=True, delete_config=True)


@pytest.fixture
def installed(bare, tmp_path):
    bare.upload(project.build_zip(tmp_path))
    return bare


def does_the_main_job(host, path):
    host.agent([(READ, {"path": path})])
    return path in paths_in(host.say(f"/pathsearch {os.path.basename(path)}"))


def test_requests_differ_only_by_the_skills_listing(bare, file, tmp_path):
    path = file("a.md", "the text")

    def request(group):
        """The whole last request of a fresh conversation, less what differs by design."""
        bare.agent([(READ, {"path": path}), (SHELL, {"command": f"cat {path}"})], group=group)
        text = json.dumps(bare.llm_requests[-1], ensure_ascii=False)
        return re.sub(rf"call_\w+|{group}|\d{{4}}-\d\d-\d\d \d\d:\d\d|wall time: [\d.]+", "", text)

    # With any skill present the host adds its rules for skills, so give it one of its own.
    (bare.root / "data/skills/other").mkdir(parents=True)
    (bare.root / "data/skills/other/SKILL.md").write_text("---\ndescription: Other\n---\n")
    without = request(910_001)
    bare.upload(project.build_zip(tmp_path))
    empty = request(910_002)
    (tmp_path / "list.txt").write_text("".join(f"/full/index/{n}.py\n" for n in range(2_000)))
    assert "新增 2000" in bare.say(f"/pathimport {tmp_path}/list.txt")
    bare.say(f"/pathnote {path} a note")
    assert request(910_003) == empty
    less_listing, listings = re.subn(r"\\n- \*\*pathsearch\*\*: .*?SKILL\.md`", "", empty)
    assert (less_listing, listings) == (without, 1)
    assert "the text" in without


def test_the_zip_works_and_its_data_outlives_uninstall(installed, file, tmp_path):
    assert does_the_main_job(installed, path := file("报告.md"))
    installed.uninstall()
    assert installed.cron_jobs() == []
    installed.upload(project.build_zip(tmp_path))
    assert paths_in(installed.say("/pathsearch 报告")) == [path]


def archive_of(version, folder):
    file = folder / "old.zip"
    pack = ["git", "archive", f"--prefix={project.NAME}/", f"--output={file}", RELEASES[version]]
    if subprocess.run(pack, cwd=project.ROOT, capture_output=True, check=False).returncode:
        unavailable(f"release {version} is not in this folder's git history")
    return file


def by_upload(host, archive):
    if metadata.version("astrbot").startswith("4.27."):  # it refuses an upload over a plugin
        host.uninstall()
    host.upload(archive)


def by_pull(host, archive):
    """As git does: the old files go while the bot runs, and what Python has cached stays."""
    plugins = host.root / "data/plugins"
    for file in [*(plugins / host.name).rglob("*.*")]:
        if file.is_file() and file.suffix != ".pyc":
            file.unlink()
    shutil.unpack_archive(archive, plugins)
    host.reload_plugin()


def exported(host, name):
    host.wait(lambda: "Exported" in host.say(f"/pathexport {name}"), "the upgrade")
    return json_lines((host.data_dir / "exports" / name).read_text("utf-8"))


def kept_files(host):
    names = ("_ref/paths.md", "bans.txt", "trash/*.jsonl", "exports/before.jsonl")
    return [file.read_bytes() for name in names for file in host.data_dir.glob(name)]


@pytest.mark.parametrize("upgrade", [by_upload, by_pull])
@pytest.mark.parametrize("version", RELEASES)
def test_an_earlier_release_upgrades_with_nothing_lost(bare, file, tmp_path, version, upgrade):
    host = bare
    host.upload(archive_of(version, tmp_path))
    assert host.plugin()["version"] == version
    host.set_plugin_config({"reply_language": "en", "search_limit": 5})
    sheet, cleaned, secret = file("profit_analysis.xlsx"), file("old/a.md"), file("secret/key.md")
    host.agent([(READ, {"path": path}) for path in (sheet, sheet, cleaned, secret)])
    host.agent([(WRITE, {"path": (made := f"{file.folder}/周报.md"), "content": "x"})])
    (shared := host.workspace(7) / "rules.md").parent.mkdir(parents=True, exist_ok=True)
    shared.write_text("x")
    host.agent([(READ, {"path": str(shared)})], who="member", group=7)
    sent = {"url": host.offer_download(b"x"), "file_name": "报名表.xlsx", "file": "报名表.xlsx"}
    host.say("看看这个", attach=[{"type": "file", "data": sent}])
    host.say(f"/pathnote {made} 十一月")
    host.say(f"/pathnote {cleaned} kept in the trash")
    undo = host.say(f"/pathclean {cleaned} --yes").splitlines()[-1]
    host.say(f"/pathforget {file.folder}/secret --yes")
    before, files = exported(host, "before.jsonl"), kept_files(host)
    has_journal = version != "1.0.0"  # which indexed no attachment either
    assert len(before) == (4 if has_journal else 3) and len(files) == 4

    upgrade(host, project.build_zip(tmp_path))
    assert as_far_as(before, exported(host, "after.jsonl")) == before
    assert kept_files(host) == files
    assert host.plugin()["version"] == project.version() and len(host.cron_jobs()) == 1
    assert host.api("GET", f"/api/v1/plugins/{host.name}/config")["config"]["search_limit"] == 5
    assert "[file profit_analysis.xlsx]" in host.say("/pathget 上次那个利润表")
    assert paths_in(host.say("/pathsearch 十一月"))[0] == made
    assert paths_in(host.say("/pathsearch", "member", 7)) == [str(shared)]
    assert "[file" not in host.say("/pathget rules.md", group=7)
    assert "[file rules.md]" in host.say("/pathget 1", group=7)
    if has_journal:
        assert "[file 报名表.xlsx]" in host.say("/pathget 报名表")
        assert "周报.md" in host.say("/pathlog --written")
    assert "added 1" in host.say(undo)
    assert paths_in(host.say("/pathsearch kept in the trash"))[0] == cleaned
    assert f"added 0, merged {len(before)}" in host.say("/pathimport before.jsonl")
    host.agent([(SHELL, {"command": f"cat {secret} {(new := file('new.md'))}"})])
    assert paths_in(host.say(f"/pathsearch --under {file.folder}/secret")) == []
    assert paths_in(host.say("/pathsearch new.md"))[0] == new
    assert "before-upgrade" in host.say("/pathstatus")
    assert "Traceback" not in host.log


def git(folder, *arguments, **options):
    who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", *who, *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, **options).stdout


def repository(folder):
    """This tree as a repository: unlike the zip, it has the tests and the scripts too."""
    source = project.copy_plugin(folder / "source")
    for name in ("tests", "scripts"):
        shutil.copytree(project.ROOT / name, source / name)
    for name in ("pyproject.toml", ".gitignore"):
        shutil.copy(project.ROOT / name, source)
    for step in (["init"], ["add", "."], ["commit", "-m", "all"]):
        git(source, *step)
    return source


class GitServer(BaseHTTPRequestHandler):
    """Git's own protocol over HTTP, which a shallow clone needs."""

    def do_GET(self):
        refs = git(self.server.source, "upload-pack", "--stateless-rpc", "--advertise-refs", ".")
        self.answer("advertisement", b"001e# service=git-upload-pack\n0000" + refs)

    def do_POST(self):
        asked = self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(
            "result", git(self.server.source, "upload-pack", "--stateless-rpc", ".", input=asked)
        )

    def answer(self, kind, body):
        self.send_response(200)
        self.send_header("Content-Type", f"application/x-git-upload-pack-{kind}")
        self.end_headers()
        self.wfile.write(body)


def by_git_address(host, source):
    with ThreadingHTTPServer((LOOPBACK, 0), GitServer) as server:
        server.source = source
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://{LOOPBACK}:{server.server_port}/owner/{host.name}.git"
        try:
            host.api("POST", "/api/v1/plugins/install/git", json={"repository": address})
        finally:
            server.shutdown()


def by_github_address(host, source):
    """For that AstrBot fetches an archive, here from a mirror on loopback."""
    address = f"https://github.com/owner/{host.name}"
    archive = git(source, "archive", "--format=zip", f"--prefix={host.name}-main/", "HEAD")
    for revision in ("HEAD", "refs/heads/main", "refs/heads/master"):
        mirror = host.offer_download(archive, f"/{address}/archive/{revision}.zip")
    fields = {"repository": address, "proxy": mirror.partition("/https:")[0]}
    host.api("POST", "/api/v1/plugins/install/github", json=fields)


def by_zip(host, source):
    host.upload(project.build_zip(source))


@pytest.mark.parametrize("install", [by_zip, by_git_address, by_github_address])
def test_each_way_to_install_ends_with_the_file_in_hand(bare, tmp_path, install):
    install(bare, repository(tmp_path))
    assert bare.plugin()["version"] == project.version()
    bare.say("/new")
    data = {"url": bare.offer_download(b"%PDF"), "file_name": "a91f.pdf", "file": "a91f.pdf"}
    bare.say("这是打车发票", attach=[{"type": "file", "data": data}])
    assert "[file a91f.pdf]" in bare.say("我发你的那张打车发票")


def test_a_clone_under_another_name_works_and_one_job_survives_a_crash(bare, file, tmp_path):
    clone = bare.root / "data/plugins/my-compass"
    git(repository(tmp_path), "clone", ".", clone)
    bare.restart()
    assert does_the_main_job(bare, path := file("a.md"))
    bare.set_plugin_config({"reply_language": "en"})
    command = f"{sys.executable} {clone}/skills/pathsearch/scripts/pathsearch.py search a.md"
    [found] = bare.agent([(SHELL, {"command": command})])
    assert "[Compass]" in found and path in paths_in(found)
    bare.restart(kill=True)
    assert len(bare.cron_jobs()) == 1 and path in paths_in(bare.say("/pathsearch a.md"))


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads and descriptors in /proc")
@pytest.mark.parametrize("reloads", [30, pytest.param(100, marks=pytest.mark.stress)])
def test_reloads_leave_nothing_behind(installed, file, reloads):
    host, path = installed, file("a.md")

    def held():
        return [len(os.listdir(f"/proc/{host.process.pid}/{kind}")) for kind in ("task", "fd")]

    def reload(times):
        for _ in range(times):
            host.reload_plugin()
        host.agent([(READ, {"path": path})])
        assert len(host.cron_jobs()) == 1
        assert str(host.llm_requests[-1]["tools"]).count("'pathsearch'") == 1

    host.set_plugin_config({"llm_tool_enabled": True})
    reload(3)
    before = held()
    reload(reloads)
    # The host's own pools come and go by a few; a leak would show one for each reload.
    assert all(after - first < 10 for first, after in zip(before, held(), strict=True))
    host.set_enabled(False)
    assert host.cron_jobs() == []
    host.set_enabled(True)
    assert len(host.cron_jobs()) == 1 and f"✕2 {path}" in host.say("/pathsearch")


@pytest.mark.portable
def test_a_large_old_database_does_not_hold_up_the_start(bare, tmp_path):
    bare.data_dir.mkdir(parents=True, exist_ok=True)
    database = bare.data_dir / "pathcompass.db"
    database.unlink(missing_ok=True)
    legacy_db.create(database, ((f"/old/{n}.py", 2, "") for n in range(100_000)))
    bare.upload(project.build_zip(tmp_path))
    assert bare.agent([(SHELL, {"command": "echo alive"})])[0].endswith("alive\n")
    with closing(sqlite3.connect(database)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (0,)
    bare.wait(lambda: "记录 100000" in bare.say("/pathstatus"), "the upgrade")
    assert "✕2 /old/⟪99999⟫.py" in bare.say("/pathsearch 99999")


@pytest.mark.portable
def test_the_index_of_a_large_move_is_finished_without_a_sweep(installed, file):
    host, listing = installed, "\n".join(file(f"p/{n}.md") for n in range(10_000))
    assert "新增 10000" in host.say(f"/pathimport {file('list.txt', listing)}")
    host.agent([(SHELL, {"command": f"mv {file.folder}/p {file.folder}/q"})])
    host.wait(
        lambda: f"{file.folder}/q/9999.md" in paths_in(host.say("/pathsearch 9999")), "the move"
    )
    host.wait(lambda: "搜索索引还在建立" not in host.say("/pathstatus"), "the index")
