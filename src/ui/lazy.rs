//! The parts of the page that the first bars do not need. `scripts/build` moves whatever is reached
//! only through [`LazyCode`] into a file of its own. That is fetched as soon as the bars are up,
//! so a release that replaces it during the visit breaks nothing.

use super::browser::style;
use super::messages::Reload;
use super::page::use_page;
use super::race::RaceTrack;
use super::settings::{ModelPicker, MoreSettings};
use super::share::ShareMenu;
use crate::catalog::{ListFiles, Lists};
use crate::report::Row;
use crate::report::race::Race;
use crate::scenario::link::{ImportReader, ImportWriter};
use crate::scenario::{OwnItems, Scenario};
use crate::views::accuracy::ui::Accuracy;
use crate::views::buy::ui::WhatToBuy;
use crate::views::compare::rows::Comparison;
use crate::views::compare::ui::{AfterRows, DeeperQuestion, Offers, RowDetail};
use crate::views::guide::ui::Figures;
use crate::views::machine::ui::MyMachine;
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
    Buy,
    Figures,
    ModelPicker,
    Offers { row: Memo<Row> },
    MoreSettings { on_close: Callback<()> },
    MyMachine,
    Question,
    Race { race: Option<Memo<Race>>, on_close: Callback<()> },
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
        Part::MyMachine => view! { <MyMachine /> }.into_any(),
        Part::Offers { row } => view! { <Offers row /> }.into_any(),
        Part::Buy => view! { <WhatToBuy /> }.into_any(),
        Part::Question => view! { <DeeperQuestion /> }.into_any(),
        Part::Race { race, on_close } => {
            let race =
                race.unwrap_or_else(|| use_page().memo(crate::views::compare::request::race));
            view! { <RaceTrack race on_close /> }.into_any()
        }
        Part::RowDetail => view! { <RowDetail /> }.into_any(),
        Part::ShareMenu => view! { <ShareMenu /> }.into_any(),
    }
}

/// The ways into the file.
#[derive(Clone, Copy)]
pub struct LazyCode {
    render: fn(Part) -> AnyView,
    pub read_imports: ImportReader,
    pub write_imports: ImportWriter,
}

#[cfg_attr(
    feature = "split",
    leptos::wasm_split::wasm_split(later, wasm_split_path = ::leptos::wasm_split, fallible)
)]
fn entry_points() -> Result<LazyCode, SplitLoaderError> {
    style::adopt_later_styles();
    Ok(LazyCode {
        render,
        read_imports: OwnItems::from_fragment,
        write_imports: Scenario::fragment,
    })
}

/// The long lists have a small file of their own, so that a link to any model waits only for that.
#[cfg_attr(
    feature = "split",
    leptos::wasm_split::wasm_split(lists, wasm_split_path = ::leptos::wasm_split, fallible)
)]
fn list_files() -> Result<ListFiles, SplitLoaderError> {
    Ok(ListFiles::whole())
}

/// Plain signals, because a resource would add its own machinery to the first file.
#[derive(Clone, Copy)]
pub struct Loader {
    /// `None` until both files are here.
    pub code: RwSignal<Option<LazyCode>>,
    pub has_lists: RwSignal<bool>,
    /// Whether one failed, or is late.
    is_in_trouble: RwSignal<bool>,
}

impl Loader {
    /// No scenario has imports before the second file is here, so their writer can wait for it.
    pub fn import_writer(self) -> ImportWriter {
        self.code
            .get_untracked()
            .map_or::<ImportWriter, _>(|_| String::new(), |code| code.write_imports)
    }

    pub fn import_reader(self) -> ImportReader {
        self.code
            .get_untracked()
            .map_or::<ImportReader, _>(|_| Default::default(), |code| code.read_imports)
    }

    /// Fetches the long lists alone, for a link that needs them.
    pub fn hurry_lists(self) {
        self.load(false);
    }

    /// Fetches the long lists if they are not here, and then perhaps the code.
    fn load(self, with_code: bool) {
        let load = async move {
            let files = list_files();
            #[cfg(feature = "split")]
            let files = files.await;
            Lists::complete(&files?);
            self.has_lists.maybe_update(|has_lists| !std::mem::replace(has_lists, true));
            if with_code {
                let code = entry_points();
                #[cfg(feature = "split")]
                let code = code.await;
                self.code.set(Some(code?));
            }
            Ok::<(), SplitLoaderError>(())
        };
        spawn_local(async move {
            if load.await.is_err() {
                self.is_in_trouble.set(true);
            }
        });
    }
}

pub fn provide_loader() {
    let (code, has_lists, is_in_trouble) = Default::default();
    let loader = Loader { code, has_lists, is_in_trouble };
    set_timeout(move || loader.load(true), FIRST_PAINT);
    set_timeout(move || loader.is_in_trouble.set(true), PATIENCE);
    provide_context(loader);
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
    let Loader { code, is_in_trouble, .. } = use_loader();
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
