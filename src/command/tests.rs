//! Commands, and what is said of a set-up that does not start.

use super::Command;
use crate::catalog::{Download, Engine, Model, Origin, Shape};
use crate::estimate::Request;
use crate::import::by_hand;
use crate::report::problems::problems;
use crate::report::prose;
use crate::scenario::Scenario;
use crate::testing::{any_launch, open, open_machine, seeded};
use crate::views::compare::{detail, offers, request};
use crate::views::machine;
use proptest::prelude::*;

fn command(scenario: &Scenario) -> Option<Command> {
    Command::of(
        &scenario.estimators()[0].deployment,
        scenario.compare.request,
        scenario.compare.conversation,
    )
}

#[test]
fn a_command_carries_what_the_estimate_assumed() {
    let cases = [
        (
            "model=qwen3-8b&chips=rtx-4070&prompt=1000&answer=100&users=3&kv=q8_0",
            "-np 3 -fa on -ctk q8_0 -ctv q8_0 -ngl 999",
        ),
        ("model=qwen3-14b&chips=rtx-3090+rtx-3060", "-sm layer -ts 28,13"),
        (
            "model=gpt-oss-120b&chips=rtx-3090&offload=64&micro-batch=4096",
            "--n-cpu-moe 24 -ub 4096 -b 4096",
        ),
        ("chips=9x-h200", "--pipeline-parallel-size 9 --nnodes 3"),
        ("model=kimi-k2.5&chips=8x-h200", "moonshotai/Kimi-K2.5 --trust-remote-code"),
        (
            "model=deepseek-v3.2&precision=8&chips=8x-h200&engine=sglang&micro-batch=1000",
            "--chunked-prefill-size 1024",
        ),
        ("model=qwen3-8b&chips=cpu-ddr5-2ch", "-ngl 0 -dev none"),
        (
            "model=qwen3.6-27b&chips=rtx-3090&draft=2&drafter=head",
            "--spec-type draft-mtp --spec-draft-n-max 2",
        ),
        ("model=gemma-4-31b&chips=3x-m4-max-40c", "--rpc 127.0.0.1:50052,127.0.0.1:50053"),
        (
            "model=llama-3.1-8b&precision=q4_k_m&chips=rtx-4070&engine=ollama&kv=q4_0",
            "printf 'FROM llama3.1:8b-instruct-q4_K_M\\nPARAMETER num_ctx ",
        ),
        (
            "chips=m4-max-40c&kv=q8_0",
            "--model mlx-community/Llama-3.3-70B-Instruct-4bit --max-tokens 4096 --kv-bits 8",
        ),
        ("model=deepseek-v3&chips=2x-m3-ultra-80c&split=layer", "--pipeline"),
        (
            "precision=fp8&chips=2x-h200&gpu-share=0.8&kv=fp8",
            "vllm serve nvidia/Llama-3.3-70B-Instruct-FP8 --language-model-only --max-model-len 131072 --gpu-memory-utilization 0.8 --tensor-parallel-size 2 --kv-cache-dtype fp8",
        ),
        ("model=qwen3-235b-a22b&precision=fp8&chips=8x-h200", "--enable-expert-parallel"),
        ("model=qwen3-8b&prompt=64k&chips=h200", "VLLM_ALLOW_LONG_MAX_MODEL_LEN=1 vllm"),
        (
            "model=gpt-oss-120b&chips=2x-h200&engine=sglang",
            "--model-path openai/gpt-oss-120b --context-length 131072 --mem-fraction-static 0.9 --tp-size 2",
        ),
    ];
    for (link, words) in cases {
        let line = command(&open(link)).unwrap().line;
        assert!(line.contains(words), "{link}: {line}");
    }
}

#[test]
fn dense_layers_count_in_the_layers_whose_experts_stay_in_ram() {
    let scenario = open("model=deepseek-v3&chips=rtx-pro-6000&offload=512");
    let moved = scenario.estimators()[0]
        .deployment
        .memory(scenario.compare.request)
        .load
        .spill
        .expert_layers;
    assert!(command(&scenario).unwrap().line.contains(&format!("--n-cpu-moe {}", moved + 3)));
}

#[test]
fn a_checkpoint_never_borrows_the_download_of_its_shape() {
    let line = |model| {
        command(&open(&format!("model={model}&precision=q4_k_m&chips=rtx-4090"))).unwrap().line
    };
    assert!(line("llama-3.1-8b").contains(" -hf "));
    assert!(
        line("hermes-3-llama-3.1-8b").contains(" -m /path/to/hermes-3-llama-3.1-8b-q4_k_m.gguf ")
    );
}

