//! vLLM and SGLang.

use super::replies::ThinkingSetting;
use super::{Case, Command, Drafting, Step};
use crate::catalog::{FormatKind, KvFormat, Packing, Parsers, Runtime};
use crate::estimate::Deployment;
use itertools::Itertools;

pub(super) const VLLM_PORT: u16 = 8000;
pub(super) const SGLANG_PORT: u16 = 30000;
const PRIVATE_NETWORK: &str =
    "The machines talk to each other without a key, so join them by a network of their own.";
/// The rows that share a scale in FP8 and 4-bit files. A chip's slice has to hold whole blocks.
const BLOCK_ROWS: f64 = 128.0;
/// SGLang caches sparse attention in pages of up to this many tokens, and a pass has to fill them.
const SPARSE_PAGE: u32 = 256;
const SGLANG_RESERVE: u32 = 8;

pub(super) fn vllm(command: &mut Command, case: &Case) {
    let Case { deployment, memory, allowance, .. } = case;
    command.add_if(case.is_beyond_context(), "VLLM_ALLOW_LONG_MAX_MODEL_LEN=1");
    command.add("vllm serve");
    command.add_model(deployment);
    // A vision tower would take memory that the estimate does not count.
    command.add_if(!deployment.config.takes_images(), "--language-model-only");
    command.option("--max-model-len", Some(allowance.context));
    // vLLM takes less than it is allowed where it would leave itself no margin.
    let share = deployment.config.gpu_share.or(deployment.share_in_use());
    command.option("--gpu-memory-utilization", share);
    command.option("--tensor-parallel-size", above_one(deployment.linking.width));
    command.option("--pipeline-parallel-size", above_one(deployment.linking.stages));
    command.add_if(needs_whole_experts(deployment), "--enable-expert-parallel");
    command.add_if(deployment.config.kv == KvFormat::Fp8, "--kv-cache-dtype fp8");
    command.option("--max-num-batched-tokens", deployment.config.micro_batch);
    // It refuses more requests at once than it has recurrent states or tokens in a pass for.
    let is_limited = deployment.shape.recurrent.layers > 0.0
        || deployment.micro_batch() < deployment.launch.max_running;
    command.option(
        "--max-num-seqs",
        is_limited.then_some(memory.running.min(deployment.micro_batch())),
    );
    command.option("--cpu-offload-gb", offloaded_gib(case));
    let spill = memory.load.spill;
    command.add_if(spill.expert_layers > 0 && spill.layers == 0, "--cpu-offload-params experts");
    if let Some((drafting, drafts)) = case.drafting() {
        let way = match drafting {
            Drafting::OwnHead => r#""mtp""#.into(),
            Drafting::Model => {
                format!(r#""draft_model","model":"{}""#, command.drafter_path(&drafting))
            }
            Drafting::Eagle => format!(r#""eagle3","model":"{}""#, command.drafter_path(&drafting)),
        };
        command.add(format_args!(
            r#"--speculative-config '{{"method":{way},"num_speculative_tokens":{drafts}}}'"#
        ));
    }
    if let Some(machines) = above_one(deployment.setup.machines().into()) {
        command.add(format_args!("--nnodes {machines} --node-rank 0 --master-addr MACHINE-1"));
        command.note("Put in the first machine's address. Run it on each other machine too, with its own --node-rank and --headless.");
        command.note(PRIVATE_NETWORK);
    }
    if let Some(parsers) = Parsers::of(&deployment.config.model) {
        command.option("--enable-auto-tool-choice --tool-call-parser", parsers.vllm_tools.as_ref());
        command.option("--reasoning-parser", parsers.vllm_reasoning.as_ref());
    }
    let sampling =
        case.sampling().into_iter().map(|(name, value)| format!(r#""{name}":{value}"#)).join(",");
    command.option(
        "--override-generation-config",
        (!sampling.is_empty()).then(|| case.quoted(&format!("{{{sampling}}}"))),
    );
    add_thinking_and_name(command, case, VLLM_PORT);
    if let Some(ThinkingSetting::Effort(effort)) = case.thinking() {
        command.note(format!("Also send a reasoning_effort of {effort} with each request, since gpt-oss takes it only from there."));
    }
    command.listen(VLLM_PORT);
}

pub(super) fn sglang(command: &mut Command, case: &Case) {
    let deployment = case.deployment;
    let is_on_a_mac = deployment.runtime == Runtime::Mlx;
    command.add_if(is_on_a_mac, "SGLANG_USE_MLX=1");
    command.add_if(case.is_beyond_context(), "SGLANG_ALLOW_OVERWRITE_LONGER_CONTEXT_LEN=1");
    command.add("python -m sglang.launch_server --model-path");
    command.add_model(deployment);
    command.add_if(deployment.config.format.kind == FormatKind::Gguf, "--load-format gguf");
    command.add_if(deployment.config.takes_images(), "--enable-multimodal");
    command.context = sglang_context(case);
    command.option("--context-length", Some(command.context));
    command.option("--mem-fraction-static", deployment.share_in_use());
    if deployment.share_in_use().is_some_and(|share| Some(share) < deployment.config.gpu_share) {
        command.note("The share is lower than you set, to leave room for a pass.");
    }
    command.option("--tp-size", above_one(deployment.linking.width));
    command.option("--pp-size", above_one(deployment.linking.stages));
    command
        .option("--ep-size", needs_whole_experts(deployment).then_some(deployment.linking.width));
    command.add_if(deployment.config.kv == KvFormat::Fp8, "--kv-cache-dtype fp8_e4m3");
    let is_paged = deployment.shape.attention.iter().any(|group| group.top > 0.0);
    let whole_pages = |tokens: u32| tokens.next_multiple_of(if is_paged { SPARSE_PAGE } else { 1 });
    command.option("--chunked-prefill-size", deployment.config.micro_batch.map(whole_pages));
    command.option("--cpu-offload-gb", offloaded_gib(case));
    if let Some((drafting, drafts)) = case.drafting() {
        command.option(
            "--speculative-algorithm",
            Some(match drafting {
                Drafting::Model => "STANDALONE",
                Drafting::OwnHead => "NEXTN",
                Drafting::Eagle => "EAGLE3",
            }),
        );
        let path =
            (!matches!(drafting, Drafting::OwnHead)).then(|| command.drafter_path(&drafting));
        command.option("--speculative-draft-model-path", path);
        command.add(format_args!("--speculative-num-steps {drafts} --speculative-eagle-topk 1"));
        command.option("--speculative-num-draft-tokens", Some(drafts + 1));
    }
    if let Some(machines) = above_one(deployment.setup.machines().into()) {
        command.add(format_args!(
            "--nnodes {machines} --node-rank 0 --dist-init-addr MACHINE-1:25000"
        ));
        command.note("Put in the first machine's address. Run it on each other machine too, with its own --node-rank.");
        command.note(PRIVATE_NETWORK);
    }
    add_sglang_parsers(command, deployment);
    add_thinking_and_name(command, case, SGLANG_PORT);
    let sampling =
        case.sampling().into_iter().map(|(name, value)| format!("{name} {value}")).join(", ");
    if !sampling.is_empty() {
        command.note(format!("Have your program send {sampling}."));
    }
    command.listen(SGLANG_PORT);
}

/// An agent gets a name without a slash, which Claude Code cannot use.
fn add_thinking_and_name(command: &mut Command, case: &Case, port: u16) {
    let repository = command.model_name.clone();
    command.option(
        "--default-chat-template-kwargs",
        case.thinking().map(|it| case.quoted(&it.json())),
    );
    if case.is_for_an_agent() {
        command.model_name = case.deployment.config.model.id.clone();
        command.option("--served-model-name", Some(&case.deployment.config.model.id));
    }
    command.benchmark = Some(Step::new(
        "With the server running, run vLLM's benchmark in another terminal, and copy all that it prints.",
        format!(
            "vllm bench serve --port {port} --model {repository} --served-model-name {} --random-input-len 2048 \
             --random-output-len 128 --ignore-eos --max-concurrency {} --num-prompts {}",
            command.model_name,
            command.users,
            4 * command.users
        ),
    ));
}

/// Where we know no parser's name, SGLang finds it from the model's chat template.
fn add_sglang_parsers(command: &mut Command, deployment: &Deployment) {
    let model = &deployment.config.model;
    let (tools, reasoning) = match Parsers::of(model) {
        _ if model.is_own() => (Some("auto"), Some("auto")),
        Some(Parsers { vllm_tools, vllm_reasoning, sglang_tools, sglang_reasoning, .. }) => (
            sglang_tools.as_deref().or(vllm_tools.as_ref().map(|_| "auto")),
            sglang_reasoning.as_deref().or(vllm_reasoning.as_ref().map(|_| "auto")),
        ),
        None => (None, None),
    };
    command.option("--tool-call-parser", tools);
    command.option("--reasoning-parser", reasoning);
}

/// SGLang keeps a few tokens of the context for itself and for drafts.
fn sglang_context(case: &Case) -> u32 {
    let (context, shape) = (case.request.context(), case.deployment.shape);
    let with_reserve =
        context + f64::from(SGLANG_RESERVE + case.deployment.config.speculation.draft);
    let least =
        if shape.is_exceeded_by(with_reserve) { context.max(shape.context) } else { with_reserve };
    case.allowance.context.max(least as u32)
}

fn above_one(count: f64) -> Option<f64> {
    (count > 1.0).then_some(count)
}

/// For each card.
fn offloaded_gib(Case { deployment, memory, .. }: &Case) -> Option<f64> {
    let gib = memory.fit.spilled().gib() / f64::from(deployment.setup.chips());
    (gib > 0.0).then_some(gib.ceil())
}

/// Whether a tensor split would cut quantized experts inside a block, which the engines refuse.
/// They can give each chip whole experts in place of slices.
fn needs_whole_experts(deployment: &Deployment) -> bool {
    let (shape, format, chips) =
        (deployment.shape, deployment.config.format, deployment.linking.width);
    let rows = shape.experts.weights / (3.0 * shape.hidden);
    let is_in_blocks = format.packing != Packing::None && !shape.is_mxfp4_in(format);
    chips > 1.0 && is_in_blocks && rows / chips % BLOCK_ROWS != 0.0
}
