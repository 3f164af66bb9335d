//! The foot of every page.

use crate::report::words;
use leptos::prelude::*;

#[component]
pub fn Footer(
    /// The site's address, relative to the page.
    root: &'static str,
    /// Further links.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    // Only a release has the static pages.
    let indexes = (!cfg!(debug_assertions)).then(|| {
        view! {
            <a href=format!("{root}machine/")>"All machines"</a>
            <a href=format!("{root}model/")>"All models"</a>
        }
    });
    view! {
        <footer>
            <p class="links">{indexes} {children.map(|children| children())}</p>
            {words::age_of_the_data()}
            " Tokenpace is free software under the MIT licence. It has no account and no tracking. \
             The measurements belong to the people credited under Accuracy."
        </footer>
    }
}
