//! The nearest changes that would make a model fit a set-up.

use super::MOST_SUGGESTED;
use crate::catalog::{Format, Kind, KvFormat, MOST_LINKED, Runtime, Setup};
use crate::estimate::{Deployment, Offload, Request, Workload, largest};

/// Narrower formats in the order offered. Below Q2_K, answers suffer too much to suggest.
const NARROWER: [&str; 4] = ["8", "4", "q3_k_m", "q2_k"];
const RAM_SIZES: [f64; 6] = [32.0, 64.0, 128.0, 256.0, 512.0, 1024.0];

#[derive(Clone, Debug, PartialEq)]
pub enum Remedy {
    /// More memory, or more chips.
    Setup(Setup),
    Format(&'static Format),
    Users(u32),
    Prompt(u32),
    Kv(KvFormat),
    /// This much system RAM, in GiB.
    Offload(f64),
}

fn fits(workload: &Workload, setup: &Setup, request: Request) -> bool {
    let deployment = Deployment::shipped(workload, setup);
    deployment.splits_evenly() && deployment.memory(request).fit.runs()
}

pub fn remedies(workload: &Workload, setup: &Setup, request: Request) -> Vec<Remedy> {
    let fits = |workload: &Workload, setup: &Setup| fits(workload, setup, request);
    let deployment = Deployment::shipped(workload, setup);
    let holds = |request| deployment.memory(request).fit.runs();
    let sizes = setup.chip.memory_options.iter().filter(|&&size| size > setup.memory_gib);
    let mut larger = sizes.map(|&memory_gib| Setup { memory_gib, ..setup.clone() });
    let narrower = |format: &&'static Format| {
        format.layer_bits < workload.format.layer_bits
            && workload.engine.is_none_or(|engine| engine.loads(format))
            && fits(&Workload { format, ..workload.clone() }, setup)
    };
    let users = largest(request.users, |users| holds(Request { users, ..request }));
    let prompt = largest(request.prompt, |prompt| {
        let shorter = Request { prompt, ..request };
        holds(shorter) && !deployment.shape.is_exceeded_by(shorter.context())
    });
    let server = deployment.engine.runtime() == Runtime::Server;
    let kv = if server { KvFormat::Fp8 } else { KvFormat::Q8 };
    let offloads = |&ram_gib: &f64| {
        let offload = Offload { ram_gib, ..workload.offload };
        setup.chip.is_card() && fits(&Workload { offload, ..workload.clone() }, setup)
    };
    [
        larger.find(|setup| fits(workload, setup)).map(Remedy::Setup),
        (users > 0).then_some(Remedy::Users(users)),
        (prompt >= 1024).then_some(Remedy::Prompt(prompt / 1024 * 1024)),
        chips_needed(workload, setup, request).map(Remedy::Setup),
        NARROWER.into_iter().filter_map(Format::find).find(narrower).map(Remedy::Format),
        fits(&Workload { kv, ..workload.clone() }, setup).then_some(Remedy::Kv(kv)),
        RAM_SIZES.into_iter().find(offloads).map(Remedy::Offload),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The fewest linked chips that hold the model: up to eight, or thousands of SRAM chips.
pub fn chips_needed(workload: &Workload, setup: &Setup, request: Request) -> Option<Setup> {
    let linked = |count| Setup { count, ..setup.clone() };
    let fits = |count| fits(workload, &linked(count), request);
    let count = match setup.chip.kind {
        Kind::Sram => {
            Some(largest(MOST_LINKED, |count| !fits(count)) + 1).filter(|&it| it <= MOST_LINKED)
        }
        _ => (1..=MOST_SUGGESTED).find(|&count| fits(count)),
    };
    count.map(linked)
}

/// The most tokens, prompt and answer together, that each user's cache can hold.
pub fn longest_context(deployment: &Deployment, users: u32, most: u32) -> u32 {
    let request = |tokens| Request { users, ..Request::single(tokens, 0) };
    largest(most, |tokens| deployment.memory(request(tokens)).fit.runs())
}
