//! `tokenpace catalog`, and a Hub address in the place of a file, against a mock of the Hub on loopback.
#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used)]

use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::process::Command;
use std::sync::{Arc, Mutex};
use tempfile::TempDir;
use tiny_http::{Header, Response, Server};

const TOKEN: &str = "hf_secret";
const MODEL: &str = "Qwen/Plover-1B-Instruct";
const GGUF: &str = "unsloth/Plover-1B-Instruct-GGUF";
const SEARCH: &str = "/api/models?filter=base_model:quantized:Qwen/Plover-1B-Instruct";
/// 16 layers of 60,817,408 weights, and two tables of 65,536,000.
const PARAMETERS: u64 = 1_104_150_528;

/// A status, headers and a body.
type Reply = (u16, Vec<(&'static str, String)>, Value);

/// A copy of the catalog, and a Hub. Each address gives its replies in turn, and then the last again.
struct Checkout {
    folder: TempDir,
    endpoint: String,
    replies: Arc<Mutex<BTreeMap<String, Vec<Reply>>>>,
}

impl Checkout {
    fn new() -> Self {
        let (folder, server) = (TempDir::new().unwrap(), Server::http("127.0.0.1:0").unwrap());
        let data = folder.path().join("assets/data");
        std::fs::create_dir_all(&data).unwrap();
        for name in ["models", "checkpoints", "traits", "downloads", "files", "publishers"] {
            std::fs::copy(format!("assets/data/{name}.csv"), data.join(format!("{name}.csv")))
                .unwrap();
        }
        let checkout = Self {
            folder,
            endpoint: format!("http://{}", server.server_addr()),
            replies: Arc::default(),
        };
        let replies = checkout.replies.clone();
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let has_token =
                    request.headers().iter().any(|it| it.value == *format!("Bearer {TOKEN}"));
                let mut replies = replies.lock().unwrap();
                let known = replies
                    .iter_mut()
                    .rfind(|(start, _)| has_token && request.url().starts_with(*start));
                let (status, headers, body) = match known {
                    Some((_, turns)) if turns.len() > 1 => turns.remove(0),
                    Some((_, turns)) => turns[0].clone(),
                    None => (401, Vec::new(), Value::Null),
                };
                let mut response = Response::from_string(body.to_string()).with_status_code(status);
                headers.into_iter().for_each(|(name, value)| {
                    response.add_header(Header::from_bytes(name, value).unwrap())
                });
                request.respond(response).unwrap();
            }
        });
        checkout
    }

    /// With a model, and conversions of it by known and unknown publishers.
    fn with_a_new_model() -> Self {
        let checkout = Self::new();
        checkout.serve_weights(MODEL, config(), 2 * PARAMETERS);
        let template = json!({"tokenizer_config": {"chat_template": "<tool_call>"}});
        let tags = ["conversational", "license:apache-2.0"];
        checkout.serve(&format!("/api/models/{MODEL}"), json!({"tags": tags, "createdAt": "2026-12-03T10:00:00Z", "gated": "auto", "config": template}));
        let mlx = "mlx-community/Plover-1B-Instruct-4bit";
        let others = [
            "stranger/Plover-1B-Instruct-GGUF",
            "unsloth/Plover-1B-Instruct-uncensored-GGUF",
            "unsloth/$(x)",
            GGUF,
        ];
        let cards = others
            .map(|id| json!({"id": id}))
            .into_iter()
            .chain([json!({"id": mlx, "tags": ["mlx"]})]);
        checkout.serve(SEARCH, cards.collect());
        checkout.serve_files(
            GGUF,
            &[
                ("Plover-Q4_K_M.gguf", 700_000_000),
                ("Q8_0/Plover-Q8_0-00001-of-00002.gguf", 600_000_000),
                ("Q8_0/Plover-Q8_0-00002-of-00002.gguf", 570_000_000),
                ("mmproj-F16.gguf", 9),
            ],
        );
        let mut converted = config();
        converted["quantization"] = json!({"group_size": 64, "bits": 4});
        checkout.serve_weights(mlx, converted, PARAMETERS * 9 / 16);
        checkout
    }

    fn reply(&self, start: &str, turns: Vec<Reply>) {
        self.replies.lock().unwrap().insert(start.into(), turns);
    }

    fn serve(&self, start: &str, body: Value) {
        self.reply(start, vec![(200, Vec::new(), body)]);
    }

    fn serve_files(&self, repository: &str, files: &[(&str, u64)]) {
        let files = files.iter().map(|(path, size)| json!({"path": path, "size": size}));
        self.serve(&format!("/api/models/{repository}/tree"), files.collect());
    }

    fn serve_weights(&self, repository: &str, config: Value, bytes: u64) {
        self.serve_files(
            repository,
            &[
                ("config.json", 1),
                ("model.safetensors", bytes),
                ("consolidated.safetensors", bytes),
            ],
        );
        self.serve(&format!("/{repository}/resolve/main/config.json"), config);
    }

    /// The exit code, and all that was printed.
    fn run(&self, arguments: &str) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tokenpace"));
        command.args(arguments.split(' ')).current_dir(&self.folder).env_clear();
        let output = command
            .envs([("HF_ENDPOINT", self.endpoint.as_str()), ("HF_TOKEN", TOKEN)])
            .output()
            .unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!printed.contains(TOKEN) && !self.data().contains(TOKEN));
        (output.status.code().unwrap(), printed)
    }

    fn data(&self) -> String {
        let files = std::fs::read_dir(self.folder.path().join("assets/data")).unwrap();
        let texts: BTreeMap<_, _> = files
            .map(|file| file.unwrap().path())
            .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
            .collect();
        texts.into_values().collect()
    }
}

