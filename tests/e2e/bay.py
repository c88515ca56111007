"""A loopback mock of Bay, Shipyard Neo's server. It keeps files, and runs no command."""

import json
import shlex
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from model import LOOPBACK

TOKEN = "mock-token"
_NOT_FOUND = 404, {"error": {"code": "not_found", "message": "No such file or sandbox"}}


class Bay(ThreadingHTTPServer):
    """Each sandbox's /workspace is a folder in ``root``."""

    def __init__(self, root):
        super().__init__((LOOPBACK, 0), _Handler)
        self.root, self.url = root, f"http://{LOOPBACK}:{self.server_port}"
        self.booted, self.expired, self.downloads = [], set(), []
        # The host asks for /workspace/a as workspace/a, which by the SDK's rules is another file.
        self.forgives_prefix = False
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *exc):
        self.shutdown()
        self.server_close()

    def answer(self, method, route, args):
        """The status, and a body of bytes or for JSON."""
        if (method, route) == ("POST", "/v1/sandboxes"):
            self.booted.append(box := self.root / f"box{len(self.booted)}")
            box.mkdir()
            return 201, self._described(box)
        name, _, action = route.removeprefix("/v1/sandboxes/").partition("/")
        if (box := self.root / name) not in self.booted:
            return _NOT_FOUND
        if not action:
            return 200, self._described(box)
        if box in self.expired:
            return 409, {"error": {"code": "sandbox_expired", "message": "Expired"}}
        if action == "shell/exec":
            return 200, {"success": True, "exit_code": 0, "output": _output(box, args["command"])}
        if action == "filesystem/upload":  # the host's skills
            return 200, {}
        return self._on_file(box, f"{method} {action}", args)

    def _on_file(self, box, action, args):
        asked = args["path"].removeprefix("workspace/") if self.forgives_prefix else args["path"]
        if not (path := _inside(box, asked)):
            return 400, {"error": {"code": "invalid_path", "message": "Not a relative path"}}
        if action == "PUT filesystem/files":
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(args["content"], "utf-8")
            return 200, {}
        if action == "GET filesystem/directories" and path.is_dir():
            return 200, {"entries": [_entry(box, it) for it in path.iterdir()]}
        if action == "GET filesystem/download" and path.is_file():
            self.downloads.append(args["path"])
            return 200, path.read_bytes()
        return _NOT_FOUND

    def _described(self, box):
        return {
            "id": box.name,
            "status": "expired" if box in self.expired else "ready",
            "profile": "python-default",
            "cargo_id": box.name,
            "capabilities": ["filesystem", "shell", "python"],
            "created_at": "2026-01-01T00:00:00Z",
            "expires_at": None,
            "idle_expires_at": None,
        }


def _inside(box, path):
    found = (box / path).resolve()
    return found if found.is_relative_to(box.resolve()) else None


def _entry(box, path):
    where = {"name": path.name, "path": str(path.relative_to(box))}
    return {**where, "is_dir": path.is_dir(), "size": path.stat().st_size}


def _output(box, command):
    """Only the host's test for a file has any."""
    if not command.startswith("test -f "):
        return ""
    _, _, asked, *_, echoed = shlex.split(command)
    path = _inside(box, asked.removeprefix("/workspace/"))
    return echoed if path and path.is_file() else ""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, sent = urlsplit(self.path), self.rfile.read(int(self.headers["Content-Length"] or 0))
        args = {key: values[0] for key, values in parse_qs(url.query).items()}
        if self.headers["Content-Type"] == "application/json":
            args |= json.loads(sent)
        if self.headers["Authorization"] == f"Bearer {TOKEN}":
            status, body = self.server.answer(self.command, url.path, args)
        else:
            status, body = 401, {"error": {"code": "unauthorized", "message": "Wrong token"}}
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_PUT = do_DELETE = do_GET

    def log_message(self, *args):
        pass
