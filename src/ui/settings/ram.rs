//! The system RAM that a card may offload to: its size and its kind.

use crate::catalog::RamKind;
use crate::scenario::{Change, Scenario};
use crate::ui::controls::{Choice, Select};
use crate::ui::page::use_page;
use itertools::Itertools;
use leptos::prelude::*;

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

#[component]
pub fn RamSpeed() -> impl IntoView {
    let page = use_page();
    view! {
        <div class="ram-kind">
            <Select
                label="Kind of RAM"
                choices=page.memo(|scenario| ram_kinds(scenario.config().offload.ram_gb_per_s))
                value=page.memo(|scenario| scenario.config().offload.ram_gb_per_s)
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

/// The listed kinds, and one of `gb_s` if that is not among them.
pub fn ram_kinds(gb_s: f64) -> Vec<Choice<f64>> {
    let other = RamKind::with_speed(gb_s).is_none().then(|| Choice::new(gb_s, "Another kind"));
    RamKind::all().iter().map(|kind| Choice::new(kind.gb_s, &kind.name)).chain(other).collect()
}