#[test]
fn a_users_text_never_reaches_the_shell() {
    for engine in ["llama.cpp", "ollama", "vllm", "sglang"] {
        let mut scenario = open(&format!("chips=h200&engine={engine}"));
        scenario.use_model(
            &by_hand::model("x'; rm -rf $HOME `id` {model} %n", "8B", "", "").unwrap().model.into(),
        );
        let line = command(&scenario).unwrap().line;
        assert!(line.contains("/path/to/my-x-rm-rf-home-id-model-n-"), "{line}");
        assert!(!line.contains(['$', '`', '%', '{']) && !line.contains("rm -"), "{line}");
    }
}

#[test]
fn a_model_from_the_hub_is_started_by_its_address() {
    let line = |link: &str, file: &str, address: &str| {
        let shape = format!("{} {file}", Model::find("qwen3-8b", &[]).unwrap().shape);
        let mut shape: Shape = shape.parse().unwrap();
        shape.files.drain(..shape.files.len() - usize::from(!file.is_empty()));
        let origin = Origin { engine: None, address: address.parse().ok() };
        let mut scenario = open(link);
        let asked = scenario.compare.config.format;
        scenario.use_model(&Model::own("Mine", &shape).unwrap().renamed("Mine", origin).into());
        if link.contains("precision") {
            scenario.compare.config.format = asked;
        }
        command(&open(&scenario.link())).unwrap().line
    };
    let gguf = "file:q4_k_m:gb=5";
    let cases = [
        (
            "chips=rtx-4090",
            gguf,
            "a/b:b-Q4_K_M.gguf",
            "llama-server -mu https://huggingface.co/a/b/resolve/main/b-Q4_K_M.gguf -c",
        ),
        (
            "chips=rtx-4090&precision=q8_0",
            gguf,
            "a/b:b-Q4_K_M.gguf",
            "llama-server -m /path/to/my-mine-",
        ),
        ("chips=rtx-4090&engine=ollama", gguf, "a/b:b-Q4_K_M.gguf", "FROM ./my-mine-"),
        (
            "chips=rtx-4090",
            gguf,
            "a/b@v1:b.gguf",
            "-mu https://huggingface.co/a/b/resolve/v1/b.gguf ",
        ),
        (
            "chips=rtx-4090",
            gguf,
            "a/b:it's $(x) `y`.gguf",
            "/main/it%27s%20%24%28x%29%20%60y%60.gguf ",
        ),
        ("chips=rtx-4090&engine=ollama", gguf, "a/b:it's.gguf", "FROM ./my-mine-"),
        ("chips=h200&precision=16", "", "a/b", "vllm serve a/b --"),
        ("chips=h200", "file:fp8:gb=9", "a/b@v1", "vllm serve a/b --revision v1 --"),
        ("chips=m4-max-40c", "file:mlx-4bit:gb=4.6", "a/b", "mlx_lm.server --model a/b --"),
        // That repository has no such file.
        ("chips=rtx-4090", "", "a/b", "-m /path/to/my-mine-"),
    ];
    for (link, file, address, expected) in cases {
        let line = line(link, file, address);
        assert!(line.contains(expected), "{line}");
    }
}

#[test]
fn a_refusal_gives_its_cause_and_the_nearest_ways_out() {
    let scenario = open("chips=3x-h200&engine=vllm&split=tensor");
    let verdict = request::report(&scenario)[0].line().unwrap().text();
    assert_eq!(
        verdict,
        "It will not start. vLLM cannot split the 64 attention heads of Llama 3.3 70B evenly over 3 GPUs."
    );
    let offers: Vec<_> = offers::to_run(&scenario, &scenario.compare.setups[0])
        .into_iter()
        .map(|offer| offer.text)
        .collect();
    assert_eq!(offers, ["layer split", "llama.cpp", "2 GPUs"]);
}

#[test]
fn the_picture_names_each_card_and_the_ram() {
    let entry = "rtx-3090+rtx-3060";
    let text =
        prose::plain(&detail::placement(&open(&format!("chips={entry}&chip={entry}&offload=32"))));
    for words in ["RTX 3090", "RTX 3060", "to 80", "System RAM  layers 1 to "] {
        assert!(text.contains(words), "{text}");
    }
    assert!(detail::placement(&open("chip=h100-sxm")).is_empty());
}

