//! A model or a chip from typed figures.

use super::form::Form;
use super::outcome::{Outcome, OutcomeView};
use crate::catalog::{Chip, ChipTemplate};
use crate::import::by_hand::{self, FormError};
use crate::report::Block;
use crate::scenario::saved::Saved;
use crate::text::figure;
use crate::ui::controls::{Choice, Select, TextInput};
use crate::views::own;
use leptos::prelude::*;
use std::sync::Arc;

#[component]
pub fn ModelForm() -> impl IntoView {
    let outcome = Outcome::new();
    let (name, figures) = (RwSignal::<String>::default(), <[RwSignal<String>; 3]>::default());
    let submit = move || {
        let [total, active, kv] = figures.map(|figure| figure.get());
        match by_hand::model(&name.get(), &total, &active, &kv) {
            Ok(typed) => drop(
                outcome.keep(&Saved::Model(Arc::new(typed.model.clone())), own::understood(&typed)),
            ),
            Err(cause) => outcome.say(Err(cause.into())),
        }
    };
    view! {
        <Form button="Add this model" on_submit=submit>
            <ModelInputs name figures />
        </Form>
        <OutcomeView outcome />
    }
}

#[component]
pub fn ModelInputs(name: RwSignal<String>, figures: [RwSignal<String>; 3]) -> impl IntoView {
    let [total, active, kv] = figures;
    view! {
        <TextInput label="Model name" placeholder="My model" text=name />
        <TextInput label="Total parameters" placeholder="120B" text=total />
        <TextInput label="Active parameters" placeholder="all" text=active />
        <TextInput label="KV cache, KiB a token" placeholder="typical" text=kv />
    }
}

#[derive(Clone, Copy)]
pub struct ChipFields {
    /// The name, the memory, the bandwidth and the compute.
    texts: [RwSignal<String>; 4],
    family: RwSignal<&'static str>,
}

impl ChipFields {
    pub fn of(chip: &Chip) -> Self {
        let figures = [chip.default_memory, chip.bandwidth.gb_per_s(), chip.compute.tflops()];
        let [memory, bandwidth, compute] = figures.map(|it| figure::rounded(it, 12).to_string());
        Self {
            texts: [chip.name.clone(), memory, bandwidth, compute].map(RwSignal::new),
            family: RwSignal::new(&chip.family.id),
        }
    }

    pub fn chip(self) -> Result<Arc<Chip>, FormError> {
        let [name, memory, bandwidth, compute] = self.texts.map(|text| text.get());
        by_hand::chip(&name, &memory, &bandwidth, &compute, self.family.get()).map(Arc::new)
    }
}

#[component]
pub fn ChipForm() -> impl IntoView {
    let outcome = Outcome::new();
    let fields = ChipFields { texts: Default::default(), family: RwSignal::new("geforce") };
    let submit = move || match fields.chip() {
        Ok(chip) => {
            let done = Block::note(format!("{} is now in every chart.", chip.name));
            outcome.keep(&Saved::Chip(chip), vec![done]);
        }
        Err(cause) => outcome.say(Err(cause.into())),
    };
    view! {
        <Form button="Add this chip" on_submit=submit>
            <ChipInputs fields />
        </Form>
        <OutcomeView outcome />
    }
}

#[component]
pub fn ChipInputs(fields: ChipFields) -> impl IntoView {
    let ChipFields { texts: [name, memory, bandwidth, compute], family } = fields;
    let families = ChipTemplate::all().iter().map(|template| template.family);
    let choices: Vec<_> =
        families.map(|family| Choice::new(family.id.as_str(), &family.name)).collect();
    view! {
        <TextInput label="Chip name" text=name />
        <TextInput label="Memory, GB" placeholder="24" text=memory />
        <TextInput label="Bandwidth, GB/s" placeholder="936" text=bandwidth />
        <TextInput label="16-bit dense TFLOPS" placeholder="71" text=compute />
        <Select label="Most like" choices value=family on_change=move |id| family.set(id) />
    }
}
