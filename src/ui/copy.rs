//! Copying text, with a way out where the browser refuses.

use super::browser::clipboard;
use super::page::use_page;
use leptos::html::Textarea;
use leptos::prelude::*;
use leptos::task::spawn_local;

#[derive(Clone, PartialEq)]
enum Copying {
    NotAsked,
    Done,
    /// Pages on plain HTTP have no clipboard.
    Refused(String),
}

/// Remembers how the last copy went, until the scenario changes.
#[derive(Clone, Copy)]
pub struct Copier(RwSignal<Copying>);

pub fn use_copier() -> Copier {
    let (scenario, copier) = (use_page().scenario, Copier(RwSignal::new(Copying::NotAsked)));
    Effect::watch(move || scenario.track(), move |(), _, _| copier.reset(), false);
    copier
}

impl Copier {
    pub fn copy(self, text: String) {
        spawn_local(async move {
            let is_copied = clipboard::copy(&text).await;
            self.0.try_set(if is_copied { Copying::Done } else { Copying::Refused(text) });
        });
    }

    pub fn reset(self) {
        self.0.set(Copying::NotAsked);
    }
}

#[component]
pub fn CopyStatus(copier: Copier) -> impl IntoView {
    let status = move || match copier.0.get() {
        Copying::NotAsked => ().into_any(),
        Copying::Done => "Copied".into_any(),
        Copying::Refused(text) => view! { <CopyByHand text /> }.into_any(),
    };
    view! { <div role="status">{status}</div> }
}

#[component]
fn CopyByHand(text: String) -> impl IntoView {
    let area = NodeRef::<Textarea>::new();
    area.on_load(|area| {
        area.focus().ok();
        area.select();
    });
    view! {
        <label>
            "The browser would not copy. Copy this by hand:"
            <textarea readonly rows="3" node_ref=area prop:value=text></textarea>
        </label>
    }
}
