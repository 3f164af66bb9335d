//! The same file and settings in LM Studio, which runs llama.cpp's code or MLX's. The settings have
//! the names of its English interface.

use super::llama_cpp::{cache_type, layers_on_cards, layers_without_experts};
use super::replies::ThinkingSetting;
use super::{Case, Command, LOOPBACK, Step, files};
use crate::catalog::{DownloadKind, Engine, KvFormat, Split};
use crate::text::figure;
use itertools::Itertools;

const PORT: u16 = 1234;

/// Empty where LM Studio cannot run it as the estimate assumed.
pub(super) fn steps(command: &Command, case: &Case) -> Vec<Step> {
    let deployment = case.deployment;
    let kind = match deployment.engine {
        _ if deployment.setup.machines() > 1 || deployment.split() == Some(Split::Tensor) => None,
        Engine::LlamaCpp => Some(DownloadKind::Gguf),
        Engine::Mlx => Some(DownloadKind::Mlx),
        _ => None,
    };
    let Some(found) = kind.and_then(|kind| files::find(deployment, &[kind])) else {
        return Vec::new();
    };
    let file =
        match (found.id.split_once(':'), found.format.filter(|_| kind == Some(DownloadKind::Gguf)))
        {
            (Some((repository, tag)), _) => format!("{repository}, and download its {tag} file"),
            (None, Some(format)) => format!(
                "{}, and download its {} file",
                found.id,
                format.name.trim_start_matches("UD-")
            ),
            (None, None) => format!("{}, and download it", found.id),
        };
    let settings =
        load_settings(command, case).map(|(name, value)| format!("{name}: {value}")).join("; ");
    let sampling = case
        .sampling()
        .into_iter()
        .map(|(name, value)| format!("{} {value}", name.replace('_', " ")))
        .join(", ");
    let remarks = [
        (!sampling.is_empty()).then(|| format!("In the chat's settings, choose {sampling}.")),
        case.thinking().map(|setting| match setting {
            ThinkingSetting::Effort(effort) => format!("Set the reasoning effort to {effort}."),
            _ => "Switch Enable Thinking off, if the download has that switch.".into(),
        }),
        Some(format!("Ask your first question. For other programs, start its server, which answers at http://{LOOPBACK}:{PORT}/v1.")),
        case.drafting().map(|_| "These settings leave out the drafts, so it writes more slowly than the figures here.".into()),
    ];
    let steps = [
        Some(Step::telling("Install LM Studio from https://lmstudio.ai/download, and open it.")),
        Step::raising_the_limit(deployment, &case.memory),
        Some(Step::telling(format!("In its model search, look for {file}."))),
        Some(Step::telling(format!("Load it, and choose its load settings yourself. {settings}."))),
        Some(Step::telling(remarks.into_iter().flatten().join(" "))),
    ];
    steps.into_iter().flatten().collect()
}

fn load_settings(command: &Command, case: &Case) -> impl Iterator<Item = (&'static str, String)> {
    let config = case.deployment.config;
    let whole = |count: Option<u32>| count.map(figure::whole);
    let settings = match command.engine {
        Engine::Mlx => vec![
            ("Context Length", whole(Some(command.context))),
            ("KV Cache Quantization", (config.kv != KvFormat::F16).then(|| config.kv.to_string())),
        ],
        _ => vec![
            ("Context Length", whole(Some(command.context.saturating_mul(command.users)))),
            ("GPU Offload", whole(layers_on_cards(case)).or(Some("the most".into()))),
            (
                "Number of layers for which to force MoE weights onto CPU",
                whole(layers_without_experts(case)),
            ),
            ("Evaluation Batch Size", whole(config.micro_batch)),
            ("Max Concurrent Predictions", whole(Some(command.users))),
            ("Flash Attention", Some("on".into())),
            ("K and V Cache Quantization Type", cache_type(case.deployment).map(str::to_uppercase)),
        ],
    };
    settings.into_iter().filter_map(|(name, value)| Some((name, value?)))
}
