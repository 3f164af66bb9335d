//! Ollama, whose app or service is taken to be running already. A Modelfile gives it the settings of
//! one model, and the rest are variables of that app, which it hands on to llama.cpp's server.

use super::llama_cpp::{cache_type, layers_on_cards, layers_without_experts, with_format};
use super::replies::ThinkingSetting;
use super::{Case, Command, Step, files};
use crate::catalog::{Download, DownloadKind, Format, Os, Platform, Projector};
use crate::estimate::EngineConfig;
use crate::text::figure;
use itertools::Itertools;

pub(super) const PORT: u16 = 11434;
/// Larger files on Hugging Face come in shards, which Ollama is not known to fetch.
const ONE_FILE_GB: f64 = 50.0;
const MODELFILE: &str = "tokenpace.Modelfile";
const SERVICE_FOLDER: &str = "/etc/systemd/system/ollama.service.d";

pub(super) fn server(command: &mut Command, case: &Case) {
    let deployment = case.deployment;
    command.before.extend(setting_the_variables(case));
    let tag = files::find(deployment, &[DownloadKind::Ollama]).map(|found| found.id.to_owned());
    let on_the_hub = files::find(deployment, &[DownloadKind::Gguf])
        .filter(|_| deployment.stored.sum().gb() < ONE_FILE_GB)
        .map(|found| format!("hf.co/{}", with_format(found)));
    let from = tag
        .or(on_the_hub)
        .inspect(|from| command.note_the_match(from))
        .unwrap_or_else(|| local_file(command, case));

    // Ollama leaves experts in RAM by itself, and has no setting for them.
    let parameters = [
        ("num_ctx", Some(case.allowance.context)),
        ("num_gpu", layers_on_cards(case).filter(|_| layers_without_experts(case).is_none())),
        ("num_batch", deployment.config.micro_batch),
        ("draft_num_predict", case.drafting().map(|(_, drafts)| drafts)),
    ];
    let parameters =
        parameters.into_iter().filter_map(|(name, value)| Some((name, f64::from(value?))));
    let parameters =
        parameters.chain(case.sampling()).map(|(name, value)| format!("PARAMETER {name} {value}"));
    let mut lines = [format!("FROM {from}")].into_iter().chain(parameters);
    let name = format!("tokenpace-{}", deployment.config.model.id);
    let create = format!("ollama create {name} -f {MODELFILE}");
    command.add(match case.shell() {
        Os::Windows => format!("Set-Content {MODELFILE} '{}'; {create};", lines.join("', '")),
        Os::Linux | Os::Macos => {
            format!("printf '{}\\n' > {MODELFILE} && {create} &&", lines.join("\\n"))
        }
    });
    command.add(format_args!("ollama run {name}"));
    if let Some(setting) = case.thinking() {
        let effort = setting.reasoning_effort();
        let flag = if let ThinkingSetting::Effort(effort) = setting { effort } else { "false" };
        command.add(format_args!("--think={flag}"));
        command.note(format!(
            "Ollama sets thinking for each request, so its app or an agent thinks as it likes, and takes longer, unless it sends a reasoning_effort of {effort}. llama.cpp sets it for all."
        ));
    }
    command.notes.extend(mlx_tag(case));
    command.benchmark = Some(Step::new(
        "Run this, ask a question of a page or more, and copy the figures under its answer.",
        format!("ollama run {name} --verbose"),
    ));
    command.last =
        Step::telling("Type your first question there, or choose the model in Ollama's app.");
    command.model_name = name;
}

/// `None` where the app's own defaults will do.
fn setting_the_variables(case: &Case) -> Option<Step> {
    let Case { deployment, memory, allowance, .. } = case;
    let if_short = |value: Option<String>| value.filter(|_| allowance.is_short_of_ram);
    let variables = [
        ("OLLAMA_NUM_PARALLEL", (memory.running > 1).then(|| memory.running.to_string())),
        ("LLAMA_ARG_CACHE_RAM", if_short(Some(allowance.prompt_ram.mib().floor().to_string()))),
        (
            "LLAMA_ARG_CTX_CHECKPOINTS",
            if_short(allowance.saved_states.map(|count| count.to_string())),
        ),
        ("OLLAMA_KV_CACHE_TYPE", cache_type(deployment).map(String::from)),
        ("OLLAMA_SCHED_SPREAD", deployment.split().map(|_| "1".into())),
        // Without this it passes an integrated GPU over, and uses the CPU.
        ("OLLAMA_IGPU_ENABLE", deployment.chip.is_integrated().then(|| "1".into())),
    ];
    let variables =
        variables.into_iter().filter_map(|(name, value)| Some((name, value?))).collect_vec();
    let each = |program: &str| {
        variables.iter().map(|(name, value)| format!("{program} {name} {value}")).join("; ")
    };
    let restart = "Then quit the app, and open it again.";
    (!variables.is_empty()).then(|| match case.shell() {
        Os::Macos => Step::new(format!("Give Ollama these settings, which last until the Mac restarts. {restart}"), each("launchctl setenv")),
        Os::Windows => Step::new(format!("Give Ollama these settings for all its models. {restart}"), each("setx")),
        Os::Linux => {
            let pairs = variables.iter().map(|(name, value)| format!("{name}={value}")).join(" ");
            Step::new(
                "Give Ollama's service these settings for all its models, and restart it.",
                format!(
                    "sudo mkdir -p {SERVICE_FOLDER} && printf '[Service]\\nEnvironment={pairs}\\n' | sudo tee \
                     {SERVICE_FOLDER}/tokenpace.conf && sudo systemctl daemon-reload && sudo systemctl restart ollama"
                ),
            )
        }
    })
}

/// On a Mac, the tag that Ollama runs in MLX, if there is room for it in the place of a 4-bit file.
fn mlx_tag(Case { deployment, allowance, .. }: &Case) -> Option<String> {
    let (model, memory) = (&deployment.config.model, allowance.memory);
    let is_wanted = deployment.chip.family.platform == Platform::Metal
        && deployment.file_format().is_about(Format::usual(4));
    let download = Download::of(model, DownloadKind::OllamaMlx).next().filter(|_| is_wanted)?;
    let format = Format::with_id(download.formats.first()?)?;
    let by_formula = || {
        EngineConfig::plain(model.clone(), format).weights()
            + Projector::size_of(model).unwrap_or_default()
    };
    let size = download.file(&format.id).and_then(|file| file.size()).unwrap_or_else(by_formula);
    (memory.needed() - memory.weights + size <= memory.room()).then(|| {
        format!(
            "Ollama also has this model for MLX, in about {}: put {} after FROM. We have no measured run of that.",
            figure::file_size(size),
            download.id
        )
    })
}

/// A user's file is fetched apart, since `ollama pull` would also take its repository's system
/// prompt, template and parameters.
fn local_file(command: &mut Command, case: &Case) -> String {
    let is_whole = |file: &str| !file.contains("-of-0");
    match command.own_gguf(case.deployment).filter(|address| address.file().is_some_and(is_whole)) {
        Some(address) => {
            let path = format!("./{}.gguf", case.deployment.config.model.id);
            // PowerShell has another command of that name.
            let curl = if case.shell() == Os::Windows { "curl.exe" } else { "curl" };
            command.first(
                "Download the file.",
                format!("{curl} -fL -o {path} {}", address.download_url()),
            );
            path
        }
        None => command.placeholder(case.deployment),
    }
}
