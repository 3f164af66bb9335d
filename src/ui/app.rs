//! The frame of the page, around the view that is on screen.

use super::browser::typing;
use super::header::Header;
use super::lazy::{Lazy, LoadProblem, Part, provide_loader};
use super::messages::{Loading, Notices, UndoHandOver};
use super::navigation::use_navigation;
use super::page::Page;
use crate::scenario::View;
use crate::views::compare::ui::TryIt;
use crate::views::guide::ui::Guide;
use crate::views::own::ui::Unkept;
use crate::views::share;
use leptos::prelude::*;

#[component]
pub fn App(
    /// The prose of "How it works", as HTML.
    guide: String,
) -> impl IntoView {
    provide_loader();
    let page = Page::new();
    provide_context(page);
    provide_context(Unkept::default());
    let is_address_read = use_navigation();

    let title = page.memo(share::title);
    Effect::new(move || document().set_title(&title.read()));

    let current = page.memo(|scenario| scenario.view);
    let content = move || match current.get() {
        _ if !is_address_read.get() => view! { <Loading /> }.into_any(),
        View::Try => view! { <TryIt /> }.into_any(),
        View::Machine => view! { <Lazy part=Part::MyMachine fallback=Loading /> }.into_any(),
        View::Buy => view! { <Lazy part=Part::Buy fallback=Loading /> }.into_any(),
        View::How => view! { <Guide prose=guide.clone() /> }.into_any(),
        View::Accuracy => view! { <Lazy part=Part::Accuracy fallback=Loading /> }.into_any(),
    };

    view! {
        <Header current />
        <main on:mousedown=typing::keep_focus on:click:capture=typing::finish>
            <LoadProblem />
            <Notices />
            <UndoHandOver />
            {content}
        </main>
                <footer>
            {crate::report::words::age_of_the_data()}
            " "

            "Tokenpace is free software under the MIT licence. It has no account and no tracking. \
             The measurements belong to the people credited under Accuracy. "
            <button class="link" popovertarget="glossary">
                "Glossary"
            </button>
        </footer>
    }
}
