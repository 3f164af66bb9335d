//! What the command above an output, and llama.cpp's log, say about the results that follow.

use super::devices::{self, Device};
use super::fields::{after, assigned};
use super::{MAX_RUNS, command};
use crate::catalog::Engine;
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
    has_seen_banner: bool,
    /// That of the last program that was started.
    pub engine: Option<Engine>,
    /// Every model that the command names, in order.
    pub models: Vec<String>,
}

impl Context {
    pub fn of(text: &str) -> Self {
        let build = text.lines().find_map(build_number).unwrap_or_default();
        Self { build: build.into(), ..Self::default() }
    }

    /// The context of a result that names its own model.
    pub fn of_model(name: &str) -> Self {
        let mut context = Self::default();
        context.set("model_filename", name);
        context
    }

    pub fn has_drafter(&self) -> bool {
        !matches!(self.value("drafter").as_str(), "" | "none")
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
        if let Some((program, verb)) = start.map(|start| (words[start], words[start + 1]))
            && verb != "bench"
            && !program.ends_with("bench_serving")
        {
            self.restart();
            self.engine = command::engine(program);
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
            if key == "model_filename" {
                let names = value.split(',').map(|name| label(name, MAX_VALUE_CHARS));
                self.models.extend(names.take(MAX_RUNS.saturating_sub(self.models.len())));
            }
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
        if let Some(name) = in_banner(line, "model") {
            if std::mem::replace(&mut self.has_seen_banner, true) {
                self.values.clear();
            }
            self.set("model_filename", name);
        }
        let logged = LOGGED.map(|(name, key)| (key, assigned(line, name)));
        let others = [
            ("model_filename", between("model_param='", '\'').filter(|name| !name.is_empty())),
            ("model_filename", after(line, "loading text model:")),
            ("model_filename", between("model='", '\'').filter(|name| !name.is_empty())),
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

/// The value in a line of llama-cli's banner, such as `model      : Qwen3-8B-Q8_0.gguf`.
fn in_banner<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let rest = line.strip_prefix(name)?.strip_prefix(' ')?;
    rest.trim_start().strip_prefix(':').map(str::trim)
}

/// From `build: 0123abcd (7000)`, `build: 7000 (0123abcd)`, `build_info: b7000-0123abcd` or the
/// banner.
fn build_number(line: &str) -> Option<&str> {
    let logged = ["build: ", "build_info: b"].iter().find_map(|start| line.split_once(start));
    let rest =
        logged.map(|(_, rest)| rest).or_else(|| in_banner(line, "build")?.strip_prefix('b'))?;
    let is_number = |word: &&str| word.len() <= 6 && word.parse::<u32>().is_ok();
    rest.split([' ', '(', ')', '-']).take(3).find(is_number)
}
