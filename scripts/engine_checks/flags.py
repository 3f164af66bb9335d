"""Looks up each flag of our commands in the engines' source."""

import ast
import json
import re
import shlex
from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path

from .common import ROOT, Outcome, estimate

# A flag or variable, and the named values that it takes.
Defined = dict[str, set[str]]

ENGINES = {
    "vllm": "vllm",
    "sglang": "sglang",
    "mlx-lm": "mlx",
    "llama-cpp": "llama.cpp",
}
FLAG_MODELS = [
    "llama-3.1-8b",
    "qwen3.5-35b-a3b",
    "qwen3-235b-a22b",
    "llama-3.3-70b",
    "kimi-k2.5",
    "gpt-oss-20b",
    "qwen3.8-27b",
]
FLAG_CHIPS = (
    "chips=rtx-3060,rtx-5090,h200,8x-h200,16x-h200,2x-rtx-5090,rtx-3090+rtx-3060,"
    "2x-dgx-spark,m3-ultra-80c,2x-m3-ultra-80c,2x-m2-ultra-76c,cpu-ddr5-2ch"
)
FLAG_SETTINGS = [
    "split=tensor&precision=8&kv=fp8&gpu-share=0.8",
    "split=layer&users=4&micro-batch=4096",
    "kv=q8_0&draft=3",
    "kv=q4_0",
    "draft=3",
    "draft=3&drafter=head",
    "offload=256",
    "prompt=140000",
    "precision=q4_k_m",
    "images=yes",
    "work=agent&thinking=0",
]
FLAG = re.compile(r"(?<![\w-])--?[a-z][a-z-]*|\b(?:VLLM|SGLANG)_\w+")
NAMED_VALUE = re.compile(r"[A-Za-z][\w-]*")
# The engine takes any text here: a name, an address or part of a tensor's name.
FREE_TEXT = {"--master-addr", "--served-model-name", "--alias", "--cpu-offload-params"}
# Flags of ssh and curl, and those for a user's own files, which the native tests hold.
ELSEWHERE = {"-t", "-p", "-f", "-o", "-mu", "--revision", "--mmproj", "--set", "-of-"}
# Flags of the benchmarks, of Ollama and of WSL, whose source is not read here.
UNCHECKED = {
    "--ignore-eos",
    "--max-concurrency",
    "--num-prompts",
    "--random-input-len",
    "--random-output-len",
    "-d",
    "-g",
    "-n",
    "-ncmoe",
    "--think",
    "--verbose",
    "--install",
}


def nodes(*paths: Path) -> Iterator[ast.AST]:
    for path in paths:
        yield from ast.walk(ast.parse(path.read_text()))


def strings(*trees: ast.AST) -> set[str]:
    constants = (n for t in trees for n in ast.walk(t) if isinstance(n, ast.Constant))
    return {node.value for node in constants if isinstance(node.value, str)}


def assigned(*paths: Path) -> dict[str, ast.expr]:
    plain = (node for node in nodes(*paths) if isinstance(node, ast.Assign))
    return {ast.unparse(node.targets[0]): node.value for node in plain}


def expanded(value: ast.expr, known: dict[str, ast.expr]) -> set[str]:
    """The strings in a value, and in the lists and types that it names."""
    names = {node.id for node in ast.walk(value) if isinstance(node, ast.Name)}
    return strings(value).union(
        *(expanded(known[n], known) for n in names & set(known))
    )


def members(path: Path, name: str) -> set[str]:
    """The names that a class assigns or declares."""
    [body] = [
        n.body for n in nodes(path) if isinstance(n, ast.ClassDef) and n.name == name
    ]
    plain = {ast.unparse(n.targets[0]) for n in body if isinstance(n, ast.Assign)}
    return plain | {ast.unparse(n.target) for n in body if isinstance(n, ast.AnnAssign)}


def arguments(*paths: Path) -> Defined:
    calls = (node for node in nodes(*paths) if isinstance(node, ast.Call))
    added = (call for call in calls if getattr(call.func, "attr", "") == "add_argument")
    return {flag: set() for call in added for flag in strings(*call.args)}


def vllm(tree: Path) -> Defined:
    tree /= "vllm"
    defined = arguments(
        tree / "engine/arg_utils.py", *tree.glob("entrypoints/*/cli_args.py")
    )
    types = assigned(tree / "config/cache.py", tree / "config/speculative.py")
    methods = expanded(types["SpeculativeMethod"], types)
    fields = members(tree / "config/speculative.py", "SpeculativeConfig")
    defined |= {f"--speculative-config.{field}": set() for field in fields}
    defined.get("--speculative-config.method", set()).update(methods)
    defined.get("--kv-cache-dtype", set()).update(strings(types["CacheDType"]))
    sampling = strings(assigned(tree / "config/model.py")["available_params"])
    defined |= {f"--override-generation-config.{key}": set() for key in sampling}
    for flag, folder in [("tool-call", "tool_parsers"), ("reasoning", "reasoning")]:
        defined[f"--{flag}-parser"] = strings(*nodes(tree / folder / "__init__.py"))
    frontend = members(next(tree.glob("entrypoints/*/cli_args.py")), "FrontendArgs")
    frontend |= members(
        next(tree.glob("entrypoints/*/cli_args.py")), "BaseFrontendArgs"
    )
    for field in frontend:
        defined.setdefault("--" + field.replace("_", "-"), set())
    tables = (node for node in nodes(tree / "envs.py") if isinstance(node, ast.Dict))
    return defined | {n: set() for t in tables for n in strings(*filter(None, t.keys))}


