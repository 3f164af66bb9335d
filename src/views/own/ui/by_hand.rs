//! A model or a chip from typed figures.

use crate::catalog::{Chip, Setup};
use crate::import::by_hand::{self, FormError};
use crate::report::Block;
use crate::scenario::saved::Saved;
use crate::text::figure;
use crate::ui::controls::TextInput;
use crate::ui::settings::MachineSearch;
use crate::views::own;
use leptos::prelude::*;
use std::sync::Arc;

const USUAL_RELATIVE: &str = "geforce";
use super::form::Form;
use super::outcome::{Outcome, OutcomeView};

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
    /// The id of what it is most like.
    relative: RwSignal<&'static str>,
}

impl ChipFields {
    pub fn of(chip: &Chip) -> Self {
        let fields = Self { texts: Default::default(), relative: RwSignal::default() };
        fields.texts[0].set(chip.name.clone());
        fields.take_figures(chip, chip.default_memory);
        fields
    }

    fn take_figures(self, chip: &Chip, memory_gib: f64) {
        let figures = [memory_gib, chip.bandwidth.gb_per_s(), chip.compute.tflops()];
        for (text, figure) in self.texts[1..].iter().zip(figures) {
            text.set(figure::rounded(figure, 12).to_string());
        }
        let relative = Chip::relative_named(chip.relative.unwrap_or(&chip.id));
        self.relative.set(relative.map_or(USUAL_RELATIVE, |relative| &relative.id));
    }

    pub fn chip(self) -> Result<Arc<Chip>, FormError> {
        let [name, memory, bandwidth, compute] = self.texts.map(|text| text.get());
        let chip = by_hand::chip(&name, &memory, &bandwidth, &compute, self.relative.get())?;
        by_hand::believable(chip).map(Arc::new)
    }
}

#[component]
pub fn ChipForm() -> impl IntoView {
    let outcome = Outcome::new();
    let fields = ChipFields { texts: Default::default(), relative: RwSignal::new(USUAL_RELATIVE) };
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
    let ChipFields { texts: [name, memory, bandwidth, compute], relative } = fields;
    let chosen = move || Chip::relative_named(relative.get()).map(|chip| chip.short_name.clone());
    view! {
        <MachineSearch
            label="Most like"
            placeholder="Its nearest relative"
            chosen=Signal::derive(move || chosen().unwrap_or_default())
            on_pick=move |setup: Setup| fields.take_figures(&setup.chip, setup.memory_gib)
        />
        <TextInput label="Chip name" text=name />
        <TextInput label="Memory, GB" placeholder="24" text=memory />
        <TextInput label="Bandwidth, GB/s" placeholder="936" text=bandwidth />
        <TextInput label="16-bit dense TFLOPS" placeholder="71" text=compute />
    }
}
