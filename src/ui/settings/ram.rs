//! A PC's system RAM: its size and its kind.

use crate::catalog::{Chip, RamKind};
use crate::scenario::{Change, Scenario};
use crate::ui::controls::{Choice, Select};
use crate::ui::page::use_page;
use itertools::Itertools;
use leptos::prelude::*;
use std::sync::Arc;

#[component]
pub fn RamSize(
    label: &'static str,
    /// What the choice of no RAM is called.
    #[prop(default = "Off")]
    none: &'static str,
) -> impl IntoView {
    let page = use_page();
    view! {
        <Select
            label
            choices=page.memo(move |scenario| sizes(scenario, none))
            value=page.memo(|scenario| scenario.config().offload.ram_gib)
            on_change=move |gib| page.apply([Change::Offload(gib)])
        />
    }
}

/// `chip` is the one that works from this RAM, where there is only one.
#[component]
pub fn RamSpeed(#[prop(optional, into)] chip: Signal<Option<Arc<Chip>>>) -> impl IntoView {
    let page = use_page();
    let value = page.memo(|scenario| scenario.config().offload.ram_gb_per_s);
    view! {
        <div class="ram-kind">
            <Select
                label="Kind of RAM"
                choices=Signal::derive(move || ram_kinds(value.get(), chip.read().as_deref()))
                value
                on_change=move |gb_s| page.apply([Change::RamSpeed(gb_s)])
            />
        </div>
    }
}

/// The usual sizes, and any other that a link has given.
fn sizes(scenario: &Scenario, none: &str) -> Vec<Choice<f64>> {
    let sizes = RamKind::SIZES.into_iter().chain([0.0, scenario.config().offload.ram_gib]);
    let choice =
        |gib: f64| Choice::new(gib, if gib > 0.0 { format!("{gib} GB") } else { none.into() });
    sizes.sorted_by(f64::total_cmp).dedup().map(choice).collect()
}

/// The kinds that the chip's computer may have, and the `named` one if that is not among them.
pub fn ram_kinds(named: Option<f64>, chip: Option<&Chip>) -> Vec<Choice<Option<f64>>> {
    let speeds = RamKind::beside(chip).map(|kind| kind.gb_s).chain(named);
    let kinds = speeds.unique_by(|gb_s| gb_s.to_bits());
    let kinds = kinds.map(|gb_s| Choice::new(Some(gb_s), RamKind::name_of(gb_s, chip)));
    [Choice::new(None, "Not sure")].into_iter().chain(kinds).collect()
}
