//! The forms that rename and correct a saved thing.

use super::by_hand::{ChipFields, ChipInputs, ModelInputs};
use super::form::Form;
use super::revising;
use crate::catalog::Model;
use crate::import::MAX_NAME_CHARS;
use crate::report::suggestions::NamedModel;
use crate::scenario::OwnRun;
use crate::scenario::saved::{ModelEdit, RunsEdit, Saved};
use crate::search::Item;
use crate::text::label;
use crate::ui::browser::scroll;
use crate::ui::controls::{Select, TextInput};
use crate::ui::page::use_page;
use crate::ui::problem::Problem;
use crate::ui::settings::{MachineSearch, ModelSearch, formats, ram_kinds};
use crate::views::accuracy::published::test_words;
use crate::views::own;
use crate::views::own::checkup::Checkup;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use std::sync::Arc;

/// A form's fields, and the thing as they now describe it.
type Fields = (AnyView, Box<dyn Fn() -> Result<Saved, Problem>>);

const GONE: &str =
    "This was changed or deleted while you edited it. Save keeps your version as another item.";

#[component]
pub fn Editor(
    thing: Saved,
    /// Whether it has left storage, as when another tab corrects it.
    is_gone: Signal<bool>,
    on_close: Callback<()>,
) -> impl IntoView {
    let page = use_page();
    let (fields, read): Fields = match &thing {
        Saved::Model(model) => model_fields(model.clone()),
        Saved::Chip(chip) => {
            let fields = ChipFields::of(chip);
            (
                view! { <ChipInputs fields /> }.into_any(),
                Box::new(move || Ok(Saved::Chip(fields.chip()?))),
            )
        }
        Saved::Runs { name, runs } => runs_fields(name, runs.clone()),
        Saved::Price { name, item, usd } => price_fields(name, item.clone(), *usd),
    };
    let (problem, set_problem) = signal(None::<Problem>);
    let save = move || {
        let outcome = read().and_then(|new| revising::replace(page, thing.clone(), Some(new)));
        if outcome.is_ok() {
            scroll::focus("#saved");
            on_close.try_run(());
        }
        set_problem.try_set(outcome.err());
    };
    let cancel = move |event: MouseEvent| {
        scroll::hand_on_focus(&event_target(&event));
        on_close.run(());
    };
    let cancel_button = move || {
        view! {
            <button type="button" class="plain" on:click=cancel>
                "Cancel"
            </button>
        }
    };
    view! {
        <div class="editing">
            <Form button="Save" on_submit=save aside=cancel_button>
                {fields}
            </Form>
            <div role="status">
                {move || is_gone.try_get()?.then(|| view! { <p class="note">{GONE}</p> })}
            </div>
            <p class="problem" role="alert">
                {move || problem.get().map(|Problem(text)| text)}
            </p>
        </div>
    }
}

fn model_fields(model: Arc<Model>) -> Fields {
    let ModelEdit { name, figures, address } = ModelEdit::of(&model);
    let ([name, address], figures) =
        ([name, address].map(RwSignal::new), figures.map(RwSignal::new));
    let fields = view! {
        <ModelInputs name figures />
        <TextInput label="Hugging Face address" placeholder="none" text=address />
    };
    let read = move || {
        let edit = ModelEdit {
            name: name.get(),
            figures: figures.map(|it| it.get()),
            address: address.get(),
        };
        Ok(Saved::Model(Arc::new(edit.applied_to(&model)?)))
    };
    (fields.into_any(), Box::new(read))
}

fn runs_fields(name: &str, runs: Vec<OwnRun>) -> Fields {
    let (name, edit) = (RwSignal::new(name.to_owned()), RwSignal::new(RunsEdit::of(&runs)));
    let speeds: Vec<_> = edit.get_untracked().speeds.into_iter().map(RwSignal::new).collect();
    let speed = |(own, &text): (&OwnRun, _)| {
        view! { <TextInput label=format!("Tokens/s, {}", test_words(&own.run)) text /> }
    };
    let ram = runs.iter().find(|own| own.run.uses_system_ram()).map(|OwnRun { run, .. }| {
        view! {
            <Select
                label="System RAM of these runs"
                choices=ram_kinds(run.ram_gb_per_s, Some(&run.setup.chip))
                value=Signal::derive(move || edit.read().ram_gb_per_s)
                on_change=move |gb_per_s| edit.write().ram_gb_per_s = gb_per_s
            />
        }
    });
    let fields = view! {
        <TextInput label="Name" placeholder="none" text=name />
        <MachineSearch
            label="Machine of these runs"
            placeholder=""
            chosen=Signal::derive(move || edit.read().machine.full_name())
            on_pick=move |machine| edit.write().machine = machine
        />
        <ModelSearch
            label="Model of these runs"
            chosen=Signal::derive(move || edit.read().model.name.clone())
            on_pick=move |NamedModel { model, .. }| edit.write().model = model
        />
        <Select
            label="Format of these runs"
            choices=formats()
            value=Signal::derive(move || edit.read().format)
            on_change=move |format| edit.write().format = format
        />
        {ram}
        {runs.iter().zip(&speeds).map(speed).collect_view()}
        <p class="note">"Empty a speed to remove its run."</p>
    };
    // A correction is questioned as a paste is, and saving it a second time vouches for it.
    let questioned = StoredValue::new(None);
    let read = move || {
        let edit =
            RunsEdit { speeds: speeds.iter().map(|speed| speed.get()).collect(), ..edit.get() };
        let corrected = edit.applied_to(&runs)?;
        let changed = corrected.iter().filter(|own| !runs.contains(own));
        let checkups: Vec<_> = changed.filter_map(Checkup::of).collect();
        let is_vouched_for = questioned.write_value().replace(edit.clone()) == Some(edit);
        if let Some(doubted) = Checkup::questioned(&checkups).first().filter(|_| !is_vouched_for) {
            return Err(Problem(format!("{} If it is right, save again.", own::question(doubted))));
        }
        let vouched: Vec<_> = checkups.iter().map(Checkup::question).collect();
        let judged = |own: OwnRun| if runs.contains(&own) { own } else { own.judged(&vouched) };
        let runs = corrected.into_iter().map(judged).collect();
        Ok(Saved::Runs { name: label(&name.get(), MAX_NAME_CHARS), runs })
    };
    (fields.into_any(), Box::new(read))
}

fn price_fields(name: &str, item: Item, usd: f64) -> Fields {
    let scenario = use_page().scenario;
    let [name, price] = [name.to_owned(), usd.to_string()].map(RwSignal::new);
    let fields = view! {
        <TextInput label="Name" placeholder="Where you saw it" text=name />
        <TextInput label="Price, $" text=price />
    };
    let read = move || {
        let usd = item.price_in(&price.get(), &scenario.read_untracked());
        let usd = usd.map_err(|cause| Problem(format!("{cause}.")))?;
        Ok(Saved::Price { name: label(&name.get(), MAX_NAME_CHARS), item: item.clone(), usd })
    };
    (fields.into_any(), Box::new(read))
}
