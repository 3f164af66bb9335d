//! A model or a chip from typed figures.

use super::form::Form;
use super::outcome::{Outcome, OutcomeView};
use crate::catalog::ChipTemplate;
use crate::import::by_hand;
use crate::report::Block;
use crate::scenario::OwnItems;
use crate::ui::controls::{Choice, Select, TextInput};
use crate::ui::page::use_page;
use crate::ui::saved::SavedItems;
use leptos::prelude::*;
use std::sync::Arc;

#[component]
pub fn ModelForm(saved: RwSignal<SavedItems>) -> impl IntoView {
    let outcome = Outcome::new(saved);
    let [name, total, active, kv] = <[RwSignal<String>; 4]>::default();
    let submit =
        move || outcome.adopt(by_hand::model(&name.get(), &total.get(), &active.get(), &kv.get()));
    view! {
        <Form button="Use this model" on_submit=submit>
            <TextInput label="Model name" placeholder="My model" text=name />
            <TextInput label="Total parameters" placeholder="120B" text=total />
            <TextInput label="Active parameters" placeholder="all" text=active />
            <TextInput label="KV cache, KiB a token" placeholder="typical" text=kv />
        </Form>
        <OutcomeView outcome />
    }
}

#[component]
pub fn ChipForm(saved: RwSignal<SavedItems>) -> impl IntoView {
    let (page, outcome) = (use_page(), Outcome::new(saved));
    let [name, memory, bandwidth, compute] = <[RwSignal<String>; 4]>::default();
    let (family, set_family) = signal("geforce");
    let families = ChipTemplate::all().iter().map(|template| template.family);
    let families: Vec<_> =
        families.map(|family| Choice::new(family.id.as_str(), &family.name)).collect();
    let add = move || {
        let chip = by_hand::chip(
            &name.get(),
            &memory.get(),
            &bandwidth.get(),
            &compute.get(),
            family.get(),
        )?;
        let report = vec![Block::note(format!("{} is now in every chart.", chip.name))];
        let item = OwnItems { chips: vec![Arc::new(chip)], ..OwnItems::default() };
        page.edit(|scenario| scenario.use_own(&item))?;
        Ok(outcome.keep(&item, report))
    };
    view! {
        <Form button="Add this chip" on_submit=move || outcome.say(add())>
            <TextInput label="Chip name" text=name />
            <TextInput label="Memory, GB" placeholder="24" text=memory />
            <TextInput label="Bandwidth, GB/s" placeholder="936" text=bandwidth />
            <TextInput label="16-bit dense TFLOPS" placeholder="71" text=compute />
            <Select
                label="Most like"
                choices=families
                value=family
                on_change=move |id| set_family.set(id)
            />
        </Form>
        <OutcomeView outcome />
    }
}
