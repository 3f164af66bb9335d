//! llama.cpp's server.

use super::files::{self, Found};
use super::replies::ThinkingSetting;
use super::{Case, Command, Drafting, LOOPBACK, Step};
use crate::catalog::{ChipKind, DownloadKind, KvFormat, Split};
use crate::estimate::Deployment;
use crate::text::listed;
use itertools::Itertools;
use std::iter::repeat_n;

pub(super) const PORT: u16 = 8080;
const RPC_PORT: u32 = 50052;
/// More layers than any model has.
const ALL_LAYERS: u32 = 999;
/// llama.cpp cuts a micro-batch down to its batch, which is this unless it is told otherwise.
const USUAL_BATCH: u32 = 2048;

pub(super) fn server(command: &mut Command, case: &Case) {
    let Case { deployment, memory, allowance, .. } = case;
    let takes_images = deployment.config.takes_images();
    command.add("llama-server");
    if let Some(found) = files::find(deployment, &[DownloadKind::Gguf]) {
        let download = with_format(found);
        command.add("-hf");
        command.add_download(&download);
        command.benchmark = Some(benchmark(case, &download));
        // It would fetch and load a vision model's projector.
        command.add_if(!takes_images, "--no-mmproj");
    } else if let Some(address) = command.own_gguf(deployment) {
        command.option("-mu", Some(address.download_url()));
    } else {
        let path = command.placeholder(deployment);
        command.option("-m", Some(path));
        command.add_if(takes_images, "--mmproj /path/to/mmproj.gguf");
    }
    command.option("-c", Some(u64::from(allowance.context) * u64::from(memory.running)));
    command.option("-np", Some(memory.running));
    command.add("-fa on");
    command.option("-ctk", cache_type(deployment));
    command.option("-ctv", cache_type(deployment));
    command.option("-ngl", Some(layers_on_cards(case).unwrap_or(ALL_LAYERS)));
    command.add_if(deployment.chip.kind == ChipKind::Cpu, "-dev none");
    command.option("--n-cpu-moe", layers_without_experts(case));
    add_split(command, case);
    let micro_batch = deployment.config.micro_batch;
    command.option("-ub", micro_batch);
    command.option("-b", micro_batch.filter(|&tokens| tokens > USUAL_BATCH));
    if let Some((drafting, drafts)) = case.drafting() {
        command.option(
            "--spec-type",
            Some(match drafting {
                Drafting::Model => "draft-simple",
                Drafting::OwnHead => "draft-mtp",
                Drafting::Eagle => "draft-eagle3",
            }),
        );
        if matches!(drafting, Drafting::OwnHead) {
            command.note(match deployment.fetch().and_then(|fetch| fetch.download.draft_head) {
                Some(true) => "It guesses ahead with the file's own draft head, which leaves the answers as good.",
                _ => "The file has to include the draft head, which is often marked MTP.",
            });
        } else {
            let path = command.drafter_path(&drafting);
            command.add(format_args!("-md {path}.gguf"));
        }
        command.option("--spec-draft-n-max", Some(drafts));
    }
    if case.is_beyond_context() {
        command.note("llama.cpp holds each request to the context that the model was built for.");
    }
    command.option("--cache-ram", Some(allowance.prompt_ram.mib().floor()));
    command.option("--ctx-checkpoints", allowance.saved_states);
    case.sampling_flags().for_each(|(flag, value)| command.option(&flag, Some(value)));
    match case.thinking() {
        Some(ThinkingSetting::Off { key: "enable_thinking", .. }) => command.add("--reasoning off"),
        setting => {
            command.option("--chat-template-kwargs", setting.map(|it| case.quoted(&it.json())))
        }
    }
    command.option("--alias", case.is_for_an_agent().then_some(&deployment.config.model.id));
    command.listen(PORT);
    command.last = Step::telling(format!(
        "Open {} in your browser, and ask your first question.",
        command.address
    ));
}

