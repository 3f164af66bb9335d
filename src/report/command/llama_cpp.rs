//! llama.cpp's server, and Ollama, which starts that server itself.

use super::files::{self, Found};
use super::{Case, Command, Drafting};
use crate::catalog::{ChipKind, DownloadKind, KvFormat, Split, Traits, Use};
use crate::estimate::Deployment;
use crate::text::listed;
use itertools::Itertools;
use std::iter::repeat_n;

/// More layers than any model has.
const ALL_LAYERS: u32 = 999;
/// llama.cpp cuts a micro-batch down to its batch, which is this unless it is told otherwise.
const USUAL_BATCH: u32 = 2048;
/// Larger files on Hugging Face come in shards, which Ollama is not known to fetch.
const ONE_FILE_GB: f64 = 50.0;

pub(super) fn server(case: &Case) -> Command {
    let Case { deployment, memory, .. } = case;
    let mut command = Command::default();
    command.add("llama-server");
    match (command.own_gguf(deployment), files::find(deployment, &[DownloadKind::Gguf])) {
        (Some(flags), _) => command.add(format_args!("{flags} --no-mmproj")),
        (None, Some(found)) => {
            command.add("-hf");
            command.add_download(&with_format(found));
            // A vision model's projector would take memory that the estimate does not count.
            command.add("--no-mmproj");
            if Traits::has_use(&deployment.workload.model, Use::Vision) {
                command.note("To send images, leave out --no-mmproj, which takes more memory.");
            }
        }
        (None, None) => {
            let path = command.placeholder(deployment);
            command.option("-m", Some(path));
        }
    }
    command.option("-c", Some(deployment.allocated(case.request) * f64::from(memory.running)));
    command.option("-np", Some(memory.running));
    command.add("-fa on");
    command.option("-ctk", cache_type(deployment));
    command.option("-ctv", cache_type(deployment));
    command.option("-ngl", Some(layers_on_cards(case).unwrap_or(ALL_LAYERS)));
    command.add_if(deployment.chip.kind == ChipKind::Cpu, "-dev none");
    command.option("--n-cpu-moe", layers_without_experts(case));
    add_split(&mut command, case);
    let micro_batch = deployment.workload.micro_batch;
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
            command.note("The file has to include the draft head, which is often marked MTP.");
        } else {
            let path = command.drafter_path(&drafting);
            command.add(format_args!("-md {path}.gguf"));
        }
        command.option("--spec-draft-n-max", Some(drafts));
    }
    if case.is_beyond_context() {
        command.note("llama.cpp holds each request to the context that the model was built for.");
    }
    command
}

pub(super) fn ollama(case: &Case) -> Command {
    let Case { deployment, memory, .. } = case;
    let mut command = Command::default();
    command.add(format_args!("OLLAMA_CONTEXT_LENGTH={}", deployment.allocated(case.request)));
    command.add(format_args!("OLLAMA_NUM_PARALLEL={} OLLAMA_FLASH_ATTENTION=1", memory.running));
    if let Some(cache) = cache_type(deployment) {
        command.add(format_args!("OLLAMA_KV_CACHE_TYPE={cache}"));
    }
    command.add_if(deployment.split().is_some(), "OLLAMA_SCHED_SPREAD=1");
    command.add("ollama serve & sleep 3;");
    command.note("Quit any Ollama that is running first, or it keeps its own settings.");

    let tag = files::find(deployment, &[DownloadKind::Ollama]).map(|found| found.id.to_owned());
    let on_the_hub = files::find(deployment, &[DownloadKind::Gguf])
        .filter(|_| deployment.stored.sum().gb() < ONE_FILE_GB)
        .map(|found| format!("hf.co/{}", with_format(found)));
    // Ollama leaves experts in RAM by itself, and has no setting for them.
    let parameters = [
        ("num_gpu", layers_on_cards(case).filter(|_| layers_without_experts(case).is_none())),
        ("num_batch", deployment.workload.micro_batch),
        ("draft_num_predict", case.drafting().map(|(_, drafts)| drafts)),
    ];
    let parameters: String = parameters
        .into_iter()
        .filter_map(|(name, value)| Some(format!("PARAMETER {name} {}\\n", value?)))
        .collect();
    let own = command.own_ollama_name(deployment);
    match tag.or(on_the_hub).or(own.clone()) {
        Some(name) if parameters.is_empty() && own.is_some() => {
            command.add(format_args!("ollama run {name}"));
        }
        Some(download) if parameters.is_empty() => {
            command.add("ollama run");
            command.add_download(&download);
        }
        download => {
            let (name, file) = (&deployment.workload.model.id, "tokenpace.Modelfile");
            let from = download.unwrap_or_else(|| command.placeholder(deployment));
            command.add(format_args!("printf 'FROM {from}\\n{parameters}' > {file} &&"));
            command.add(format_args!(
                "ollama create tokenpace-{name} -f {file} && ollama run tokenpace-{name}"
            ));
        }
    }
    command
}

fn with_format(Found { id, format }: Found) -> String {
    format.map_or(id.into(), |format| format!("{id}:{}", format.name))
}

fn cache_type(deployment: &Deployment) -> Option<&'static str> {
    match deployment.workload.kv {
        KvFormat::F16 => None,
        KvFormat::Fp8 => Some("f8_e4m3"),
        quantized => Some(quantized.into()),
    }
}

/// `None` where all are on the cards.
fn layers_on_cards(Case { deployment, memory, .. }: &Case) -> Option<u32> {
    let in_ram = memory.load.spill.layers;
    match deployment.chip.kind {
        ChipKind::Cpu => Some(0),
        _ => (in_ram > 0).then(|| deployment.shape.gpu_layers_flag(in_ram)),
    }
}

fn layers_without_experts(Case { deployment, memory, .. }: &Case) -> Option<u32> {
    let in_ram = memory.load.spill.expert_layers;
    (in_ram > 0).then(|| deployment.shape.cpu_moe_flag(in_ram))
}

fn add_split(command: &mut Command, Case { deployment, memory, .. }: &Case) {
    let (setup, Some(split)) = (deployment.setup, deployment.split()) else { return };
    command.option("-sm", Some(split));
    let shares: Vec<f64> = match split {
        Split::Tensor => setup
            .groups()
            .flat_map(|group| repeat_n(group.memory_gib, group.count as usize))
            .collect(),
        Split::Layer => {
            let stages = deployment.stages(memory.load);
            let with_output = |index| f64::from(index + 1 == stages.len());
            stages
                .iter()
                .enumerate()
                .map(|(index, stage)| f64::from(stage.layers) + with_output(index))
                .collect()
        }
    };
    if split == Split::Layer || setup.is_mixed() {
        command.option("-ts", Some(shares.iter().join(",")));
    }
    if setup.is_mixed() {
        let cards = listed(setup.groups().map(|group| &group.chip.short_name), "then");
        command.note(format!(
            "The shares are for {cards}; reorder them if llama.cpp lists your cards otherwise."
        ));
    }
    if setup.machines() > 1 {
        let others = (2..=setup.machines()).map(|machine| format!("MACHINE-{machine}:50052"));
        command.option("--rpc", Some(others.format(",")));
        command
            .note("Put in the other machines' addresses, and start ggml-rpc-server on each first.");
    }
}
