//! Phrases and cells that several reports share.

use super::Cell;
use crate::catalog::{Format, FormatKind, Model, Runtime, Setup};
use crate::estimate::{Basis, Deployment, Drafter, Math, Ranged};
use crate::scenario::Scenario;
use crate::text::figure;
use crate::units::Seconds;

/// "70.6B", or "117B, 5.13B active".
pub fn model_size(model: &Model) -> String {
    let total = figure::parameters(model.shape.total_parameters());
    if model.shape.has_experts() {
        format!("{total}, {} active", figure::parameters(model.shape.active_parameters()))
    } else {
        total
    }
}

/// A set-up's name, with its memory if another of `all` has the same name.
pub fn name_among(setup: &Setup, all: &[Setup]) -> String {
    let is_twin = |it: &Setup| it.memory_gib != setup.memory_gib && it.name() == setup.name();
    if all.iter().any(is_twin) { setup.full_name() } else { setup.name() }
}

/// "Llama 3.3 70B at 4-bit".
pub fn model_at(scenario: &Scenario) -> String {
    format!("{} at {}", scenario.workload.model.name, scenario.workload.format.name)
}

/// The folded settings that are in force, each with the query that takes it off.
pub fn modifiers(scenario: &Scenario) -> Vec<(String, String)> {
    let (request, workload) = (scenario.request, &scenario.workload);
    let (speculation, offload) = (workload.speculation, workload.offload);
    let mut found = Vec::new();
    let mut add = |key: &str, on: bool, text: &dyn Fn() -> String| {
        if on {
            found.push((text(), format!("{key}={}", Scenario::default_of(key))));
        }
    };
    add("precision", workload.format.kind != FormatKind::Width, &|| workload.format.name.clone());
    add("users", request.users > 1, &|| figure::counted(request.users, "user"));
    add("cached", request.cached > 0, &|| {
        format!("{} cached", figure::counted(request.cached, "token"))
    });
    add("kv", !scenario.is_default("kv"), &|| format!("{} KV cache", workload.kv.id()));
    add("engine", workload.engine.is_some(), &|| {
        workload.engine.iter().map(|it| it.name()).collect()
    });
    add("split", workload.split.is_some(), &|| format!("{} split", scenario.get("split")));
    add("draft", speculation.is_on(), &|| {
        let by = if speculation.drafter == Drafter::Head { " from a built-in head" } else { "" };
        let drafts = figure::counted(speculation.draft, "draft");
        format!("{drafts}{by}, {} accepted", figure::percent(speculation.accept))
    });
    add("offload", offload.is_on(), &|| {
        format!("offload to {} GB of RAM at {} GB/s", offload.ram_gib, offload.ram_gb_per_s)
    });
    let runs = scenario.own.runs.len() as u32;
    if runs > 0 {
        found.push((
            format!("your {}", figure::counted(runs, "run")),
            Scenario::WITHOUT_RUNS.into(),
        ));
    }
    found
}

/// The model and its modifiers, for a figure that has lengths of its own.
pub fn workload_assumptions(scenario: &Scenario) -> String {
    let named = &scenario.workload.format.name;
    let modifiers = modifiers(scenario).into_iter().map(|(text, _)| text).filter(|it| it != named);
    [model_at(scenario)].into_iter().chain(modifiers).collect::<Vec<_>>().join("; ")
}

/// All that a figure of the scenario takes as given.
pub fn assumptions(scenario: &Scenario) -> String {
    let request = scenario.request;
    let (prompt, answer) =
        (figure::whole(request.prompt.into()), figure::whole(request.answer.into()));
    format!(
        "{}; a {prompt}-token prompt and a {answer}-token answer",
        workload_assumptions(scenario)
    )
}

pub fn basis(basis: Basis) -> String {
    match basis {
        Basis::Estimated => "est.".into(),
        Basis::Measured(runs) => format!("from {}", figure::counted(runs, "measured run")),
        Basis::Yours(runs) => format!("from your {}", figure::counted(runs, "run")),
        Basis::YourChip(runs) => format!("est., scaled by your {}", figure::counted(runs, "run")),
    }
}

/// The format that a width stands for in the engine, and the math that it gets.
pub fn kernel(deployment: &Deployment) -> String {
    let (format, math): (&Format, _) = (deployment.format, deployment.kernel.math);
    let name = match (format.id.as_str(), deployment.engine.runtime(), math) {
        ("4" | "8", ..) if deployment.shape.native_expert_bits > 0.0 => {
            "the released 4-bit experts"
        }
        ("16", Runtime::Ggml, _) => "F16",
        ("16", ..) => "BF16",
        ("8", Runtime::Ggml, _) => "Q8_0",
        ("4", Runtime::Ggml, _) => "Q4_0",
        ("8", Runtime::Mlx, _) => "its own 8-bit format",
        ("4", Runtime::Mlx, _) => "its own 4-bit format",
        ("8", _, Math::Fp8) => "FP8",
        ("4", _, Math::Fp4) => "NVFP4",
        ("8", ..) => "a weight-only 8-bit format",
        ("4", ..) => "a weight-only 4-bit format",
        _ => &format.name,
    };
    let math = deployment.kernel.for_experts().math.name();
    let only = if deployment.kernel.for_experts().math == deployment.kernel.math {
        ""
    } else {
        "the experts "
    };
    format!("{} with {name}, computing {only}in {math}", deployment.engine.name())
}

pub fn time_cell(time: Seconds) -> Cell {
    Cell::number(time.0, figure::time(time))
}

pub fn rate_cell(tokens_per_s: f64) -> Cell {
    Cell::number(tokens_per_s, figure::rough(tokens_per_s))
}

pub fn count_cell(count: impl Into<f64>) -> Cell {
    Cell::maybe(Some(count.into()), figure::whole)
}

pub fn time_range(time: Ranged<Seconds>) -> String {
    format!("{} to {}", figure::time(time.low), figure::time(time.high))
}

pub fn rate_range(rate: Ranged<f64>) -> String {
    format!("{} to {}", figure::rough(rate.low), figure::rough(rate.high))
}
