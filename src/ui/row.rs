//! What every row has, whether it is a machine's or a model's: a bar and its figures in columns.

use super::report::Track;
use crate::report::comparison::{Figure, Standing};
use leptos::prelude::*;

const UNTIMED: &str = "Fits, but has no measured runs to estimate from.";

/// The bar and its three figures, or why there are none.
#[component]
pub fn Results(standing: Standing) -> AnyView {
    match standing {
        Standing::Timed(times) => view! {
            <Track stripes=times.bar />
            <Column class="first-word" name="First word" figure=times.first_word />
            <Column class="rate" name="Tokens/s" figure=times.rate />
            <Column class="total" name="Total" figure=times.total />
        }
        .into_any(),
        Standing::Untimed => view! { <span class="untimed">{UNTIMED}</span> }.into_any(),
        Standing::Stopped { label, reason } => view! {
            <span class="too-small">{label}</span>
            <span class="reason">{reason}</span>
        }
        .into_any(),
    }
}

#[component]
pub fn Column(class: &'static str, name: &'static str, figure: Figure) -> impl IntoView {
    view! {
        <span class=class>
            <span class="unseen">{name}</span>
            <b>{figure.value}</b>
            <small>{figure.caveat}</small>
        </span>
    }
}

/// Screen readers pass over it, because each figure names its own column.
#[component]
pub fn ColumnHeading(class: &'static str, name: &'static str) -> impl IntoView {
    view! {
        <span class=class aria-hidden="true">
            {name}
        </span>
    }
}
