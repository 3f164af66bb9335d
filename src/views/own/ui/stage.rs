//! What has been brought and is not yet kept, and the steps that lead there.

use super::outcome::Outcome;

use crate::import::hub::{self, Choice, Found, Listing};
use crate::import::{Content, Imported, Input, recognise, recognise_files};
use crate::report::Block;
use crate::scenario::saved::{Backup, Saved};
use crate::ui::browser::file::Picked;
use crate::ui::browser::hub::{Hub, Requests};
use crate::ui::browser::scroll;
use crate::ui::page::{Page, use_page};
use crate::ui::problem::Problem;
use crate::ui::saved;
use crate::views::own::checkup::Draft;
use leptos::prelude::*;
use leptos::task::spawn_local;

#[derive(Clone, Default)]
pub enum Stage {
    #[default]
    Empty,
    Reading,
    Files(Listing),
    Model(Box<Imported>),
    Runs(Box<Draft>),
    Backup(Backup),
}

/// What has been pasted and read, but not yet kept. It outlasts a visit to another view.
#[derive(Clone, Copy, Default)]
pub struct Unkept {
    text: RwSignal<String>,
    stage: RwSignal<Stage>,
}

impl Unkept {
    pub fn is_empty(self) -> bool {
        self.text.read_untracked().is_empty()
            && matches!(*self.stage.read_untracked(), Stage::Empty)
    }
}

/// The state of the one place that things are brought to.
#[derive(Clone, Copy)]
pub struct Desk {
    page: Page,
    pub text: RwSignal<String>,
    pub stage: RwSignal<Stage>,
    /// The bytes that have come from Hugging Face for the task in hand.
    pub received: RwSignal<usize>,
    pub outcome: Outcome,
    /// Those of the task in hand. It ends when they are replaced, or the form is closed.
    requests: StoredValue<Option<Requests>, LocalStorage>,
}

impl Desk {
    pub fn new() -> Self {
        let Unkept { text, stage } = expect_context();
        // A task ended when its form was closed.
        if matches!(*stage.read_untracked(), Stage::Reading) {
            stage.set(Stage::Empty);
        }
        Self {
            page: use_page(),
            text,
            stage,
            received: RwSignal::default(),
            outcome: Outcome::new(),
            requests: StoredValue::new_local(None),
        }
    }

    pub fn read_text(self) {
        let text = self.text.get_untracked();
        self.start(async move |hub| self.understand(&text, None, hub).await);
    }

    pub fn read_files(self, files: Vec<Picked>) {
        self.start(async move |hub| match recognise_files(&files).await? {
            Content::Model(imported) => Ok(Stage::Model(imported)),
            Content::Text { text, name } => self.understand(&text, name.as_deref(), hub).await,
        });
    }

    pub fn fetch(self, choice: Choice) {
        self.start(async move |hub| Ok(Stage::Model(Box::new(choice.read(hub).await?))));
    }

    /// Stops the task in hand, or drops its result. What was typed stays.
    pub fn discard(self) {
        self.show(Ok(Stage::Empty));
    }

    /// Uses and saves what was brought. If that fails, it stays on screen.
    pub fn keep(self, thing: &Saved, report: Vec<Block>) {
        if self.outcome.keep(thing, report) {
            self.text.set(String::new());
            self.stage.set(Stage::Empty);
            scroll::focus(".preview");
        }
    }

    /// Keeps the runs of one model, and turns to the output's next model if it has one.
    pub fn keep_runs(self, draft: &Draft, runs: &Saved, report: Vec<Block>) {
        if draft.bench.later_models.is_empty() {
            self.keep(runs, report);
        } else if self.outcome.keep(runs, report) {
            self.turn_to_next_model(draft);
        }
    }

    pub fn turn_to_next_model(self, draft: &Draft) {
        let next = draft.next_model(&saved::load().models_and_chips());
        self.stage.set(next.map_or(Stage::Empty, |next| Stage::Runs(Box::new(next))));
        scroll::focus(".preview");
    }

    fn start(self, task: impl AsyncFnOnce(&Hub) -> Result<Stage, Problem> + 'static) {
        self.show(Ok(Stage::Reading));
        self.received.set(0);
        let requests = Requests::new();
        let hub = requests.client(self.received);
        self.requests.set_value(Some(requests));
        spawn_local(async move {
            let result = task(&hub).await;
            if !hub.is_stopped() {
                self.show(result);
            }
        });
    }

    fn show(self, result: Result<Stage, Problem>) {
        self.requests.set_value(None);
        self.outcome.say(result.as_ref().map(|_| Vec::new()).map_err(Problem::clone));
        self.stage.set(result.unwrap_or_default());
    }

    async fn understand(self, text: &str, name: Option<&str>, hub: &Hub) -> Result<Stage, Problem> {
        if let Some(backup) = Backup::read(text) {
            return Ok(Stage::Backup(backup?));
        }
        Ok(match recognise(text, name)? {
            Input::Model(imported) => Stage::Model(imported),
            Input::Runs(bench) => {
                let scenario = self.page.scenario.read_untracked();
                let mut own = saved::load().models_and_chips();
                own.add_model(&scenario.compare.config.model);
                Stage::Runs(Box::new(Draft::new(*bench, &own, &scenario)))
            }
            Input::Address(wanted) => match hub::find(hub, &wanted).await? {
                Found::Model(imported) => Stage::Model(imported),
                Found::Files(listing) => Stage::Files(listing),
            },
        })
    }
}
