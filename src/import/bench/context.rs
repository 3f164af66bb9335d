//! What the command above an output, and llama.cpp's log, say about the results that follow.

use super::command;
use super::devices::{self, Device};
use super::fields::{after, assigned};
use crate::text::label;
use std::collections::BTreeMap;

/// The longest value that is kept.
pub const MAX_VALUE_CHARS: usize = 512;

/// What llama.cpp logs as `name = value`, and its key.
const LOGGED: [(&str, &str); 9] = [
    ("n_ubatch", "n_ubatch"),
    ("n_batch", "n_batch"),
    ("flash_attn", "flash_attn"),
    ("n_gpu_layers", "n_gpu_layers"),
    ("is_pp_shared", "is_pp_shared"),
    ("is_tg_separate", "is_tg_separate"),
    ("file type", "model_type"),
    ("file size", "model_size"),
    ("model params", "model_n_params"),
];

/// Values go by the names of llama-bench's CSV columns. The first mention of each stands, since a
/// draft model's log follows the main one's.
#[derive(Clone, Default)]
pub struct Context {
    values: BTreeMap<&'static str, String>,
    devices: Vec<Device>,
    /// It is of the whole text, because llama-bench prints it last.
    build: String,
    /// Whether the last line was part of a command that goes on.
    is_continued: bool,
    /// Whether a command was given that would have named any other KV format than the usual.
    sets_cache: bool,
    /// Its batch is of users, and not of tokens.
    is_mlx: bool,
    has_loaded_model: bool,
}

impl Context {
    pub fn of(text: &str) -> Self {
        let build = text.lines().find_map(build_number).unwrap_or_default();
        Self { build: build.into(), ..Self::default() }
    }

    pub fn value(&self, key: &str) -> String {
        match key {
            "listed_devices" => devices::written(&self.devices),
            "n_batch" if !self.is_mlx && !self.values.contains_key(key) => self.value("batch_size"),
            "build_number" => self.build.clone(),
            // The server lists its processor after any GPUs.
            "backends" if self.devices.is_empty() && self.values.contains_key("cpu_info") => {
                "CPU".into()
            }
            "type_k" | "type_v" if self.sets_cache && !self.values.contains_key(key) => {
                "f16".into()
            }
            _ => self.values.get(key).cloned().unwrap_or_default(),
        }
    }

    /// Takes in the next line, and gives whether it starts a program.
    pub fn follow(&mut self, line: &str) -> bool {
        let words: Vec<&str> =
            line.split_whitespace().take(256).map(|word| word.trim_matches(['"', '\''])).collect();
        let start = words.windows(2).position(|pair| command::begins(pair[0], pair[1]));
        // A benchmark's client says nothing of the server that it calls.
        if let Some(verb) = start.map(|start| words[start + 1]).filter(|&verb| verb != "bench") {
            self.restart();
            // Ollama takes it from the environment of its own server.
            (self.sets_cache, self.is_mlx) = (verb != "run", line.contains("mlx_lm"));
        }
        match start.or(self.is_continued.then_some(0)) {
            Some(start) => {
                self.read_command(&words[start..]);
                self.is_continued = line.ends_with(['\\', '^']);
            }
            None => self.read_log(line),
        }
        start.is_some()
    }

    fn restart(&mut self) {
        *self = Self { build: std::mem::take(&mut self.build), ..Self::default() };
    }

    fn set(&mut self, key: &'static str, value: &str) {
        self.values.entry(key).or_insert_with(|| label(value, MAX_VALUE_CHARS));
    }

    fn read_command(&mut self, words: &[&str]) {
        if let Some(name) = command::model(words) {
            self.set("model_filename", name);
        }
        for (key, value) in command::flags(words) {
            self.add(key, value);
        }
    }

    /// A flag may be given several times where its values add up.
    fn add(&mut self, key: &'static str, value: &str) {
        match self
            .values
            .get_mut(key)
            .filter(|_| matches!(key, "tensor_buft_overrides" | "drafter"))
        {
            Some(earlier) => *earlier = label(&format!("{earlier};{value}"), MAX_VALUE_CHARS),
            None => self.set(key, value),
        }
    }

    fn read_log(&mut self, line: &str) {
        if !line.contains([':', '=']) {
            return;
        }
        let between = |start: &str, end: char| after(line, start)?.split(end).next();
        if let Some(path) = between("loading model '", '\'') {
            if self.has_loaded_model {
                self.values.clear();
            }
            self.has_loaded_model = true;
            self.set("model_filename", path);
        }
        let logged = LOGGED.map(|(name, key)| (key, assigned(line, name)));
        let others = [
            ("model_filename", between("model='", '\'')),
            ("cpu_info", between("- cpu ", '(').map(|name| name.trim_start_matches(':'))),
            ("n_gpu_layers", between("offloaded ", '/').filter(|_| line.contains("layers to GPU"))),
            ("type_k", between("k (", ')').filter(|_| line.contains("MiB"))),
            ("type_v", between("v (", ')').filter(|_| line.contains("MiB"))),
        ];
        for (key, value) in logged.into_iter().chain(others) {
            value.into_iter().for_each(|value| self.set(key, value));
        }
        devices::follow(&mut self.devices, line);
    }
}

/// From `build: 0123abcd (7000)`, `build: 7000 (0123abcd)` or `build_info: b7000-0123abcd`.
fn build_number(line: &str) -> Option<&str> {
    let rest = ["build: ", "build_info: b"].iter().find_map(|start| line.split_once(start))?.1;
    let is_number = |word: &&str| word.len() <= 6 && word.parse::<u32>().is_ok();
    rest.split([' ', '(', ')', '-']).take(3).find(is_number)
}
