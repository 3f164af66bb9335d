"""Runs a small agent's task on a real model, and counts what each turn reads."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .common import ROOT, Outcome, running
from .conversation import ask, with_model
from .real_model import write_real_model

START, TURNS, ADDED, WRITTEN = 600, 6, 120, 24
# A chat template adds its marks to each message, and an answer may be tokenized afresh.
SLACK = 40


def our_row(tokenpace: list[str], model: Path) -> dict[str, Any]:
    link = (
        f"machine=cpu-ddr5-2ch&work=agent&start={START}&turns={TURNS}"
        f"&added={ADDED}&written={WRITTEN}"
    )
    words = [*tokenpace, "models", "--json", f"--model-file={model}", link]
    done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True, check=True)
    rows = json.loads(done.stdout)["models"]
    return dict(next(row for row in rows if row["model"].startswith("my-")))


def text(tokens: int, turn: int) -> str:
    """Each of these words is one token, and no two turns begin alike."""
    words = ["file", "line", "test", "error", "value", "name", "type"]
    return " ".join(words[(turn + index) % len(words)] for index in range(tokens))


def check_agent(tokenpace: list[str], server: str, folder: Path) -> Iterator[Outcome]:
    model = write_real_model(folder, server.removesuffix("server") + "quantize")
    row = our_row(tokenpace, model)
    with running(with_model(row["command"], server, model), folder / "log") as port:
        yield "ok" if port else "MISS", row["command"]
        messages = [{"role": "system", "content": text(START, 0)}]
        for turn, ours in enumerate(row["work"]["tokens_read"], 1):
            messages.append({"role": "user", "content": text(ADDED, turn)})
            reply: dict[str, Any] = (
                ask(port, messages, WRITTEN) if port else {"error": "no server"}
            )
            if "error" in reply:
                yield "MISS", f"turn {turn}: {reply['error']}"
                return
            messages.append(reply["choices"][0]["message"])
            read, sent = reply["timings"]["prompt_n"], reply["usage"]["prompt_tokens"]
            yield (
                "ok" if abs(read - ours) <= SLACK else "MISS",
                f"turn {turn} read {read} of its {sent} tokens, and we say {ours}",
            )
