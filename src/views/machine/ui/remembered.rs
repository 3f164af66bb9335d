//! The machine that this browser remembers, as the text of a link. It is the user's own, so neither
//! opening someone else's link nor editing that link replaces it.

use super::Change;
use crate::catalog::Os;
use crate::report::Action;
use crate::scenario::Scenario;
use crate::scenario::saved::Saved;
use crate::search::Machine;
use crate::ui::browser::media;
use crate::ui::controls::ActionButton;
use crate::ui::page::{Page, use_page};
use crate::ui::saved::is_allowed;
use gloo_storage::{LocalStorage, Storage};
use leptos::prelude::*;

const KEY: &str = "tokenpace-machine";

fn stored() -> Option<String> {
    is_allowed().then(|| LocalStorage::get(KEY).ok()).flatten()
}

pub fn recall() -> Option<Machine> {
    Scenario::machine_in(&stored()?)
}

/// Where storage is full or blocked, the machine is still in the link.
fn keep(link: &str) {
    if is_allowed() {
        LocalStorage::set(KEY, link).ok();
    }
}

/// Corrects a saved chip in it, whether or not it is on screen.
pub fn follow(old: &Saved, new: &Saved) {
    stored()
        .and_then(|link| Scenario::machine_following(&link, old, new))
        .inspect(|corrected| keep(corrected));
}

pub fn forget() {
    if is_allowed() {
        LocalStorage::delete(KEY);
    }
}

/// Where the link names no machine, puts in the remembered one or else the example.
pub fn fill_in(page: Page) {
    // A link that was not read whole stays in the address bar, to be mended.
    let scenario = page.scenario.get_untracked();
    if scenario.machine.setup.is_none() && page.notices.read_untracked().is_empty() {
        page.amend(recall().map_or_else(
            || {
                let here = scenario.with(media::is_windows().then_some(Change::Os(Os::Windows)));
                here.machine.example()
            },
            |machine| vec![Change::Hardware(machine)],
        ));
    }
}

/// Keeps each edit of the user's own machine, and says when the one on screen is another.
#[component]
pub fn WhoseMachine() -> impl IntoView {
    let page = use_page();
    let (shown, remembered) =
        (page.memo(|scenario| scenario.machine.named()), RwSignal::new(recall()));
    let adopt = move |machine: Machine| {
        keep(&Scenario::machine_link(machine.clone()));
        remembered.set(Some(machine));
    };
    let follow_edit = move |now: &Option<Machine>, before: Option<&Option<Machine>>, _| {
        let before = before.and_then(Option::as_ref);
        let was_own = match recall() {
            Some(own) => before == Some(&own),
            // Someone who has saved none names their own by choosing a chip.
            None => before.map(|it| &it.setup.chip) != now.as_ref().map(|it| &it.setup.chip),
        };
        match now.clone().filter(|_| was_own && page.was_edited.get_value()) {
            Some(machine) => adopt(machine),
            None => remembered.set(recall()),
        }
    };
    Effect::watch(move || shown.get(), follow_edit, false);

    let take = move |machine: Machine| view! { <button class="link" on:click=move |_| adopt(machine.clone())>"Make this one mine"</button> };
    let back = move |own: Machine| {
        let text = format!("Show my {}", own.setup.full_name());
        let plain = Scenario::default().machine.config;
        let action = Action::new(
            text,
            [Change::Config(plain.into()), Change::Users(1), Change::Hardware(own)],
        );
        view! { "This is not the machine that you saved. " <ActionButton class="link" action /> ". " }
    };
    move || {
        let (own, shown) = (remembered.get(), shown.get());
        (own != shown).then(|| {
            let none = own.is_none().then_some("You have saved no machine in this browser yet. ");
            view! { <p class="example" tabindex="-1">{none} {own.map(back)} {shown.map(|it| (take(it), "."))}</p> }
        })
    }
}
