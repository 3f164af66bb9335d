"""Starts llama-server on tiny random models, and compares its caches with ours."""

import re
import subprocess
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from .common import Outcome, estimate, running

MODELS = {"dense": "llama", "moe": "llama", "window": "gemma3", "ssm": "granitehybrid"}
STARTS = [
    "chips=cpu-ddr5-2ch&prompt=1000&answer=77",
    "chips=rtx-3090&prompt=5000&answer=1&users=3",
    "chips=rtx-3090&prompt=100&answer=10&users=5&kv=q8_0",
    "chips=rtx-3090&prompt=3000&kv=q4_0&micro-batch=100",
    "chips=rtx-3090&prompt=9000&users=2&micro-batch=4096",
    "chips=rtx-3090&prompt=9000&kv=fp8",
    "chips=rtx-3090+rtx-3060&users=2",
    "chips=rtx-3090&users=2&draft=3",
    "chips=rtx-3090&prompt=10&answer=10&users=40&micro-batch=32",
]
# The smallest card there can be, filled by 1.5 GiB of cache.
FULL_CARD = (
    "prompt=48000&users=11&offload=64&chips=my-c#own-chip=my-c,geforce,2,9,9,C&v=1"
)
# A model, a link, and what its command has to contain.
SPECIAL_STARTS = [
    ("dense", "chips=2x-rtx-3090&split=tensor", "-sm tensor"),
    ("dense", "chips=2x-dgx-spark&split=layer", "--rpc"),
    ("dense", FULL_CARD, r"-ngl \d\d? "),
    ("moe", FULL_CARD, "--n-cpu-moe"),
]


def write_model(path: Path, kind: str) -> None:
    import gguf
    import numpy as np

    arch, layers, width, kv, experts = MODELS[kind], 6, 256, 128, 16
    out = gguf.GGUFWriter(path, arch)
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
    out.add_tokenizer_model("llama")
    out.add_token_list(tokens)
    out.add_token_types([2, 3, 3] + [6] * 256)
    has_state = [kind == "ssm" and layer % 3 != 2 for layer in range(layers)]
    keys = {"block_count": layers, "context_length": 49152, "embedding_length": width}
    keys |= {"feed_forward_length": 512, "attention.head_count": 4}
    if kind == "moe":
        keys |= {"expert_count": experts, "expert_used_count": 2}
    if kind == "window":
        keys |= {"attention.sliding_window": 1000}
    if kind == "ssm":
        keys |= {"ssm.conv_kernel": 4, "ssm.inner_size": 512, "ssm.state_size": 128}
        keys |= {"ssm.time_step_rank": 8, "ssm.group_count": 1}
    for key, value in keys.items():
        out.add_uint32(f"{arch}.{key}", value)
    out.add_head_count_kv([2 - 2 * s for s in has_state] if kind == "ssm" else 2)
    out.add_layer_norm_rms_eps(1e-5)

    shapes: dict[str, tuple[int, ...]]
    shapes = {"token_embd.weight": (len(tokens), width), "output_norm.weight": (width,)}
    for layer in range(layers):
        parts: dict[str, tuple[int, ...]] = {
            "attn_norm": (width,),
            "ffn_norm": (width,),
        }
        if has_state[layer]:
            parts |= {"ssm_in": (1288, width), "ssm_out": (width, 512)}
            parts |= {"ssm_conv1d": (768, 4), "ssm_norm": (1, 512)}
            rest = {"conv1d.bias": (768,), "dt.bias": (8,), "a": (8, 1), "d": (8, 1)}
            shapes |= {f"blk.{layer}.ssm_{name}": s for name, s in rest.items()}
        else:
            parts |= {"attn_q": (width, width), "attn_output": (width, width)}
            parts |= {"attn_k": (kv, width), "attn_v": (kv, width)}
        if kind == "window":
            parts |= {"attn_q_norm": (64,), "post_attention_norm": (width,)}
            parts |= {"attn_k_norm": (64,), "post_ffw_norm": (width,)}
        ffn = {"gate": (512, width), "up": (512, width), "down": (width, 512)}
        if kind == "moe":
            parts |= {f"ffn_{name}_exps": (experts, *s) for name, s in ffn.items()}
            parts |= {"ffn_gate_inp": (experts, width)}
        else:
            parts |= {f"ffn_{name}": s for name, s in ffn.items()}
        shapes |= {f"blk.{layer}.{name}.weight": s for name, s in parts.items()}
    random = np.random.default_rng(0)
    for name, size in shapes.items():
        out.add_tensor(name, random.standard_normal(size, dtype=np.float32) / 50)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


