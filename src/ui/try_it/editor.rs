//! The open machine's memory size, how many are linked, and Remove.

use crate::catalog::{MAX_CHIPS, Setup};
use crate::scenario::{Change, Scenario, ScenarioError, Typed};
use crate::text::figure;
use crate::ui::browser::scroll;
use crate::ui::controls::{Choice, Field, Select, is_repeat};
use crate::ui::page::use_page;
use crate::ui::problem::Problem;
use leptos::ev::MouseEvent;
use leptos::prelude::*;

#[component]
pub fn MachineEditor() -> impl IntoView {
    let page = use_page();
    let open = move || page.scenario.read().open.clone();
    let replace = move |edit: &dyn Fn(Setup) -> Setup| {
        let Some(old) = untrack(open) else { return Ok(()) };
        let new = edit(old.clone());
        if new != old && page.scenario.read_untracked().setups.contains(&new) {
            return Err(ScenarioError::RepeatedSetup);
        }
        page.try_apply(vec![Change::Replace { old, new }])
    };

    let sizes = page.memo(free_sizes);
    let size = Signal::derive(move || open().map_or(0.0, |setup| setup.memory_gib));
    let resize = move |memory_gib| page.notify_of(replace(&|old| Setup { memory_gib, ..old }));

    let count =
        Signal::derive(move || open().map_or(String::new(), |setup| figure::whole(setup.count)));
    let recount = move |text: String| -> Result<(), Problem> {
        let count = Typed { text: text.trim(), scenario: &page.scenario.read_untracked() }
            .count(1, MAX_CHIPS)?;
        Ok(replace(&|old| Setup { count, ..old })?)
    };

    let remove = move |event: MouseEvent| {
        if !is_repeat(&event) {
            scroll::hand_on_focus(&event_target(&event));
            page.apply(open().map(Change::Remove));
        }
    };
    let has_several_sizes = move || sizes.read().len() > 1;
    let has_company = move || page.scenario.read().setups.len() > 1;

    view! {
        <div class="editor">
            <Show when=has_several_sizes>
                <Select label="Memory size" choices=sizes value=size on_change=resize />
            </Show>
            <Field label="How many" value=count on_commit=recount />
            <Show when=has_company>
                <button class="plain" on:click=remove>
                    "Remove"
                </button>
            </Show>
        </div>
    }
}

/// The sizes that the open machine is sold in, but for those that another row has.
fn free_sizes(scenario: &Scenario) -> Vec<Choice<f64>> {
    let Some(open) = &scenario.open else { return Vec::new() };
    let is_free = |&&memory_gib: &&f64| {
        memory_gib == open.memory_gib
            || !scenario.setups.contains(&Setup { memory_gib, ..open.clone() })
    };
    let sizes = open.chip.memory_options.iter().filter(is_free);
    sizes.map(|&size| Choice::new(size, format!("{size} GB"))).collect()
}
