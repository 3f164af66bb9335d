//! What the numbers of a scenario quietly assume, said aloud.

use crate::catalog::{
    DownloadKind, Engine, Format, FormatKind, KvFormat, Model, Setup, Split, Status,
};
use crate::estimate::{Deployment, EngineConfig, Estimator, Request};
use crate::report::words;
use crate::scenario::{Compare, Scenario};
use crate::text::{figure, listed};

/// How much faster another setting has to be before it is worth a word.
const CLEARLY: f64 = 1.2;

/// What the user should know about one request on the machines that are compared.
pub fn of_request(scenario: &Scenario) -> Vec<String> {
    let Compare { config, request, .. } = &scenario.compare;
    [about_the_model(config, *request), about_the_chips(&scenario.compare)].concat()
}

pub fn about_the_model(config: &EngineConfig, request: Request) -> Vec<String> {
    let (Model { name: model, shape, status, .. }, stored) = (&*config.model, config.format);
    let (format, bits, native) =
        (&stored.name, stored.layer_bits.0, shape.keeps_native_experts(stored));
    let mut warnings = Vec::new();
    if shape.is_exceeded_by(request.context()) {
        let context = figure::whole(shape.context);
        warnings.push(format!("{model} was built for a context of {context} tokens; prompt and answer together exceed that."));
    }
    if config.images && !config.takes_images() {
        warnings.push(format!("{model} is not known to take images."));
    }
    if request.cached >= request.prompt {
        warnings.push("The whole prompt is cached, but one token is always read.".into());
    }
    if native && !(4.0..=5.0).contains(&bits) {
        warnings.push(format!(
            "{model} was released with 4-bit experts, and they stay so at {format}."
        ));
    } else if shape.ternary_file().is_some() {
        warnings.push(format!("{model} was trained with ternary weights, and has no wider files."));
    } else if !native && bits < 4.0 {
        warnings.push(format!(
            "{format} has under 4 bits a weight, which makes answers clearly worse."
        ));
    }
    let fetch = config.fetch(stored, Engine::LlamaCpp, &[DownloadKind::Gguf]);
    let is_known = shape.files.iter().any(|file| file.format == stored)
        || fetch.is_some_and(|fetch| fetch.size().is_some());
    if stored.status == Status::Unverified && !is_known {
        warnings.push(format!("{format} files vary by model; this size is a typical one."));
    }
    if shape.is_guessed() {
        warnings.push(format!(
            "The design of {model} could not be followed, so its memory and speeds may be off by half. Give the total and active parameters from its card."
        ));
    }
    if *status == Status::Unverified {
        warnings.push(format!("The shape of {model} comes from an unverified copy of its config."));
    }
    warnings
}

fn about_the_chips(Compare { config, request, setups, .. }: &Compare) -> Vec<String> {
    let those = |rule: &dyn Fn(&&Setup) -> bool| {
        let names = setups.iter().filter(rule).map(|setup| words::name_among(setup, setups));
        match names.collect::<Vec<_>>() {
            names if names.len() > 3 => Some(format!("{} of these machines", names.len())),
            names => (!names.is_empty()).then(|| listed(names, "and")),
        }
    };
    let mut warnings = Vec::new();
    if let Some(wanted) = config.engine
        && let Some(chips) = those(&|setup| !wanted.runs_on_all_of(setup))
    {
        let engine = wanted.name();
        warnings.push(format!("{engine} does not run on {chips}; each row names its engine."));
    }
    if config.offload.is_on() && !setups.iter().any(|setup| setup.chip.is_card()) {
        warnings.push("System RAM and its kind apply to graphics cards. These machines use only their own memory.".into());
    }
    let by_layers = EngineConfig { split: Some(Split::Layer), ..config.clone() };
    let is_held_back = |setup: &&Setup| {
        let rate = |config| {
            Some(Estimator::new(config, setup, *request, &[]).timing(*request)?.decode_rate())
        };
        let rates = || rate(&by_layers).zip(rate(config));
        setup.chips() > 1 && rates().is_some_and(|(layered, now)| layered > now * CLEARLY)
    };
    if let Some(chips) = those(&is_held_back) {
        warnings.push(format!("On {chips} the link costs more than a tensor split gains; a layer split would write faster."));
    }
    warnings.extend(setups.iter().find_map(|setup| other_engine(config, setup)));
    warnings
}

/// Why choosing a format or a cache can slow a machine that was not the reason for choosing it.
fn other_engine(config: &EngineConfig, setup: &Setup) -> Option<String> {
    let cause = match config.format.kind {
        _ if config.engine.is_some() => return None,
        FormatKind::Width if config.kv == KvFormat::F16 => return None,
        FormatKind::Width => format!("A {} KV cache", config.kv),
        _ => config.format.name.clone(),
    };
    let plain = EngineConfig { format: Format::usual(4), kv: KvFormat::F16, ..config.clone() };
    let [now, usual] = [config, &plain].map(|config| Deployment::options(config, setup)[0].engine);
    (now != usual).then(|| {
        format!(
            "{cause} needs {}, which some of these machines use in place of their usual engine.",
            now.name()
        )
    })
}
