//! What was understood of a model or a file of saved items, before it is kept.

use super::form::Form;
use super::stage::Desk;
use crate::catalog::Model;
use crate::import::Imported;
use crate::import::hub::{Choice, Listing};
use crate::report::Block;
use crate::scenario::saved::{Backup, Saved};
use crate::text::{figure, quoted};
use crate::ui::browser::scroll;
use crate::ui::controls::TextInput;
use crate::ui::page::use_page;
use crate::ui::problem::Problem;
use crate::ui::report::Report;
use crate::ui::saved;
use crate::units::Bytes;
use crate::views::machine::ui::remembered;
use crate::views::{machine, own};
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use std::sync::Arc;

#[component]
pub fn Progress(desk: Desk) -> impl IntoView {
    let so_far = move || match desk.received.get() {
        ..100_000 => "Reading…".into(),
        bytes => format!("Reading the header: {} so far.", figure::file_size(Bytes(bytes as f64))),
    };
    view! {
        <div class="buttons">
            <progress aria-label="Reading"></progress>
            <span>{so_far}</span>
            <DiscardButton desk text="Cancel" />
        </div>
    }
}

#[component]
pub fn DiscardButton(desk: Desk, #[prop(default = "Discard")] text: &'static str) -> impl IntoView {
    let discard = move |event: MouseEvent| {
        scroll::hand_on_focus(&event_target(&event));
        desk.discard();
    };
    view! {
        <button type="button" class="plain" on:click=discard>
            {text}
        </button>
    }
}

#[component]
pub fn FileList(desk: Desk, listing: Listing) -> impl IntoView {
    let Listing { repository, choices, missing_tag } = listing;
    let lack = missing_tag.map(|tag| format!(" has no file in {}. It", quoted(&tag)));
    let lead = format!(
        "{repository}{} has {}. Choose one; only its header is fetched.",
        lack.unwrap_or_default(),
        figure::counted(choices.len() as u32, "format")
    );
    let choice = move |choice: Choice| {
        let Choice { label, size, shards, .. } = choice.clone();

        let parts = (shards > 1).then(|| format!(" in {shards} parts"));
        let fetch = move |event: MouseEvent| {
            scroll::hand_on_focus(&event_target(&event));
            desk.fetch(choice.clone());
        };
        view! {
            <li>
                <button on:click=fetch>
                    <b>{label}</b>
                    " "
                    <small>{figure::file_size(size)} {parts}</small>
                </button>
            </li>
        }
    };
    view! {
        <p>{lead}</p>
        <ul class="files">{choices.into_iter().map(choice).collect_view()}</ul>
    }
}

#[component]
pub fn ModelPreview(desk: Desk, imported: Imported) -> impl IntoView {
    let (page, is_guessed) = (use_page(), imported.model.shape.is_guessed());
    let on_mine = move |model: &Model| {
        let scenario = page.scenario.read_untracked();
        let mine = scenario.machine.named().or_else(remembered::recall)?;
        machine::on_their_machine(&scenario, mine, &Arc::new(model.clone())).map(Block::Paragraph)
    };
    let understood = on_mine(&imported.model)
        .filter(|_| !is_guessed)
        .into_iter()
        .chain(own::understood(&imported));
    let understood: Vec<Block> = understood.collect();
    let (name, [total, active]) =
        (RwSignal::new(imported.model.name.clone()), <[RwSignal<String>; 2]>::default());
    let keep = move || {
        let sized = match total.read().trim().is_empty() && active.read().trim().is_empty() {
            true => Ok(imported.clone()),
            false => imported.clone().sized(&total.read(), &active.read()),
        };
        let model = match sized {
            Ok(sized) => sized.renamed(&name.get(), imported.model.origin()).model,
            Err(cause) => return desk.outcome.say(Err(cause.into())),
        };
        let done = Block::note(format!(
            "{} is now the model here, and is listed in My machine.",
            model.name
        ));
        let report = on_mine(&model).into_iter().chain([done]).collect();
        desk.keep(&Saved::Model(Arc::new(model)), report);
    };
    let sizes = move || {
        view! {
            <TextInput label="Total parameters" placeholder="from its card" text=total />
            <TextInput label="Active parameters" placeholder="from its card" text=active />
        }
    };
    view! {
        <Report blocks=understood />
        <Form button="Use this model" on_submit=keep aside=move || view! { <DiscardButton desk /> }>
            <TextInput label="Its name" text=name />
            {is_guessed.then(sizes)}
        </Form>
    }
}

#[component]
pub fn BackupPreview(desk: Desk, backup: Backup) -> impl IntoView {
    let library = saved::load();
    let (contents, has_news) =
        (own::in_backup(&backup, &library), !library.keep(&backup.saved).added.is_empty());
    let keep = move |_| {
        let revision = saved::load().keep(&backup.saved);
        match saved::revise(&revision) {
            Ok(()) => {
                let count = figure::counted(revision.added.len() as u32, "item");
                desk.discard();
                scroll::focus(".preview");
                desk.outcome.say(Ok(vec![Block::note(format!(
                    "Added {count} below. Choose Use to put one in force."
                ))]));
            }
            Err(cause) => desk.outcome.say(Err(Problem(format!("Nothing was added: {cause}.")))),
        }
    };
    view! {
        <Report blocks=contents />
        <div class="buttons">
            <button class="solid" hidden=!has_news on:click=keep>
                "Add them"
            </button>
            <DiscardButton desk />
        </div>
    }
}
