//! Will this language model run on that chip, how long will a request take, and why?
//!
//! The crate is an application: its public items are only the entry points of its binaries.
//! The stable interfaces are the link and the command line.

// Each front uses part of the core. A native build with `web` has both, and finds dead code.
#![cfg_attr(any(not(feature = "web"), target_arch = "wasm32"), allow(dead_code, unused_imports))]

#[cfg(not(target_arch = "wasm32"))]
mod calibrate;
mod catalog;
mod chart;
#[cfg(not(target_arch = "wasm32"))]
mod cli;
mod command;
mod estimate;
mod import;

mod report;
mod scenario;
mod search;
#[cfg(all(feature = "web", not(target_arch = "wasm32")))]
mod site;
#[cfg(test)]
mod testing;
mod text;
#[cfg(feature = "web")]
mod ui;
mod units;
mod views;
mod workload;

#[cfg(not(target_arch = "wasm32"))]
pub use cli::run as run_cli;
#[cfg(all(feature = "web", not(target_arch = "wasm32")))]
pub use site::run as write_site;
#[cfg(feature = "web")]
pub use ui::{prepare as prepare_page, start as start_page};
