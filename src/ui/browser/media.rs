//! What the browser says of its device.

use leptos::prelude::window;

pub fn prefers_reduced_motion() -> bool {
    matches("(prefers-reduced-motion: reduce)")
}

pub fn is_phone() -> bool {
    matches("(width <= 46rem)")
}

pub fn is_windows() -> bool {
    window().navigator().user_agent().is_ok_and(|agent| agent.contains("Windows"))
}

fn matches(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}
