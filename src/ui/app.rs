//! The frame of the page, around the view that is on screen.

use super::browser::{scroll, typing};
use super::footer::Footer;
use super::header::Header;
use super::lazy::{Lazy, LazyView, LoadProblem, Loader, Part};
use super::messages::{Loading, Notices, UndoHandOver};
use super::navigation::{reveal, use_navigation};
use super::page::{Page, use_page};
use crate::scenario::View;
use crate::views::compare::ui::TryIt;
use crate::views::guide::ui::Guide;
use crate::views::own::ui::Unkept;
use crate::views::share;
use leptos::prelude::*;

/// Gives the components their context, with the default scenario and no later file.
pub fn provide_page() -> (Page, Loader) {
    let (page, loader) = (Page::new(), Loader::default());
    provide_context(page);
    provide_context(loader);
    provide_context(Unkept::default());
    (page, loader)
}

#[component]
pub fn App(
    /// The prose of "How it works", as HTML.
    guide: String,
) -> impl IntoView {
    let (page, loader) = provide_page();
    let anchor = use_navigation();
    loader.start(page.scenario.read_untracked().view);
    Effect::new(move || {
        // Someone who has begun to scroll or type is left alone.
        if let Some(anchor) = anchor.filter(|_| loader.is_done() && scroll::is_untouched()) {
            reveal(anchor);
        }
    });

    let title = page.memo(share::title);
    Effect::new(move || document().set_title(&title.read()));

    let current = page.memo(|scenario| scenario.view);
    let content = move || match current.get() {
        View::Try => view! { <TryIt /> }.into_any(),
        View::Machine => view! { <LazyView code=loader.my_machine /> }.into_any(),
        View::Buy => view! { <LazyView code=loader.what_to_buy /> }.into_any(),
        View::How => view! { <Guide prose=guide.clone() /> }.into_any(),
        View::Accuracy => view! { <Lazy part=Part::Accuracy fallback=Loading /> }.into_any(),
    };
    view! { <Frame>{content}</Frame> }
}

/// It asks nothing of the browser, so the build can draw it too.
#[component]
pub fn Frame(children: Children) -> impl IntoView {
    view! {
        <Header current=use_page().memo(|scenario| scenario.view) />
        <main on:mousedown=typing::keep_focus on:click:capture=typing::finish>
            <LoadProblem />
            <Notices />
            <UndoHandOver />
            {children()}
        </main>
        <Footer root="./">
            <button class="link" popovertarget="glossary">"Glossary"</button>
        </Footer>
    }
}