def sglang(tree: Path) -> Defined:
    tree /= "sglang/srt"
    lists = assigned(tree / "arg_groups/choices.py")
    defined: Defined = {name: set() for name in members(tree / "environ.py", "Envs")}
    for node in nodes(*tree.glob("arg_groups/fields/*.py")):
        if isinstance(node, ast.AnnAssign):
            words = (n for n in ast.walk(node) if isinstance(n, ast.keyword))
            given = {word.arg: word.value for word in words}
            if ast.unparse(node.annotation).startswith("A[") and "no_cli" not in given:
                choices = given.get("choices", ast.Constant(None))
                flag = "--" + ast.unparse(node.target).replace("_", "-")
                defined[flag] = expanded(choices, lists)
    parsers = [
        tree / "function_call/function_call_parser.py",
        tree / "parser/reasoning_parser.py",
    ]
    for flag, path in zip(["--tool-call-parser", "--reasoning-parser"], parsers):
        defined[flag] = strings(ast.parse(path.read_text())) | {"auto"}
    ways = members(tree / "speculative/spec_info.py", "SpeculativeAlgorithm")
    ways |= strings(
        assigned(tree / "speculative/spec_registry.py")["_RESERVED_ALIASES"]
    )
    defined.get("--speculative-algorithm", set()).update(ways)
    return defined


def mlx_lm(tree: Path) -> Defined:
    return arguments(tree / "mlx_lm/server.py")


def llama_cpp(tree: Path) -> Defined:
    source = (tree / "common/arg.cpp").read_text()
    drafts = (tree / "common/speculative.cpp").read_text()
    caches = source.split("kv_cache_types = {")[1].split("}")[0].lower()
    elsewhere = {
        "-ctk": re.findall(r"ggml_type_(\w+)", caches),
        "-ctv": re.findall(r"ggml_type_(\w+)", caches),
        "-dev": re.findall(r'dev_names\[0\] == "(\w+)"', source),
        "--spec-type": re.findall(r'\{"([\w-]+)", +COMMON_SPECULATIVE_TYPE', drafts),
    }
    defined: Defined = {}
    for option in source.split("add_opt(common_arg(")[1:]:
        head = re.match(r'((?:\s*\{ ?"-[^}]*\},)*)\s*("[^"]*")?', option)
        tools = re.search(r"set_examples\((.*?)\)", option, re.DOTALL)
        if head and (not tools or re.search("_SERVER|_COMMON", tools[1])):
            for flag in re.findall(r'"(-[^"]+)"', head[1]):
                hinted = re.findall(r"[\[{|,]([a-z]\w*)", head[2] or "")
                defined[flag] = set(elsewhere.get(flag, hinted))
    return defined


def used(line: str) -> Iterator[tuple[str, str]]:
    """Each flag or variable, with its value if that is a name, or else with ""."""
    for word, after in pairwise([*shlex.split(line), ""]):
        is_named = (
            NAMED_VALUE.fullmatch(after) and word not in FREE_TEXT and "=" not in word
        )
        if FLAG.match(word):
            yield word.split("=")[0], after if is_named else ""
        # A template's arguments are the model's, and not the engine's.
        if after.startswith("{") and "chat-template" not in word:
            for key, value in json.loads(after).items():
                yield (
                    f"{word}.{key}",
                    value if NAMED_VALUE.fullmatch(str(value)) else "",
                )


def check_flags(tokenpace: list[str], trees: dict[str, Path]) -> Iterator[Outcome]:
    readers = {"vllm": vllm, "sglang": sglang, "mlx-lm": mlx_lm, "llama-cpp": llama_cpp}
    emitted = ""
    for name, engine in ENGINES.items():
        lines = [
            result["command"]
            for model, more in product(FLAG_MODELS, FLAG_SETTINGS)
            for result in estimate(
                tokenpace, f"engine={engine}&model={model}&{FLAG_CHIPS}&{more}"
            )
            if result["command"] and result["engine"].lower().startswith(engine)
        ]
        emitted += " ".join(["", *lines])
        if name not in trees:
            yield "skipped", f"{name}: no --{name} was given"
            continue
        defined = readers[name](trees[name])
        if any("mlx.launch" in line for line in lines):
            yield "skipped", f"{name}: mlx.launch's flags are defined in mlx itself"
        own = (re.sub(r"(mlx\.launch .* )?python -m ", "", line) for line in lines)
        for flag, value in sorted({pair for line in own for pair in used(line)}):
            is_defined = flag in defined and (not value or value in defined[flag])
            yield "ok" if is_defined else "MISS", f"{name}: {flag} {value}"
    # A flag that is added to the code has to be reached by a link here.
    code = "".join(
        path.read_text()
        for path in ROOT.glob("src/command/*.rs")
        if path.stem != "tests"
    )
    code = re.sub(
        r'(?m)^\s*//.*|\.note\(\s*"[^"]*"|OLLAMA_\w+|\w+_(PORT|RESERVE)| -f \{',
        "",
        code,
    )
    for flag in sorted(
        set(FLAG.findall(code)) - set(FLAG.findall(emitted)) - ELSEWHERE
    ):
        if flag in UNCHECKED:
            yield "skipped", f"{flag} is not a flag of these servers"
        else:
            yield "MISS", f"no link here gives a command with {flag}"