fn config() -> Value {
    json!({
        "model_type": "llama", "num_hidden_layers": 16, "hidden_size": 2048, "intermediate_size": 8192,
        "num_attention_heads": 32, "num_key_value_heads": 8, "vocab_size": 32000, "torch_dtype": "bfloat16",
        "max_position_embeddings": 8192, "tie_word_embeddings": false,
    })
}

#[test]
fn add_writes_the_shape_the_traits_and_known_publishers_downloads_with_their_sizes() {
    let checkout = Checkout::with_a_new_model();
    let before = checkout.data();
    let (code, printed) = checkout.run(&format!("catalog add {MODEL}"));
    assert!(
        code == 0 && printed.contains("Could not learn:") && printed.contains("parsers.csv"),
        "{printed}"
    );
    let data = checkout.data();
    for row in [
        "plover-1b,Plover-1B,type:llama body:blocks=16:hidden=2048",
        "plover-1b,2026-12,chat;tools,Apache 2.0,",
        "plover-1b,gguf,q4_k_m;q8_0,unsloth/Plover-1B-Instruct-GGUF,",
        "plover-1b,unsloth/Plover-1B-Instruct-GGUF,q8_0,1.17,,true,published",
        "plover-1b,mlx-community/Plover-1B-Instruct-4bit,mlx-4bit,0.62,",
        "plover-1b,hub,bf16,Qwen/Plover-1B-Instruct,true,",
    ] {
        assert!(data.contains(row), "{row}");
    }
    assert!(data.lines().filter(|row| !row.starts_with("plover-1b,")).eq(before.lines()));
    assert!(!data.contains("stranger/") && !data.contains("Instruct-uncensored"));
    let (code, printed) = checkout.run(&format!("catalog add {MODEL}"));
    assert!(code == 2 && printed.contains("has plover-1b already") && checkout.data() == data);
}

