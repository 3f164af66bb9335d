//! What the numbers of a scenario quietly assume, said aloud.

use super::words;
use crate::catalog::{Model, Split, Status};
use crate::estimate::{Deployment, Workload};
use crate::scenario::Scenario;
use crate::text::{figure, listed};

/// How much faster another setting has to be before it is worth a word.
const CLEARLY: f64 = 1.2;

/// What the user should know about the scenario as a whole.
pub fn warnings(scenario: &Scenario) -> Vec<String> {
    [about_the_model(scenario), about_the_chips(scenario)].concat()
}

fn about_the_model(Scenario { workload, request, .. }: &Scenario) -> Vec<String> {
    let (Model { name: model, shape, status, .. }, stored) = (&*workload.model, workload.format);
    let (format, bits, native) =
        (&stored.name, stored.layer_bits.0, shape.keeps_native_experts(stored));
    let mut warnings = Vec::new();
    if shape.is_exceeded_by(request.context()) {
        let context = figure::whole(shape.context);
        warnings.push(format!("{model} was built for a context of {context} tokens; prompt and answer together exceed that."));
    }
    if request.cached >= request.prompt {
        warnings.push("The whole prompt is cached, but one token is always read.".into());
    }
    if native && !(4.0..=5.0).contains(&bits) {
        warnings.push(format!(
            "{model} was released with 4-bit experts, and they stay so at {format}."
        ));
    } else if !native && bits < 4.0 {
        warnings.push(format!(
            "{format} has under 4 bits a weight, which makes answers clearly worse."
        ));
    }
    if stored.status == Status::Unverified && !shape.files.iter().any(|file| file.format == stored)
    {
        warnings.push(format!("{format} files vary by model; this size is a typical one."));
    }
    if *status == Status::Unverified {
        warnings.push(format!("The shape of {model} comes from an unverified copy of its config."));
    }
    warnings
}

fn about_the_chips(Scenario { workload, request, setups, .. }: &Scenario) -> Vec<String> {
    let all: Vec<_> = setups.iter().map(|setup| Deployment::shipped(workload, setup)).collect();
    let those = |rule: &dyn Fn(&&Deployment) -> bool| {
        let names = all.iter().filter(rule).map(|chip| words::name_among(chip.setup, setups));
        match names.collect::<Vec<_>>() {
            names if names.len() > 3 => Some(format!("{} of these machines", names.len())),
            names => (!names.is_empty()).then(|| listed(names, "and")),
        }
    };
    let by_layers = Workload { split: Some(Split::Layer), ..workload.clone() };
    let is_held_back = |chip: &&Deployment| {
        let layered = || Deployment::shipped(&by_layers, chip.setup).step(*request).per_token();
        let by_tensors = chip.linking.width > 1.0 && !chip.chip.is_sram();
        by_tensors && layered() * CLEARLY < chip.step(*request).per_token()
    };
    let (mut warnings, format) = (Vec::new(), &workload.format.name);
    if let Some(wanted) = workload.engine
        && let Some(chips) = those(&|chip| chip.engine != wanted)
    {
        let engine = wanted.name();
        warnings.push(format!("{engine} does not run on {chips}; each row names its engine."));
    }
    if let Some(chips) = those(&|chip| !chip.engine.loads(workload.format)) {
        warnings.push(format!(
            "{format} is not made for the engine on {chips}; a format of its size is assumed."
        ));
    }
    if let Some(chips) = those(&|chip| !chip.splits_evenly()) {
        warnings.push(format!("The attention heads do not divide evenly over {chips}; engines may refuse that tensor split."));
    }
    if let Some(chips) = those(&is_held_back) {
        warnings.push(format!("On {chips} the link costs more than a tensor split gains; a layer split would write faster."));
    }
    warnings
}