def start(words: list[str], log: Path) -> bool:
    with running(words, log) as port:
        return port is not None


def compare(log: str, result: dict[str, Any]) -> Outcome:
    # A draft model's context comes later, and kv_bytes leaves it out.
    context = "".join(log.split("constructing llama_context")[1:2])
    pattern = r"llama_(?:kv_cache|memory_recurrent): size = *([\d.]+) MiB"
    sizes = [float(size) for size in re.findall(pattern, context)]
    ours = result["kv_bytes"] * result["running_users"] / 2**20
    is_near = sizes and abs(sum(sizes) - ours) <= 0.01 * ours + 0.005 * len(sizes)
    return "ok" if is_near else "MISS", f"logs {sum(sizes):.2f} MiB, ours {ours:.2f}"


def check_starts(tokenpace: list[str], server: str, folder: Path) -> Iterator[Outcome]:
    def ask(flag: str) -> str:
        return subprocess.check_output(
            [server, flag], stderr=subprocess.STDOUT, text=True
        )

    print(*re.findall("version: .*", ask("--version")))
    usage = ask("--help")
    gpus = len(re.findall(r"\([1-9]\d* MiB, \d+ MiB free\)", ask("--list-devices")))
    for kind in MODELS:
        write_model(folder / f"{kind}.gguf", kind)
    cases = [(kind, link, "") for kind, link in product(MODELS, STARTS)]
    for kind, link, wanted in cases + SPECIAL_STARTS:
        model, log = folder / f"{kind}.gguf", folder / "log"
        [result] = estimate(
            tokenpace, f"engine=llama.cpp&{link}", f"--model-file={model}"
        )
        line = result["command"]
        if not line or not re.search(wanted, line + " "):
            yield "MISS", f"{kind} {link}: not the command that was expected: {line}"
            continue
        line = re.sub(r"/path/to/draft\S+", "dense.gguf", line)
        line = re.sub(r"/path/to/\S+", model.name, line)
        words = [str(folder / w) if w.endswith(".gguf") else w for w in line.split()]
        if "--rpc" in words or "-hf" in words:
            yield "skipped", f"{line}: it needs another machine"
        elif "f8_e4m3" in words and "f8_e4m3" not in usage:
            yield "skipped", f"{line}: this build has no f8_e4m3 cache"
        elif "tensor" in words and gpus < 2:
            yield "skipped", f"{line}: a tensor split needs two GPUs"
        elif not start([server, *words[1:]], log):
            tail = log.read_text(errors="replace").splitlines()[-8:]
            yield "MISS", "\n    ".join([f"{line}: did not start", *tail])
        else:
            whole = f"prompt={result['context_tokens'] - 1}&answer=1"
            query, mark, imports = link.partition("#")
            [full] = estimate(
                tokenpace,
                f"engine=llama.cpp&{query}&{whole}{mark}{imports}",
                f"--model-file={model}",
            )
            status, sizes = compare(log.read_text(errors="replace"), full)
            yield status, f"{line}: {sizes}"
            if gpus < 2 and "-ts" in words:
                yield "skipped", "  where -sm and -ts put layers: it needs two GPUs"
            if gpus < 1 and result["offloaded_bytes"]:
                yield "skipped", "  what -ngl and --n-cpu-moe move: it needs a GPU"
    if gpus < 1:
        yield "skipped", "-ngl 999 in every line above: it needs a GPU"
