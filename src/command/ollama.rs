//! Ollama, which starts llama.cpp's server itself and hands its environment on to it.

use super::llama_cpp::{cache_type, layers_on_cards, layers_without_experts, with_format};
use super::{Case, Command, LOOPBACK, files};
use crate::catalog::DownloadKind;

pub(super) const PORT: u16 = 11434;
/// Larger files on Hugging Face come in shards, which Ollama is not known to fetch.
const ONE_FILE_GB: f64 = 50.0;
const MODELFILE: &str = "tokenpace.Modelfile";

pub(super) fn server(command: &mut Command, case: &Case) {
    let Case { deployment, memory, allowance, .. } = case;
    let variables = [
        ("OLLAMA_HOST", Some(format!("{LOOPBACK}:{PORT}"))),
        ("OLLAMA_CONTEXT_LENGTH", Some(allowance.context.to_string())),
        ("OLLAMA_NUM_PARALLEL", Some(memory.running.to_string())),
        ("LLAMA_ARG_CACHE_RAM", Some(allowance.prompt_ram.mib().floor().to_string())),
        ("LLAMA_ARG_CTX_CHECKPOINTS", allowance.saved_states.map(|count| count.to_string())),
        ("OLLAMA_FLASH_ATTENTION", Some("1".into())),
        ("OLLAMA_KV_CACHE_TYPE", cache_type(deployment).map(String::from)),
        ("OLLAMA_SCHED_SPREAD", deployment.split().map(|_| "1".into())),
    ];
    for (name, value) in variables {
        value.inspect(|value| command.add(format_args!("{name}={value}")));
    }
    command.add("ollama serve & sleep 3;");
    command.note("Quit any Ollama that is running first, or it keeps its own settings.");

    // Ollama leaves experts in RAM by itself, and has no setting for them.
    let parameters = [
        ("num_gpu", layers_on_cards(case).filter(|_| layers_without_experts(case).is_none())),
        ("num_batch", deployment.config.micro_batch),
        ("draft_num_predict", case.drafting().map(|(_, drafts)| drafts)),
    ];
    let parameters: String = parameters
        .into_iter()
        .filter_map(|(name, value)| Some(format!("PARAMETER {name} {}\\n", value?)))
        .collect();
    let tag = files::find(deployment, &[DownloadKind::Ollama]).map(|found| found.id.to_owned());
    let on_the_hub = files::find(deployment, &[DownloadKind::Gguf])
        .filter(|_| deployment.stored.sum().gb() < ONE_FILE_GB)
        .map(|found| format!("hf.co/{}", with_format(found)));
    match tag.or(on_the_hub) {
        Some(download) if parameters.is_empty() => {
            command.add("ollama run");
            command.add_download(&download);
        }
        download => {
            let name = &deployment.config.model.id;
            let from = download.unwrap_or_else(|| local_file(command, case));
            command.add(format_args!("printf 'FROM {from}\\n{parameters}' > {MODELFILE} &&"));
            command.add(format_args!(
                "ollama create tokenpace-{name} -f {MODELFILE} && ollama run tokenpace-{name}"
            ));
        }
    }
}

/// A user's file is fetched apart, since `ollama pull` would also take its repository's system
/// prompt, template and parameters.
fn local_file(command: &mut Command, Case { deployment, .. }: &Case) -> String {
    let is_whole = |file: &str| !file.contains("-of-0");
    match command.own_gguf(deployment).filter(|address| address.file().is_some_and(is_whole)) {
        Some(address) => {
            let path = format!("./{}.gguf", deployment.config.model.id);
            command.first(
                "Download the file.",
                format!("curl -fL -o {path} {}", address.download_url()),
            );
            path
        }
        None => command.placeholder(deployment),
    }
}