/// llama-bench on the same file, with the settings that change its speed.
fn benchmark(case: &Case, download: &str) -> Step {
    let (deployment, text) = (case.deployment, |count: Option<u32>| count.map(|it| it.to_string()));
    let options = [
        ("-ngl", text(layers_on_cards(case))),
        ("-ncmoe", text(layers_without_experts(case))),
        ("-ub", text(deployment.config.micro_batch)),
        ("-ctk", cache_type(deployment).map(String::from)),
        ("-ctv", cache_type(deployment).map(String::from)),
        ("-sm", deployment.split().map(|split| split.to_string())),
    ];
    let options = options
        .into_iter()
        .filter_map(|(flag, value)| Some(format!(" {flag} {}", value?)))
        .join("");
    let drafts =
        if case.drafting().is_some() { " It times the model without its drafts." } else { "" };
    Step::new(
        format!("Stop the server, run this, and copy all that it prints.{drafts}"),
        format!("llama-bench -hf {download} -p 2048 -n 128{options}"),
    )
}

pub(super) fn with_format(Found { id, format }: Found) -> String {
    format.map_or(id.into(), |format| format!("{id}:{}", format.name))
}

pub(super) fn cache_type(deployment: &Deployment) -> Option<&'static str> {
    match deployment.config.kv {
        KvFormat::F16 => None,
        KvFormat::Fp8 => Some("f8_e4m3"),
        quantized => Some(quantized.into()),
    }
}

/// `None` where all are on the cards.
pub(super) fn layers_on_cards(Case { deployment, memory, .. }: &Case) -> Option<u32> {
    let in_ram = memory.load.spill.layers;
    match deployment.chip.kind {
        ChipKind::Cpu => Some(0),
        _ => (in_ram > 0).then(|| deployment.shape.gpu_layers_flag(in_ram)),
    }
}

pub(super) fn layers_without_experts(Case { deployment, memory, .. }: &Case) -> Option<u32> {
    let in_ram = memory.load.spill.expert_layers;
    (in_ram > 0).then(|| deployment.shape.cpu_moe_flag(in_ram))
}

fn add_split(command: &mut Command, case: &Case) {
    let Case { deployment, allowance, .. } = case;
    let (setup, Some(split)) = (deployment.setup, deployment.split()) else { return };
    command.option("-sm", Some(split));
    let shares: Vec<f64> = match split {
        Split::Tensor => setup
            .groups()
            .flat_map(|group| repeat_n(group.memory_gib, group.count as usize))
            .collect(),
        Split::Layer => {
            let stages = deployment.stages(allowance.memory.load);
            let with_output = |index| f64::from(index + 1 == stages.len());
            stages
                .iter()
                .enumerate()
                .map(|(index, stage)| f64::from(stage.layers) + with_output(index))
                .collect()
        }
    };
    if split == Split::Layer || setup.is_mixed() {
        command.option("-ts", Some(case.quoted(&shares.iter().join(","))));
    }
    if setup.is_mixed() {
        let cards = listed(setup.groups().map(|group| &group.chip.short_name), "then");
        command.note(format!(
            "The shares are for {cards}; reorder them if llama.cpp lists your cards otherwise."
        ));
    }
    // The RPC server lets whoever reaches it run code, so it stays on loopback behind a tunnel.
    let others = (2..=setup.machines()).zip(RPC_PORT..);
    for (machine, port) in others.clone() {
        command.first(
            format!("In a terminal of its own, start machine {machine} through SSH. Put in its address."),
            format!("ssh -t -L {LOOPBACK}:{port}:{LOOPBACK}:{RPC_PORT} MACHINE-{machine} ggml-rpc-server -H {LOOPBACK} -p {RPC_PORT}"),
        );
    }
    let tunnels = others.map(|(_, port)| format!("{LOOPBACK}:{port}")).join(",");
    command.option("--rpc", (setup.machines() > 1).then(|| case.quoted(&tunnels)));
}
