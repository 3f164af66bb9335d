//! What a command line says: the model that it names, and its flags.

use crate::catalog::Engine;

const PROGRAMS: [(&str, Engine); 9] = [
    ("llama-bench", Engine::LlamaCpp),
    ("llama-batched-bench", Engine::LlamaCpp),
    ("llama-sweep-bench", Engine::LlamaCpp),
    ("llama-server", Engine::LlamaCpp),
    ("llama-cli", Engine::LlamaCpp),
    ("ollama", Engine::Ollama),
    ("mlx_lm", Engine::Mlx),
    ("vllm", Engine::Vllm),
    ("sglang", Engine::Sglang),
];

/// The flags that take a value, under the key that each gives.
const OPTIONS: [(&str, &[&str]); 16] = [
    ("prompt_tokens", &["-p", "--prompt-tokens"]),
    ("generation_tokens", &["-g", "--generation-tokens"]),
    ("model_filename", &["-m", "--model", "--model-path", "-hf", "-hfr", "--hf-repo"]),
    ("n_gpu_layers", &["-ngl", "--gpu-layers", "--n-gpu-layers"]),
    ("n_cpu_moe", &["-ncmoe", "--n-cpu-moe"]),
    ("tensor_buft_overrides", &["-ot", "--override-tensor"]),
    ("type_k", &["-ctk", "--cache-type-k", "--kv-cache-dtype", "--kv-bits"]),
    ("type_v", &["-ctv", "--cache-type-v", "--kv-cache-dtype", "--kv-bits"]),
    ("n_ubatch", &["-ub", "--ubatch-size", "--prefill-step-size", "--max-num-batched-tokens"]),
    ("batch_size", &["-b", "--batch-size"]),
    ("flash_attn", &["-fa", "--flash-attn"]),
    ("split_mode", &["-sm", "--split-mode"]),
    ("tensor_split", &["-ts", "--tensor-split"]),
    ("main_gpu", &["-mg", "--main-gpu"]),
    ("devices", &["-dev", "--device"]),
    ("drafter", &["--spec-type", "-md", "--model-draft", "--draft-model"]),
];
/// The flags that say something whatever follows them, with their key and what they set it to.
const SWITCHES: [(&str, &str, &[&str]); 6] = [
    ("is_placed", "1", &["-ngl", "--gpu-layers", "--n-gpu-layers"]),
    ("n_cpu_moe", "4096", &["-cmoe", "--cpu-moe"]),
    ("no_kv_offload", "1", &["-nkvo", "--no-kv-offload"]),
    ("no_op_offload", "1", &["--no-op-offload"]),
    ("is_pp_shared", "1", &["-pps"]),
    ("rpc", "1", &["-rpc", "--rpc"]),
];

/// The engine of the program that a word names, with or without its folders.
pub fn engine(word: &str) -> Option<Engine> {
    let file = word.rsplit(['/', '\\', '$', '>']).next()?;
    let program = file.split('.').next()?;
    PROGRAMS.iter().find(|(known, _)| *known == program).map(|&(_, engine)| engine)
}

/// Whether two words begin a command, and not a log line or a sentence that names the program.
pub fn begins(word: &str, next: &str) -> bool {
    engine(word).is_some()
        && (next.starts_with(['-', '\\'])
            || matches!(next, "run" | "serve" | "bench" | "generate" | "benchmark"))
}

/// The name or the file of the main model.
pub fn model<'a>(words: &[&'a str]) -> Option<&'a str> {
    let is_name = |word: &&&str| !word.starts_with(['-', '\\']);
    let named = match words {
        [_, "run", rest @ ..] => rest.iter().find(is_name),
        [_, "serve", name, ..] => Some(name).filter(is_name),
        // A path may have spaces.
        _ => words.iter().find(|word| word.ends_with(".gguf") && !word.contains("mmproj")),
    };
    let is_draft = |name: &str| words.windows(2).any(|pair| pair == ["-md", name]);
    named.copied().filter(|name| !is_draft(name))
}

/// The keys that the flags give, with their values, in the order of the line.
pub fn flags<'a>(words: &[&'a str]) -> Vec<(&'static str, &'a str)> {
    let mut found = Vec::new();
    for (index, &word) in words.iter().enumerate() {
        let next = words.get(index + 1).copied().unwrap_or_default();
        let (flag, value) = word.split_once('=').unwrap_or((word, next));
        let options = OPTIONS.iter().filter(|(_, flags)| flags.contains(&flag));
        found.extend(options.map(|&(key, _)| (key, value)));
        let switches = SWITCHES.iter().filter(|(.., flags)| flags.contains(&flag));
        found.extend(switches.map(|&(key, value, _)| (key, value)));
    }
    found
}
