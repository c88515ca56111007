"""A chat model that says what it is told to, behind the OpenAI API on loopback."""

from __future__ import annotations

import json
import secrets
import threading
import time
from collections import deque
from collections.abc import Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
Call = tuple[str, Json]

LOOPBACK = "127.0.0.1"
UNSCRIPTED = "[unscripted model reply]"  # a message fell through to the model


def calling(calls: Sequence[Call]) -> Json:
    """The model's message that makes those calls."""
    listed = []
    for tool, args in calls:
        function = {"name": tool, "arguments": json.dumps(args)}
        listed.append(
            {"id": f"call_{secrets.token_hex(6)}", "type": "function", "function": function}
        )
    return {"content": None, "tool_calls": listed}


class Model(ThreadingHTTPServer):
    """Scripted chat model; also AstrBot's HTTP proxy, which refuses every request."""

    def __init__(self) -> None:
        super().__init__((LOOPBACK, 0), _Handler)
        self.url = f"http://{LOOPBACK}:{self.server_port}"
        self.queue: deque[Json] = deque()
        # Unless None, a request is put here, and waits until someone has queued its answer.
        self.asked: deque[Json] | None = None
        self.requests: list[Json] = []
        self.outbound: list[str] = []
        self.downloads: dict[str, bytes] = {}  # stands in for the chat platform's file server
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        if self.path != "/v1/chat/completions":
            self.do_CONNECT()
            return
        model = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        model.requests.append(request)
        if model.asked is not None:
            model.asked.append(request)
        while model.asked is not None and not model.queue:
            time.sleep(0.02)
        message = model.queue.popleft() if model.queue else {"content": UNSCRIPTED}
        reason = "tool_calls" if "tool_calls" in message else "stop"
        choice = {"index": 0, "finish_reason": reason, "message": {"role": "assistant", **message}}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        head = {"id": "scripted", "object": "chat.completion", "created": 0, "model": "scripted"}
        is_streamed = request.get("stream")  # as WebChat asks
        if is_streamed:
            choice["delta"], head["object"] = choice.pop("message"), "chat.completion.chunk"
        body = json.dumps({**head, "choices": [choice], "usage": usage})
        if is_streamed:
            self._answer(f"data: {body}\n\ndata: [DONE]\n\n".encode(), "text/event-stream")
        else:
            self._answer(body.encode(), "application/json")

    def do_CONNECT(self) -> None:
        self.server.outbound.append(self.path)
        self.send_error(403, "offline test host")

    def do_GET(self) -> None:
        if self.path not in self.server.downloads:
            self.do_CONNECT()
            return
        self._answer(self.server.downloads[self.path], "application/octet-stream")

    def _answer(self, body: bytes, kind: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Keep test output quiet."""
