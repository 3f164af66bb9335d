//! A paragraph whose technical words open the glossary. `loader.js` handles the click.

use super::Spans;
use crate::report::{Line, Span};
use crate::views::guide::terms::{self, Found};
use leptos::prelude::*;

#[component]
pub fn Glossed(line: Line) -> impl IntoView {
    let (mut views, mut explained) = (Vec::new(), Vec::new());
    for span in line.0 {
        let Span::Text(text) = span else {
            views.push(view! { <Spans line=span.into() /> }.into_any());
            continue;
        };
        let mut rest = text.as_str();
        while let Some(Found { before, term, entry, after }) = terms::first(rest, &explained) {
            let word = view! {
                {before.to_owned()}
                <button type="button" class="link term" popovertarget="glossary" value=entry>
                    {term}
                </button>
            };
            views.push(word.into_any());
            explained.push(entry);
            rest = after;
        }
        views.push(rest.to_owned().into_any());
    }
    views
}