fn flag(command: &Command, name: &str) -> u32 {
    let mut words = command.line.split(' ').skip_while(|word| *word != name);
    words.nth(1).unwrap_or_else(|| panic!("no {name} in {}", command.line)).parse().unwrap()
}

fn pick(link: &str) -> Command {
    machine::ranking(&open_machine(link)).pick().unwrap().way.command().unwrap()
}

#[test]
fn a_links_repository_is_named_and_never_trusted() {
    let shape = Model::find("llama-3.1-8b", &[])
        .unwrap()
        .shape
        .to_string()
        .replace("type:llama", "type:kimi_k2");
    let origin = Origin { engine: None, address: "that/repo".parse().ok() };
    let model = Model::own("", &shape.parse().unwrap()).unwrap().renamed("Llama 3.1 8B", origin);
    for (chip, engine) in [
        ("h200", "vllm"),
        ("h200", "sglang"),
        ("m3-ultra-80c", "mlx"),
        ("h200", "llama.cpp"),
        ("h200", "ollama"),
    ] {
        let mut scenario = open(&format!("chips={chip}&engine={engine}&precision=16"));
        scenario.use_model(&model.clone().into());
        let command = command(&open(&scenario.link())).unwrap();
        assert!(command.explanation().contains("that/repo"), "{}", command.explanation());
        for unsafe_words in ["trust-remote-code", " -hf ", "hf.co/"] {
            assert!(!command.line.contains(unsafe_words), "{}", command.line);
        }
    }
}

#[test]
fn mlx_fetches_nothing_once_it_trusts_code() {
    let command = command(&open("model=kimi-k2.5&chips=2x-m3-ultra-80c")).unwrap();
    assert!(
        command.line.starts_with("HF_HUB_OFFLINE=1 ")
            && command.line.contains("--trust-remote-code")
    );
    assert!(command.lines().iter().any(|line| line.starts_with("hf download ")));
}

#[test]
fn the_context_is_what_fits_for_free_and_not_only_the_job() {
    let command = pick("machine=rtx-4090");
    assert!(command.context >= 32_768 && command.context.is_multiple_of(1024), "{command:?}");
    assert_eq!(flag(&command, "-c"), command.context);
}

#[test]
fn a_team_is_given_each_persons_context() {
    let scenario = open("model=llama-3.1-8b&precision=8&chips=h100-sxm&users=50");
    let (command, deployment) = (command(&scenario).unwrap(), scenario.estimators()[0].deployment);
    let pool = crate::estimate::cache_tokens(&deployment, scenario.compare.request);
    assert!(command.context > 4608 && u64::from(command.context) * 50 <= pool);
    assert_eq!(flag(&command, "--max-model-len"), command.context);
}

#[test]
fn prompt_caches_are_held_to_the_memory_that_is_left() {
    let scenario = open("model=gemma-4-12b&precision=q4_k_m&chips=m4-10c:16");
    let (command, deployment) = (command(&scenario).unwrap(), scenario.estimators()[0].deployment);
    let needed = deployment.allowance(scenario.compare.request).memory.needed();
    assert!(needed.gib() + f64::from(flag(&command, "--cache-ram")) / 1024.0 < 12.0);
    assert!((2..32).contains(&flag(&command, "--ctx-checkpoints")), "{}", command.line);

    let mlx = self::command(&open("model=llama-3.1-8b&chips=m4-10c:16")).unwrap();
    assert_eq!(flag(&mlx, "--prompt-cache-size"), 1);
}

#[test]
fn servers_get_the_parsers_of_a_model_that_has_them() {
    let line = |model, engine| {
        command(&open(&format!("model={model}&chips=h200&engine={engine}"))).unwrap().line
    };
    assert!(
        line("qwen3-8b", "vllm").contains(
            "--enable-auto-tool-choice --tool-call-parser hermes --reasoning-parser qwen3"
        )
    );
    assert!(
        line("qwen3-8b", "sglang").contains("--tool-call-parser qwen --reasoning-parser qwen3")
    );
    assert!(line("llama-3.1-8b", "vllm").contains("--tool-call-parser llama3_json --host"));
    assert!(line("llama-3.1-8b", "sglang").contains("--tool-call-parser auto --host"));
    assert!(!line("llama-2-7b&prompt=1000", "vllm").contains("parser"));
}

