//! Adding, removing, resizing and linking the chips being compared.

use super::chip_choices;
use crate::catalog::{Chip, MAX_CHIPS, Setup};
use crate::scenario::{ScenarioError, Typed};
use crate::ui::app::App;
use crate::ui::browser::scroll;
use crate::ui::view::control::{Binding, field, named_button, row, select};
use leptos::prelude::*;

pub fn chip_list(app: App) -> AnyView {
    let count = Memo::new(move |_| app.settings().setups.len());
    let add = Binding::new(String::new, move |id| {
        Ok(app.change(&|scenario| match Chip::find(&id, &scenario.own.chips) {
            Some(chip) => scenario.compare_another(chip),
            None => Ok(()),
        })?)
    });
    let rows = view! { <For each=move || 0..count.get() key=|index| *index children=move |index| entry(app, index) /> };
    vec![
        row("chip-list", vec![rows.into_any()]),
        row("fields add-chip", vec![select("Add a chip", chip_choices(app, "Choose…"), add)]),
    ]
    .into_any()
}

fn entry(app: App, index: usize) -> AnyView {
    let setup = Memo::new(move |_| app.settings().setups.get(index).cloned());
    let of = move |describe: fn(&Setup) -> String| {
        setup.read().as_ref().map(describe).unwrap_or_default()
    };
    let replace = move |change: &dyn Fn(Setup) -> Option<Setup>| {
        app.change(&|scenario| {
            let Some(old) = scenario.setups.get(index).cloned() else { return Ok(()) };
            let new = change(old.clone());
            if new.is_none() && scenario.setups.len() == 1 {
                return Err(ScenarioError::LastSetup);
            } else if new.as_ref().is_some_and(|new| *new != old && scenario.setups.contains(new)) {
                return Err(ScenarioError::RepeatedSetup);
            }
            scenario.replace(&old, new);
            Ok(())
        })
    };
    let sizes = Memo::new(move |_| {
        let sizes = setup
            .read()
            .as_ref()
            .map(|setup| setup.chip.memory_options.clone())
            .unwrap_or_default();
        vec![(
            String::new(),
            sizes.iter().map(|size| (size.to_string(), format!("{size} GB"))).collect(),
        )]
    });
    let memory = Binding::new(
        move || of(|setup| setup.memory_gib.to_string()),
        move |size| {
            let memory_gib = size.parse()?;
            Ok(replace(&|old| Some(Setup { memory_gib, ..old }))?)
        },
    );
    let linked = Binding::new(
        move || of(|setup| setup.count.to_string()),
        move |text| {
            let count = Typed { text: &text, scenario: &app.settings() }.count(1, MAX_CHIPS)?;
            Ok(replace(&|old| Some(Setup { count, ..old }))?)
        },
    )
    .following(app);
    let remove = move || {
        let act = move || {
            app.notify_of(replace(&|_| None));
            if index >= app.scenario.read_untracked().setups.len() {
                scroll::focus(".add-chip select");
            }
        };
        named_button(
            "Remove".into(),
            Some(format!("Remove {}", of(Setup::full_name))),
            "link",
            Box::new(act),
        )
    };
    view! {
        <fieldset>
            <legend>{move || of(|setup| setup.chip.short_name.clone())}</legend>
            {select("Memory", sizes, memory)}
            {field("Linked", "", linked)}
            {remove}
        </fieldset>
    }
    .into_any()
}
