//! All that the first bars do not need. With the `split` feature, `scripts/build` moves whatever
//! is reached only through [`Later`] or [`load_accuracy`] into files of its own.

use super::app::App;
use super::{accuracy, animation, chips, explorer, own, plan, view};
use crate::report::{explorer::Summary, guide};
use leptos::prelude::*;
use leptos::wasm_split::SplitLoaderError;

/// What is fetched once the bars are up.
#[derive(Clone, Copy)]
pub struct Later {
    pub load_saved: fn(App),
    /// What a slot of `index.html` names.
    pub section: fn(App, String) -> AnyView,
    pub chip_list: fn(App) -> AnyView,
    pub modifiers: fn(App) -> AnyView,
    pub own: fn(App) -> AnyView,
    pub detail: fn(App) -> AnyView,
    pub share: fn(App) -> AnyView,
    pub numbers: fn(App, Memo<Summary>) -> AnyView,
}

#[cfg_attr(
    feature = "split",
    leptos::wasm_split::wasm_split(later, wasm_split_path = ::leptos::wasm_split, fallible)
)]
fn parts() -> Result<Later, SplitLoaderError> {
    Ok(Later {
        load_saved: App::load_saved,
        section,
        chip_list: explorer::chip_list,
        modifiers: explorer::modifiers,
        own: own::own,
        detail: explorer::detail,
        share: explorer::share,
        numbers: explorer::numbers,
    })
}

pub async fn load() -> Option<Later> {
    let parts = parts();
    #[cfg(feature = "split")]
    let parts = parts.await;
    parts.ok()
}

#[cfg_attr(
    feature = "split",
    leptos::wasm_split::wasm_split(accuracy, wasm_split_path = ::leptos::wasm_split, fallible)
)]
fn accuracy_part() -> Result<accuracy::Reports, SplitLoaderError> {
    use crate::report::accuracy::{scatter, summary};
    Ok(accuracy::Reports { summary, scatter })
}

pub async fn load_accuracy() -> Option<accuracy::Reports> {
    let part = accuracy_part();
    #[cfg(feature = "split")]
    let part = part.await;
    part.ok()
}

/// Shows a part once it has been loaded.
pub fn deferred(app: App, part: Box<dyn Fn(Later) -> AnyView + Send + Sync>) -> AnyView {
    view::dynamic(Box::new(move || app.later.get().map(|later| untrack(|| part(later))).into_any()))
}

fn section(app: App, name: String) -> AnyView {
    match name.as_str() {
        "chips" => chips::chips(app),
        "plan" => plan::plan(app),
        "animation" => animation::animation(app),
        "accuracy" => accuracy::accuracy(app),
        _ => view::live(app, move |scenario| guide::figure(&name, scenario).unwrap_or_default()),
    }
}
