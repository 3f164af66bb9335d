"""Holds a conversation with a real model, started by our command."""

import json
from collections.abc import Iterator
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from .common import Outcome, estimate, running
from .real_model import write_real_model

# The default request, which is all that a context sized for one request would hold.
ONE_REQUEST = 4096 + 512
TURNS = 4


def notes(turn: int, count: int) -> str:
    """About 20 tokens a note."""
    lines = (
        f"Note {turn}.{n}: the river rose by {n % 9} feet and then fell."
        for n in range(count)
    )
    return " ".join(lines) + " Sum these notes up."


def ask(port: int, messages: list[dict[str, str]], tokens: int) -> dict[str, Any]:
    body = {
        "messages": messages,
        "max_tokens": tokens,
        "temperature": 0,
        "ignore_eos": True,
    }
    connection = HTTPConnection("127.0.0.1", port, timeout=600)
    try:
        connection.request("POST", "/v1/chat/completions", json.dumps(body))
        return dict(json.load(connection.getresponse()))
    finally:
        connection.close()


def with_model(command: str, server: str, model: Path) -> list[str]:
    """Our command, for this server and this file."""
    words = command.split()[1:]
    return [server, *(str(model) if "/path/to/" in word else word for word in words)]


def check_conversation(
    tokenpace: list[str], server: str, folder: Path
) -> Iterator[Outcome]:
    model = write_real_model(folder, server.removesuffix("server") + "quantize")
    [result] = estimate(tokenpace, "chips=cpu-ddr5-2ch", f"--model-file={model}")
    with running(with_model(result["command"], server, model), folder / "log") as port:
        yield "ok" if port else "MISS", result["command"]
        messages, total = [], 0
        for turn in range(1, TURNS + 1):
            messages.append({"role": "user", "content": notes(turn, 80)})
            reply: dict[str, Any] = (
                ask(port, messages, 32) if port else {"error": "no server"}
            )
            if "error" in reply:
                yield "MISS", f"turn {turn}: {reply['error']}"
                return
            messages.append(reply["choices"][0]["message"])
            total = reply["usage"]["total_tokens"]
            yield "ok", f"turn {turn} ends at {total} tokens"
    passed = ONE_REQUEST < total <= result["context_tokens"]
    yield (
        "ok" if passed else "MISS",
        f"{total} tokens, of the {result['context_tokens']} that it allows",
    )