#[test]
fn a_vision_pick_takes_images_and_has_room_for_its_projector() {
    for machine in ["m4-max-40c", "rtx-3090", "h100-sxm"] {
        let line = pick(&format!("machine={machine}&use=vision")).line;
        for refusal in ["mlx_lm", "--no-mmproj", "--language-model-only"] {
            assert!(!line.contains(refusal), "{line}");
        }
    }
    let needed = |more| {
        crate::testing::estimate(&format!("model=gemma-3-27b&chips=rtx-5090&{more}"))
            .memory
            .needed()
            .gb()
    };
    // Its projector is published as a file of 0.85 GB, and Ollama loads it for text too.
    assert!(needed("images=yes") > needed("") + 0.8);
    assert_eq!(needed("engine=ollama"), needed("engine=ollama&images=yes"));
}

#[test]
fn a_raised_limit_comes_between_installing_and_starting() {
    let command =
        command(&open("chips=m1-max-32c:64&model=llama-3.3-70b&precision=q5_k_m&prompt=16k"))
            .unwrap();
    assert!(command.lines()[1].starts_with("sudo sysctl iogpu.wired_limit_mb="));
}

#[test]
fn a_download_is_named_only_as_its_engine_can_load_it() {
    let line = |link: &str| command(&open(&format!("chips=rtx-pro-6000&{link}"))).unwrap().line;
    for (link, name) in [
        ("model=qwen3.6-35b-a3b&precision=mxfp4", "unsloth/Qwen3.6-35B-A3B-GGUF:MXFP4_MOE "),
        ("model=gpt-oss-20b&precision=mxfp4", "bartowski/openai_gpt-oss-20b-GGUF:MXFP4 "),
        ("model=qwen2.5-coder-7b&precision=16", "Qwen/Qwen2.5-Coder-7B-Instruct-GGUF:fp16 "),
        ("model=qwen3-4b-instruct-2507&precision=f16", "-GGUF:F16 "),
        ("model=mixtral-8x7b&precision=q4_k_m", "/path/to/mixtral"),
        ("model=qwen2.5-7b&precision=q5_0", "Qwen/Qwen2.5-7B-Instruct-GGUF:Q5_0 "),
        ("model=qwen2.5-7b&precision=q5_0&engine=ollama", "/path/to/qwen2.5-7b"),
    ] {
        assert!(line(link).contains(name), "{}", line(link));
    }
}

#[test]
fn no_engine_drafts_for_deepseek_v4_1_with_a_head() {
    for engine in ["llama.cpp", "ollama", "vllm", "sglang"] {
        let link =
            format!("model=deepseek-v4.1-flash&chips=8x-b200&engine={engine}&drafter=head&draft=2");
        let scenario = open(&link);
        let deployment = scenario.estimators()[0].deployment;
        assert!(
            deployment.refusals().any(|rule| rule.says.contains("no built-in head")),
            "{engine}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn what_starts_has_a_command_and_what_does_not_says_why(scenario in any_launch()) {
        let estimator = scenario.estimator(&scenario.compare.setups[0]);
        let (deployment, estimate) = (estimator.deployment, estimator.estimate(scenario.compare.request));
        let problems = problems(&deployment, estimate.memory.fit);
        prop_assert_eq!(estimate.starts, problems.is_empty());
        prop_assert!(!problems.concat().contains(['{', '}']), "{problems:?}");
        prop_assert!(estimate.starts || estimate.speed.is_none());
        let has_command = estimate.starts && !matches!(deployment.engine, Engine::TensorRtLlm | Engine::Vendor);
        let command = command(&scenario);
        prop_assert_eq!(command.is_some(), has_command);
        if let Some(Command { line, context, address, users, .. }) = command {
            let port = address.strip_prefix("http://127.0.0.1:").unwrap();
            // Ollama's app listens on loopback as it comes.
            let bindings = [format!("--host 127.0.0.1 --port {port}"), format!("PARAMETER num_ctx {context}")];
            prop_assert!(bindings.iter().any(|binding| line.contains(binding)), "{line}");
            let (job, longer) = (estimate.memory, Request { prompt: context, answer: 0, ..scenario.compare.request });
            prop_assert!(f64::from(context) >= scenario.compare.request.context(), "{line}");
            // SGLang adds a few tokens of its own to a job that leaves no room.
            if deployment.engine != Engine::Sglang {
                let full = deployment.memory(longer);
                prop_assert!(full.fit.fits() && full.load.spill == job.load.spill && full.running == users, "{line}");
            }
            let mut own = Download::all().iter().filter(|download| download.model == scenario.compare.config.model.id);
            let is_placeholder = line.contains(&format!("/path/to/{}-", scenario.compare.config.model.id));
            prop_assert!(is_placeholder || own.any(|download| line.contains(&download.id)), "{line}");
        }
    }
}
