//! The user's llama-bench output: read it, confirm the chip and model, and let it correct the
//! estimates.

use super::form::{DropZone, Form};
use super::outcome::{Outcome, OutcomeView};
use crate::catalog::{Chip, Model, Setup};
use crate::import::bench::{self, Bench, BenchError};
use crate::import::read_text;
use crate::report::suggestions::NamedModel;
use crate::report::{Block, own};
use crate::scenario::{OwnItems, OwnRun};
use crate::text::{figure, quoted};
use crate::ui::browser::file::Picked;
use crate::ui::controls::TextArea;
use crate::ui::page::use_page;
use crate::ui::problem::Problem;
use crate::ui::report::Report;
use crate::ui::saved::SavedItems;
use crate::ui::settings::{MachineSearch, ModelSearch};
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::sync::Arc;

/// An output that was read, and what it is taken to be of.
#[derive(Clone)]
struct Draft {
    bench: Bench,
    chip: Option<Arc<Chip>>,
    model: Arc<Model>,
}

#[component]
pub fn RunsForm(saved: RwSignal<SavedItems>) -> impl IntoView {
    let (page, outcome) = (use_page(), Outcome::new(saved));
    let pasted = RwSignal::new(String::new());
    let draft = RwSignal::new(None::<Draft>);

    let propose = move |new: Draft| {
        outcome.say(new.comparison());
        draft.set(Some(new));
    };
    let read = move |output: Result<Bench, BenchError>| match output {
        Ok(bench) => {
            let in_use = page.scenario.read_untracked().workload.model.clone();
            let mut own = saved.read_untracked().models_and_chips();
            own.add_model(&in_use);
            propose(Draft {
                chip: bench.chip(),
                model: bench.model(&own.models).unwrap_or(in_use),
                bench,
            });
        }
        Err(cause) => {
            draft.set(None);
            outcome.say(Err(cause.into()));
        }
    };
    let read_file = move |files: Vec<Picked>| {
        spawn_local(async move {
            let Some(file) = files.first() else { return };
            let text = read_text(file).await.map_err(BenchError::Read);
            if !outcome.is_closed() {
                read(text.and_then(|text| bench::read(&text)));
            }
        });
    };

    let chip_name =
        move || draft.get().and_then(|draft| draft.chip).map(|chip| chip.short_name.clone());
    let model_name = move || draft.get().map(|draft| draft.model.name.clone());
    let pick_chip = move |Setup { chip, .. }| {
        draft
            .get()
            .into_iter()
            .for_each(|draft| propose(Draft { chip: Some(chip.clone()), ..draft }));
    };
    let pick_model = move |NamedModel { model, .. }| {
        draft.get().into_iter().for_each(|draft| propose(Draft { model: model.clone(), ..draft }));
    };
    let put_in_force = move |draft: Draft| {
        let runs = draft.runs()?;
        page.edit(|scenario| scenario.use_runs(&runs))?;
        let mut item = OwnItems::default();
        runs.iter().for_each(|run| item.add_run(run));
        let done = Block::note("Your runs now correct the estimates for this chip.");
        Ok(outcome.keep(&item, vec![done, Block::table(own::compared(&runs))]))
    };
    let accept =
        move |_| draft.get().into_iter().for_each(|draft| outcome.say(put_in_force(draft)));

    view! {
        <Report blocks=page.memo(own::how_to_test) />
        <Form button="Read" on_submit=move || read(bench::read(&pasted.get()))>
            <TextArea label="Paste llama-bench's output" text=pasted />
        </Form>
        <DropZone label="Or choose or drop a file of it" on_files=read_file />
        <Show when=move || draft.read().is_some()>
            <div class="fields">
                <MachineSearch
                    label="Chip of these runs"
                    placeholder="Type its name"
                    chosen=Signal::derive(move || chip_name().unwrap_or_default())
                    on_pick=pick_chip
                />
                <ModelSearch
                    label="Model of these runs"
                    chosen=Signal::derive(move || model_name().unwrap_or_default())
                    on_pick=pick_model
                />
                <button class="solid" on:click=accept>
                    "Use these runs"
                </button>
            </div>
        </Show>
        <OutcomeView outcome />
    }
}

impl Draft {
    fn runs(&self) -> Result<Vec<OwnRun>, Problem> {
        let chip = self.chip.as_ref().ok_or_else(|| {
            let cause = match self.bench.details.device.as_str() {
                "" => "The output names no chip".into(),
                name => format!("The catalog has no chip named {}", quoted(name)),
            };
            Problem(format!("{cause}. Choose the chip above, or add it first under “Chip”."))
        })?;
        let mut own = OwnItems::default();
        own.add_chip(chip);
        own.add_model(&self.model);
        let unusable = |cause| Problem(format!("These runs cannot be used: {cause}."));
        let rows = self.bench.rows(chip, &self.model)?;
        rows.into_iter().map(|row| OwnRun::new(row, &own).map_err(unusable)).collect()
    }

    fn comparison(&self) -> Result<Vec<Block>, Problem> {
        let runs = self.runs()?;
        let count = figure::counted(runs.len() as u32, "run");
        let ask =
            Block::note(format!("Read {count}. Check the chip and the model, then use them."));
        let notes = self.bench.left_out.iter().map(|why| Block::note(why.to_string()));
        Ok([ask, Block::table(own::compared(&runs))].into_iter().chain(notes).collect())
    }
}
