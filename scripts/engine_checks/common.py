"""Asking Tokenpace for a command, and running a llama-server with it."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
# "ok", "skipped" or "MISS", and what it is about.
Outcome = tuple[str, str]


def estimate(tokenpace: list[str], link: str, *more: str) -> list[dict[str, Any]]:
    words = [*tokenpace, "estimate", "--json", *more, link]
    done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode or re.search("(?i)in the link", done.stderr):
        sys.exit(f"check-engines: {link}: {done.stderr}")
    return list(json.loads(done.stdout)["results"])


def is_healthy(port: int) -> bool:
    connection = HTTPConnection("127.0.0.1", port, timeout=2)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()


@contextmanager
def running(words: list[str], log: Path) -> Iterator[int | None]:
    """Gives the server's port, or None if it does not become healthy.

    Only the port is changed, to one that is free.
    """
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    words = [*words, "--offline", "-v"]
    words[words.index("--port") + 1] = str(port)
    env = {k: v for k, v in os.environ.items() if not k.startswith("LLAMA_ARG_")}
    with log.open("w") as file:
        server = subprocess.Popen(words, stdout=file, stderr=file, env=env)
    try:
        deadline = time.monotonic() + 120
        while server.poll() is None and time.monotonic() < deadline:
            if is_healthy(port):
                time.sleep(0.1)  # Another thread writes the log.
                break
            time.sleep(0.1)
        yield port if is_healthy(port) else None
    finally:
        server.kill()
        server.wait()
