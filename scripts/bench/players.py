"""Who plays the model in the cost benchmark. Each takes a request and gives the next message."""

from __future__ import annotations

import json
import os
import re
import sys

import httpx

from host import Player
from model import Json, calling

_PATIENCE = 600  # seconds for one turn


def scripted(request: Json) -> Json:
    """Searches once for the user's words as they are, and answers with what came back."""
    system, user, *later = request["messages"]
    if later:
        return {"content": later[-1]["content"].rpartition("[罗盘]")[2]}
    words = _text(user).splitlines()[0]
    if any(tool["function"]["name"] == "pathsearch" for tool in request["tools"]):
        return calling([("pathsearch", {"query": words})])
    listing = r'\*\*pathsearch\*\*: .*?(cat .* find )".*\n +File: `(.*)/SKILL.md`'
    [(command, folder)] = re.findall(listing, _text(system))
    command = f'{command.replace("DIR", folder)}"{words}"'
    return calling([("astrbot_execute_shell", {"command": command})])


def at_terminal(request: Json) -> Json:
    """Shows what a model would get anew, and reads its turn as one line."""
    messages = request["messages"]
    if messages[-1]["role"] == "tool":
        print(f"\n== result\n{_text(messages[-1])}")
    else:
        print("\n== a new conversation; tools")
        for tool in request["tools"]:
            print(json.dumps(tool["function"], ensure_ascii=False))
        for message in messages:
            print(f"\n== {message['role']}\n{_text(message)}")
    while True:
        print('\n== your turn: TOOL {"argument": …}, or the answer', flush=True)
        if not (line := sys.stdin.readline()):
            sys.exit("The input ended before the requests did.")
        if not (call := re.fullmatch(r"([\w-]+)\s*(\{.*)", line.strip(), re.ASCII)):
            if line.strip():
                return {"content": line.strip()}
            continue
        try:
            return calling([(call[1], json.loads(call[2]))])
        except ValueError as error:
            print(f"The arguments are not JSON: {error}")


def at_address(url: str, model: str) -> Player:
    """Any OpenAI-compatible API. Only this process has its key; the agent's shell does not."""
    endpoint = url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
    key = os.environ.get("OPENAI_API_KEY")
    headers = {"Authorization": f"Bearer {key}"} if key else {}

    def play(request: Json) -> Json:
        body = {"model": model, "messages": request["messages"], "tools": request["tools"]}
        try:
            response = httpx.post(endpoint, json=body, headers=headers, timeout=_PATIENCE)
            message = response.raise_for_status().json()["choices"][0]["message"]
        except httpx.HTTPStatusError as error:
            sys.exit(f"{endpoint} answered {error.response.status_code}: {response.text[:500]}")
        except (httpx.HTTPError, ValueError, LookupError) as error:
            sys.exit(f"{endpoint} gave no chat completion: {error!r}")
        return {field: value for field, value in message.items() if value}

    return play


def _text(message: Json) -> str:
    content = message["content"]
    return content if isinstance(content, str) else "\n".join(part["text"] for part in content)
