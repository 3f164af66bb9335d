//! What the style sheet's media queries know.

use leptos::prelude::window;

pub fn prefers_reduced_motion() -> bool {
    matches("(prefers-reduced-motion: reduce)")
}

pub fn is_phone() -> bool {
    matches("(width <= 46rem)")
}

fn matches(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}
