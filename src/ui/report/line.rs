//! A line of a report.

use crate::report::{Line, Span};
use crate::ui::controls::ActionButton;
use leptos::prelude::*;

/// A name or figure this short fits on a line of any screen, and is kept on one.
const UNBROKEN: usize = 24;

#[component]
pub fn Spans(line: Line) -> impl IntoView {
    let span = |span| match span {
        Span::Text(text) => text.into_any(),
        Span::Hued(hue, text) => {
            let whole = if text.len() <= UNBROKEN { " whole" } else { "" };
            view! { <b class=[hue.name(), whole].concat()>{text}</b> }.into_any()
        }
        Span::Code(text) => view! { <code>{text}</code> }.into_any(),
        Span::Link { text, address } => view! {
            <a href=address rel="noreferrer">
                {text}
            </a>
        }
        .into_any(),
        Span::Action(action) => view! { <ActionButton class="link" action /> }.into_any(),
    };
    line.0.into_iter().map(span).collect_view()
}
