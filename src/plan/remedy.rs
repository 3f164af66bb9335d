//! The nearest changes that would make a model fit a set-up.

use super::{MAX_SUGGESTED, largest};
use crate::catalog::{Format, KvFormat, MAX_CHIPS, Runtime, Setup};
use crate::estimate::{Deployment, Offload, Request, Workload};
use crate::scenario::Change;

/// Narrower formats in the order offered. Below Q2_K, answers suffer too much to suggest.
const NARROWER: [&str; 4] = ["8", "4", "q3_k_m", "q2_k"];
const RAM_SIZES: [f64; 6] = [32.0, 64.0, 128.0, 256.0, 512.0, 1024.0];

fn fits(workload: &Workload, setup: &Setup, request: Request) -> bool {
    let deployment = Deployment::shipped(workload, setup);
    deployment.splits_evenly() && deployment.holds(request)
}

/// The likeliest come first.
pub fn remedies(workload: &Workload, setup: &Setup, request: Request) -> Vec<Change> {
    let fits = |workload: &Workload, setup: &Setup| fits(workload, setup, request);
    let deployment = Deployment::shipped(workload, setup);
    let sizes = setup.chip.memory_options.iter().filter(|&&size| size > setup.memory_gib);
    let mut larger = sizes.map(|&memory_gib| Setup { memory_gib, ..setup.clone() });
    let narrower = |format: &&'static Format| {
        format.layer_bits < workload.format.layer_bits
            && workload.engine.is_none_or(|engine| engine.loads(format))
            && fits(&Workload { format, ..workload.clone() }, setup)
    };
    let users = largest(request.users, |users| deployment.holds(Request { users, ..request }));
    let prompt = largest(request.prompt, |prompt| {
        let shorter = Request { prompt, ..request };
        deployment.holds(shorter) && !deployment.shape.is_exceeded_by(shorter.context())
    });
    let server = deployment.engine.runtime() == Runtime::Server;
    let kv = if server { KvFormat::Fp8 } else { KvFormat::Q8 };
    let offloads = |&ram_gib: &f64| {
        let offload = Offload { ram_gib, ..workload.offload };
        setup.chip.is_card() && fits(&Workload { offload, ..workload.clone() }, setup)
    };
    let replace = |new| Change::Replace { old: setup.clone(), new };
    let remedies = [
        larger.find(|setup| fits(workload, setup)).map(replace),
        (users > 0).then_some(Change::Users(users)),
        (prompt >= 1024).then_some(Change::Prompt(prompt / 1024 * 1024)),
        chips_needed(workload, setup, request).map(replace),
        NARROWER.into_iter().filter_map(Format::find).find(narrower).map(Change::Precision),
        fits(&Workload { kv, ..workload.clone() }, setup).then_some(Change::Kv(kv)),
        RAM_SIZES.into_iter().find(offloads).map(Change::Offload),
    ];
    remedies.into_iter().flatten().collect()
}

/// The fewest linked chips that hold the model: up to eight, or thousands of SRAM chips.
pub fn chips_needed(workload: &Workload, setup: &Setup, request: Request) -> Option<Setup> {
    let linked = |count| Setup { count, ..setup.clone() };
    let fits = |count| fits(workload, &linked(count), request);
    let count = match setup.chip.is_sram() {
        true => {
            Some(largest(MAX_CHIPS, |count| !fits(count)) + 1).filter(|&count| count <= MAX_CHIPS)
        }
        false => (1..=MAX_SUGGESTED).find(|&count| fits(count)),
    };
    count.map(linked)
}

/// The most tokens, prompt and answer together, that each user's cache can hold.
pub fn longest_context(deployment: &Deployment, users: u32, max: u32) -> u32 {
    let request = |tokens| Request { users, ..Request::single(tokens, 0) };
    largest(max, |tokens| deployment.holds(request(tokens)))
}
