//! The parts of the page that the first screen does not need. `scripts/build` moves whatever is
//! reached only through a `wasm_split` function into a later file. All are fetched straight after
//! the start, so a release that replaces them during the visit breaks nothing.

use super::messages::{Loading, Reload};
use super::page::use_page;
use super::race::RaceTrack;
use super::settings::{ModelPicker, MoreSettings};
use super::share::ShareMenu;
use crate::command::Command;
use crate::report::Row;
use crate::report::race::Race;
use crate::scenario::View;
use crate::views::accuracy::ui::Accuracy;
use crate::views::buy::ui::WhatToBuy;
use crate::views::compare::rows::Comparison;
use crate::views::compare::ui::{AfterRows, DeeperQuestion, Offers, RowDetail};
use crate::views::guide::ui::Figures;
use crate::views::machine::ui::MyMachine;
use crate::views::recipe::ui::SpeedCheck;
use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::wasm_split::SplitLoaderError;
use std::time::Duration;

/// How long the files may take before the page says that they are late.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub enum Part {
    Accuracy,
    AfterRows { comparison: Memo<Comparison> },
    Figures,
    ModelPicker,
    Offers { row: Memo<Row> },
    MoreSettings { on_close: Callback<()> },
    Question,
    Race { race: Option<Memo<Race>>, on_close: Callback<()> },
    RowDetail,
    ShareMenu,
    SpeedCheck { command: Memo<Option<Command>> },
}

fn render(part: Part) -> AnyView {
    match part {
        Part::Accuracy => view! { <Accuracy /> }.into_any(),
        Part::AfterRows { comparison } => view! { <AfterRows comparison /> }.into_any(),
        Part::Figures => view! { <Figures /> }.into_any(),
        Part::ModelPicker => view! { <ModelPicker /> }.into_any(),
        Part::MoreSettings { on_close } => view! { <MoreSettings on_close /> }.into_any(),
        Part::Offers { row } => view! { <Offers row /> }.into_any(),
        Part::Question => view! { <DeeperQuestion /> }.into_any(),
        Part::Race { race, on_close } => {
            let race =
                race.unwrap_or_else(|| use_page().memo(crate::views::compare::request::race));
            view! { <RaceTrack race on_close /> }.into_any()
        }
        Part::RowDetail => view! { <RowDetail /> }.into_any(),
        Part::ShareMenu => view! { <ShareMenu /> }.into_any(),
        Part::SpeedCheck { command } => view! { <SpeedCheck command /> }.into_any(),
    }
}

/// Gives the future of a value, whose code a release keeps in the file `split_NAME.wasm`.
macro_rules! from_file {
    ($name:ident: $kind:ty = $value:expr) => {
        async {
            #[cfg_attr(
                feature = "split",
                leptos::wasm_split::wasm_split($name, wasm_split_path = ::leptos::wasm_split, fallible)
            )]
            fn $name() -> Result<$kind, SplitLoaderError> {
                Ok($value)
            }
            let value = $name();
            #[cfg(feature = "split")]
            let value = value.await;
            value
        }
    };
}

type WholeView = fn() -> AnyView;
type AnyPart = fn(Part) -> AnyView;

/// The ways into the later files, each `None` until its file is here. The two views that links
/// often open have files of their own.
#[derive(Clone, Copy, Default)]
pub struct Loader {
    pub my_machine: RwSignal<Option<WholeView>>,
    pub what_to_buy: RwSignal<Option<WholeView>>,
    parts: RwSignal<Option<AnyPart>>,
    /// Whether a file failed, or is late.
    is_in_trouble: RwSignal<bool>,
}

impl Loader {
    /// Fetches every file, beginning with that of the view on screen.
    pub fn start(self, view: View) {
        set_timeout(move || self.is_in_trouble.set(true), PATIENCE);
        spawn_local(async move {
            if self.load_all(view).await.is_err() {
                self.is_in_trouble.set(true);
            }
        });
    }

    pub fn is_done(self) -> bool {
        self.parts.get().is_some()
            && [self.my_machine, self.what_to_buy].iter().all(|code| code.get().is_some())
    }

    async fn load_all(self, first: View) -> Result<(), SplitLoaderError> {
        for view in [first, View::Try, View::Machine, View::Buy] {
            match view {
                View::Machine => {
                    let code =
                        from_file!(machine: WholeView = || view! { <MyMachine /> }.into_any());
                    fill(self.my_machine, code.await?);
                }
                View::Buy => {
                    let code = from_file!(buy: WholeView = || view! { <WhatToBuy /> }.into_any());
                    fill(self.what_to_buy, code.await?);
                }
                View::Try | View::How | View::Accuracy => {
                    fill(self.parts, from_file!(parts: AnyPart = render).await?);
                }
            }
        }
        Ok(())
    }
}

/// Leaves a full slot alone, so that nothing is drawn twice.
fn fill<Code: Send + Sync + 'static>(slot: RwSignal<Option<Code>>, code: Code) {
    slot.maybe_update(|held| held.replace(code).is_none());
}

#[component]
pub fn Lazy(
    part: Part,
    /// Stands in until the code is here.
    #[prop(optional, into)]
    fallback: ViewFn,
) -> impl IntoView {
    let parts = expect_context::<Loader>().parts;
    move || parts.get().map_or_else(|| fallback.run(), |render| render(part))
}

#[component]
pub fn LazyView(code: RwSignal<Option<WholeView>>) -> impl IntoView {
    move || code.get().map_or_else(|| Loading().into_any(), |render| render())
}

#[component]
pub fn LoadProblem() -> impl IntoView {
    let loader = expect_context::<Loader>();
    view! {
        <div role="alert" data-ready=move || loader.is_done()>
            <Show when=move || loader.is_in_trouble.get() && !loader.is_done()>
                <p class="notice">
                    "The rest of the page has not loaded. Check your connection, and " <Reload />
                </p>
            </Show>
        </div>
    }
}
