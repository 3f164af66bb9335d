//! The parts of the page that the first bars do not need. `scripts/build` moves whatever is reached
//! only through [`LazyCode`] into a file of its own. That is fetched as soon as the bars are up,
//! so a release that replaces it during the visit breaks nothing.

use super::accuracy::Accuracy;
use super::guide::Figures;
use super::messages::Reload;
use super::plan::Plan;
use super::settings::{ModelPicker, MoreSettings};
use super::share::ShareMenu;
use super::try_it::{AfterRows, Offers, RaceTrack, RowDetail};
use crate::report::comparison::{Comparison, Row};
use crate::scenario::OwnItems;
use crate::scenario::link::ImportReader;
use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::wasm_split::SplitLoaderError;
use std::time::Duration;

/// Long enough for the first bars to be painted.
const FIRST_PAINT: Duration = Duration::from_millis(50);
/// How long the file may take before the page says that it is late.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub enum Part {
    Accuracy,
    AfterRows { comparison: Memo<Comparison> },
    Figures,
    ModelPicker,
    Offers { row: Memo<Row> },
    MoreSettings { on_close: Callback<()> },
    Plan,
    Race { on_close: Callback<()> },
    RowDetail,
    ShareMenu,
}

fn render(part: Part) -> AnyView {
    match part {
        Part::Accuracy => view! { <Accuracy /> }.into_any(),
        Part::AfterRows { comparison } => view! { <AfterRows comparison /> }.into_any(),
        Part::Figures => view! { <Figures /> }.into_any(),
        Part::ModelPicker => view! { <ModelPicker /> }.into_any(),
        Part::MoreSettings { on_close } => view! { <MoreSettings on_close /> }.into_any(),
        Part::Offers { row } => view! { <Offers row /> }.into_any(),
        Part::Plan => view! { <Plan /> }.into_any(),
        Part::Race { on_close } => view! { <RaceTrack on_close /> }.into_any(),
        Part::RowDetail => view! { <RowDetail /> }.into_any(),
        Part::ShareMenu => view! { <ShareMenu /> }.into_any(),
    }
}

/// The ways into the file.
#[derive(Clone, Copy)]
pub struct LazyCode {
    render: fn(Part) -> AnyView,
    pub read_imports: ImportReader,
}

#[cfg_attr(
    feature = "split",
    leptos::wasm_split::wasm_split(later, wasm_split_path = ::leptos::wasm_split, fallible)
)]
fn entry_points() -> Result<LazyCode, SplitLoaderError> {
    Ok(LazyCode { render, read_imports: OwnItems::from_fragment })
}

/// Plain signals, because a resource would add its own machinery to the first file.
#[derive(Clone, Copy)]
pub struct Loader {
    /// `None` until the file is here.
    pub code: ReadSignal<Option<LazyCode>>,
    /// Whether it failed, or is late.
    is_in_trouble: ReadSignal<bool>,
}

pub fn provide_loader() {
    let ((code, set_code), (is_in_trouble, set_is_in_trouble)) = (signal(None), signal(false));
    let load = async move {
        let loaded = entry_points();
        #[cfg(feature = "split")]
        let loaded = loaded.await;
        match loaded {
            Ok(code) => set_code.set(Some(code)),
            Err(_) => set_is_in_trouble.set(true),
        }
    };
    set_timeout(move || spawn_local(load), FIRST_PAINT);
    set_timeout(move || set_is_in_trouble.set(true), PATIENCE);
    provide_context(Loader { code, is_in_trouble });
}

pub fn use_loader() -> Loader {
    expect_context()
}

#[component]
pub fn Lazy(
    part: Part,
    /// Stands in until the code is here.
    #[prop(optional, into)]
    fallback: ViewFn,
) -> impl IntoView {
    let code = use_loader().code;
    move || match code.get() {
        Some(code) => (code.render)(part),
        None => fallback.run(),
    }
}

#[component]
pub fn LoadProblem() -> impl IntoView {
    let Loader { code, is_in_trouble } = use_loader();
    let is_ready = move || code.get().is_some();
    let has_problem = move || is_in_trouble.get() && !is_ready();

    view! {
        <div role="alert" data-ready=is_ready>
            <Show when=has_problem>
                <p class="notice">
                    "The rest of the page has not loaded. Check your connection, and " <Reload />
                </p>
            </Show>
        </div>
    }
}