#[test]
fn a_model_with_known_layers_is_a_checkpoint_and_the_hubs_text_is_no_formula() {
    let checkout = Checkout::with_a_new_model();
    assert_eq!(checkout.run(&format!("catalog add {MODEL}")).0, 0);
    checkout.serve_weights("stranger/Tuned", config(), 2 * PARAMETERS);
    checkout.serve(
        "/api/models/stranger/Tuned",
        json!({"tags": ["license:other"], "cardData": {"license_name": "=1+1"}}),
    );
    checkout.reply(
        "/api/models?filter=base_model:quantized:stranger",
        vec![(403, Vec::new(), Value::Null)],
    );
    let (code, printed) = checkout.run("catalog add stranger/Tuned");
    assert!(
        code == 0 && printed.contains("its licence") && printed.contains("allows no search"),
        "{printed}"
    );
    let data = checkout.data();
    assert!(
        data.contains("\ntuned,Tuned,plover-1b,8192,llama,")
            && !data.contains("=1+1")
            && !data.contains("tuned,hub")
    );
}

#[test]
fn a_spent_limit_is_waited_for_and_a_failure_changes_nothing() {
    let checkout = Checkout::with_a_new_model();
    let before = checkout.data();
    checkout.reply(
        &format!("/api/models/{GGUF}/tree"),
        vec![(503, vec![("Retry-After", "0".into())], Value::Null)],
    );
    let (code, printed) = checkout.run(&format!("catalog add {MODEL}"));
    assert!(code == 2 && printed.contains("error 503") && checkout.data() == before, "{printed}");

    let spent = (429, vec![("RateLimit", "\"api\";r=0;t=2".into())], Value::Null);
    checkout.reply(SEARCH, vec![spent, (200, Vec::new(), json!([]))]);
    let (code, printed) = checkout.run(&format!("catalog add {MODEL}"));
    assert!(code == 0 && printed.contains("again in 2 s"), "{printed}");
}

#[test]
fn check_records_sizes_and_names_what_is_gone_or_picks_another_file() {
    let checkout = Checkout::with_a_new_model();
    assert_eq!(checkout.run(&format!("catalog add {MODEL}")).0, 0);
    assert_eq!(checkout.run("catalog check plover-1b").0, 0);
    checkout.serve_files(
        GGUF,
        &[("P-UD-Q4_K_M.gguf", 1), ("Plover-Q4_K_M.gguf", 2), ("Plover-Q8_0.gguf", 1_230_000_000)],
    );
    checkout.reply(&format!("/api/models/{MODEL}/tree"), vec![(401, Vec::new(), Value::Null)]);
    let (code, printed) = checkout.run("catalog check plover-1b");
    assert!(code == 1 && printed.contains("the tag Q4_K_M picks “P-UD-Q4_K_M.gguf”"), "{printed}");
    assert!(
        printed.contains("Qwen/Plover-1B-Instruct: it is not there")
            && printed.contains("Confirmed 1 of 3")
    );
    let data = checkout.data();
    assert!(
        data.contains("Plover-1B-Instruct-GGUF,q8_0,1.23,,,published")
            && data.contains("GGUF,q4_k_m,0.70,")
    );

    checkout.serve_files(GGUF, &[("Plover-Q8_0.gguf", 1_240_000_000)]);
    checkout.reply(&format!("/api/models/{MODEL}/tree"), vec![(418, Vec::new(), Value::Null)]);
    assert!(checkout.run("catalog check plover-1b").0 == 2 && checkout.data() == data);
}

#[test]
fn a_file_that_cannot_be_the_whole_model_is_named_and_not_recorded() {
    let checkout = Checkout::with_a_new_model();
    let files = [
        ("P-Q4_K_M.gguf", 700_000_000),
        ("P-Q6_K.gguf", 135),
        ("P-Q8_0-00001-of-00002.gguf", 900_000_000),
    ];
    checkout.serve_files(GGUF, &files);
    let (code, printed) = checkout.run(&format!("catalog add {MODEL} --total 70B"));
    assert!(code == 2 && printed.contains("should take about 140 GB"), "{printed}");
    let (code, printed) = checkout.run(&format!("catalog add {MODEL}"));
    assert!(
        code == 0
            && printed.contains("shards of its Q8_0")
            && printed.contains("its q6_k weights take"),
        "{printed}"
    );
    let data = checkout.data();
    assert!(data.contains("plover-1b,gguf,q4_k_m,unsloth"));
    checkout.serve_files(GGUF, &[("P-Q4_K_M.gguf", 7_000_000_000)]);
    assert!(checkout.run("catalog check plover-1b").0 == 1 && checkout.data() == data);
    assert!(checkout.run("catalog add Qwen/Plover-2B-FP8").1.contains("named as a conversion"));
}

