//! What the numbers of a scenario quietly assume, said aloud.

use super::words;
use crate::catalog::{Kind, Split, Status};
use crate::estimate::{Deployment, Workload};
use crate::scenario::Scenario;
use crate::text::{figure, listed};

/// How much faster another setting has to be before it is worth a word.
const CLEARLY: f64 = 1.2;

/// What the user should know about the scenario as a whole.
pub fn warnings(scenario: &Scenario) -> Vec<String> {
    let (workload, request) = (&scenario.workload, scenario.request);
    let (model, format, shape) = (&workload.model, workload.format, &workload.model.shape);
    let mut warnings = Vec::new();
    if shape.is_exceeded_by(request.context()) {
        warnings.push(format!(
            "{} was built for a context of {} tokens; prompt and answer together exceed that.",
            model.name,
            figure::whole(shape.context)
        ));
    }
    if request.cached >= request.prompt {
        warnings.push("The whole prompt is cached, but one token is always read.".into());
    }
    let native = shape.keeps_native_experts(format);
    if native && !(4.0..=5.0).contains(&format.layer_bits) {
        warnings.push(format!(
            "{} was released with 4-bit experts, and they stay so at {}.",
            model.name, format.name
        ));
    }
    if format.layer_bits < 4.0 && !native {
        warnings.push(format!(
            "{} has under 4 bits a weight, which makes answers clearly worse.",
            format.name
        ));
    }
    if format.status == Status::Unverified && !shape.files.iter().any(|it| it.format == format) {
        warnings.push(format!("{} files vary by model; this size is a typical one.", format.name));
    }
    if model.status == Status::Unverified {
        warnings.push(format!(
            "The shape of {} comes from an unverified copy of its config.",
            model.name
        ));
    }
    let deploy = |setup| Deployment::shipped(workload, setup);
    let deployments: Vec<_> = scenario.setups.iter().map(deploy).collect();
    let those = |rule: &dyn Fn(&Deployment) -> bool| {
        let name = |it: &Deployment| words::name_among(it.setup, &scenario.setups);
        let names: Vec<_> = deployments.iter().filter(|it| rule(it)).map(name).collect();
        match names.len() {
            0 => None,
            1..=3 => Some(listed(&names, "and")),
            count => Some(format!("{count} of these chips")),
        }
    };
    if let Some(wanted) = workload.engine {
        let elsewhere = those(&|it| it.engine != wanted);
        warnings.extend(elsewhere.map(|chips| {
            format!("{} does not run on {chips}; each row names its engine.", wanted.name())
        }));
    }
    let foreign = those(&|it| !it.engine.loads(format));
    warnings.extend(foreign.map(|chips| {
        format!(
            "{} is not made for the engine on {chips}; a format of its size is assumed.",
            format.name
        )
    }));
    let uneven = those(&|it| !it.splits_evenly());
    warnings.extend(uneven.map(|chips| format!("The attention heads do not divide evenly over {chips}; engines may refuse that tensor split.")));
    let by_layers = Workload { split: Some(Split::Layer), ..workload.clone() };
    let held_back = those(&|it| {
        let step = |it: &Deployment| it.step(request).per_token();
        it.linking.width > 1.0
            && it.chip.kind != Kind::Sram
            && step(&Deployment::shipped(&by_layers, it.setup)) * CLEARLY < step(it)
    });
    warnings.extend(held_back.map(|chips| format!("On {chips} the link costs more than a tensor split gains; a layer split would write faster.")));
    warnings
}