#[test]
fn layers_that_cannot_be_worked_out_give_way_to_the_cards_sizes() {
    let (checkout, mut foreign) = (Checkout::new(), config());
    (foreign["model_type"], foreign["num_expert_banks"]) = (json!("plover"), json!(8));
    checkout.serve_weights(MODEL, foreign, PARAMETERS);
    let (code, printed) = checkout.run(&format!("describe {MODEL}"));
    assert!(code == 2 && printed.contains("--total"), "{printed}");
    let (code, printed) = checkout
        .run(&format!("models --model-file {MODEL} --total 30B --active 3B machine=rtx-3090"));
    assert!(
        code == 0 && printed.lines().nth(2).unwrap().starts_with("On your RTX 3090"),
        "{printed}"
    );
    assert!(printed.lines().nth(2).unwrap().contains("engine support is unknown"), "{printed}");
}

#[test]
fn discover_follows_the_pages_and_leaves_out_what_is_listed_or_converted() {
    let checkout = Checkout::new();
    let card = |id: &str, downloads: u32| json!({"id": id, "downloads": downloads, "tags": ["conversational"], "createdAt": "2026-12-01"});
    let next = format!("<{}/api/models?cursor=2>; rel=\"next\"", checkout.endpoint);
    let first = json!([
        card("meta-llama/Llama-3.1-8B-Instruct", 90),
        card("unsloth/Plover-GGUF", 80),
        card("stranger/Tuned", 7)
    ]);
    checkout.reply("/api/models?pipeline_tag=", vec![(200, vec![("Link", next)], first)]);
    checkout.serve("/api/models?cursor=2", json!([card(MODEL, 50), card("a/b\tc", 40)]));
    let listed = format!("{MODEL}\t50\t2026-12\tknown\nstranger/Tuned\t7\t2026-12\tunknown\n");
    assert_eq!(checkout.run("catalog discover"), (0, listed));
}

#[test]
fn a_reading_that_the_files_contradict_is_a_guess_until_its_card_is_given() {
    let checkout = Checkout::with_a_new_model();
    checkout.serve_weights(MODEL, config(), PARAMETERS * 4);
    let (code, printed) = checkout.run(&format!("estimate --model-file {MODEL} chips=rtx-4090"));
    assert!(code == 0 && printed.contains("This model's size is a guess."), "{printed}");
    assert!(
        printed.contains("reads as 1.1B parameters, but the repository's files hold about 2.21B"),
        "{printed}"
    );
    let (code, printed) = checkout.run(&format!("catalog add {MODEL}"));
    assert!(code == 2 && printed.contains("--total"), "{printed}");
    let (code, printed) =
        checkout.run(&format!("describe https://huggingface.co/{MODEL} --total 2.3B"));
    assert!(
        code == 0 && printed.contains("2.3B parameters") && !printed.contains("a guess"),
        "{printed}"
    );
}

#[test]
fn a_repository_of_several_files_asks_which_and_a_mistyped_path_stays_here() {
    let checkout = Checkout::with_a_new_model();
    let (code, printed) = checkout.run(&format!("describe {GGUF}"));
    assert!(code == 2 && printed.contains("It has Q4_K_M, Q8_0."), "{printed}");
    for path in ["models/config.json", "assets/confg", "./a/b"] {
        assert!(checkout.run(&format!("describe {path}")).1.contains("No such file"), "{path}");
    }
}
