//! The page's state: one scenario, and what has to be said about it.

use super::browser::{history, network};
use super::fetched::{self, Fetched};
use super::later::Later;
use super::problem::Problem;
use super::saved::SavedItems;
use crate::report::runs::{FILES, Published};
use crate::scenario::link::Opened;
use crate::scenario::{Change, Scenario, ScenarioError, Setting};
use leptos::prelude::*;
use std::ops::Deref;
use std::sync::Arc;

/// What the sliders set, many times a second.
const LENGTHS: [Setting; 2] = [Setting::Prompt, Setting::Answer];

#[derive(Clone, Copy)]
pub struct App {
    pub scenario: ReadSignal<Scenario>,
    writer: WriteSignal<Scenario>,
    /// Fires on every change but one of the lengths alone.
    other_change: Trigger,
    /// One for each of [`LENGTHS`].
    length_changes: [Trigger; 2],
    /// Fires once a length has come to rest.
    settled: Trigger,
    moving: StoredValue<bool>,
    /// Fires when the whole scenario is replaced: by a link, Reset, Back or Forward.
    pub replaced: Trigger,
    /// What went wrong with a link or an action.
    pub notices: RwSignal<Vec<String>>,
    pub saved: RwSignal<SavedItems>,
    /// Whether the page is being printed, when all of it is seen.
    pub printing: RwSignal<bool>,
    pub runs: RwSignal<Fetched<Arc<Published>>>,
    pub later: RwSignal<Option<Later>>,
}

impl App {
    pub fn new() -> Self {
        let (scenario, writer) = signal(Scenario::default());
        Self {
            scenario,
            writer,
            other_change: Trigger::new(),
            length_changes: LENGTHS.map(|_| Trigger::new()),
            settled: Trigger::new(),
            moving: StoredValue::new(false),
            replaced: Trigger::new(),
            notices: RwSignal::default(),
            saved: RwSignal::default(),
            printing: RwSignal::default(),
            runs: RwSignal::new(Fetched::NotAsked),
            later: RwSignal::default(),
        }
    }

    /// Replaces the scenario with a link's, and gives the settings that the link had.
    pub fn open(self, link: &str) -> Vec<Setting> {
        let (Opened { mut scenario, notices, given }, refusal) = match Scenario::open(link) {
            Ok(opened) => (opened, None),
            Err(refusal) => (Opened::default(), Some(refusal.to_string())),
        };
        self.saved.read_untracked().offer(&mut scenario.own);
        self.update(|old| *old = scenario);
        self.notices.set(notices.iter().map(ToString::to_string).chain(refusal).collect());
        self.replaced.notify();
        given
    }

    /// Reads what is saved in this browser, and lets its models and chips be chosen.
    pub fn load_saved(self) {
        self.saved.set(SavedItems::load());
        self.update(|scenario| self.saved.read_untracked().offer(&mut scenario.own));
    }

    /// Makes a change that cannot fail.
    pub fn update(self, change: impl FnOnce(&mut Scenario)) {
        change(&mut self.writer.write());
        self.other_change.notify();
    }

    /// The scenario, for a reader that ignores its two lengths, and so can sleep through a drag.
    pub fn settings(self) -> impl Deref<Target = Scenario> {
        self.other_change.track();
        self.scenario.read_untracked()
    }

    /// The scenario, for a reader that sleeps through a drag and catches up after it.
    pub fn at_rest(self) -> impl Deref<Target = Scenario> {
        self.settled.track();
        self.settings()
    }

    /// Wakes the readers that slept through a drag, if there was one.
    pub fn settle(self) {
        if self.moving.get_value() {
            self.moving.set_value(false);
            self.settled.notify();
        }
    }

    /// Whether something is seen: it is on screen, or the page is being printed.
    pub fn shows(self, on_screen: ReadSignal<bool>) -> bool {
        on_screen.get() || self.printing.get()
    }

    /// A setting as its control shows it.
    pub fn get(self, setting: Setting) -> String {
        self.length_change(setting).iter().for_each(Track::track);
        setting.text(&self.settings())
    }

    /// Takes what was typed or chosen in a setting's control.
    pub fn set(self, setting: Setting, text: &str) -> Result<(), Problem> {
        let change = setting.parse(text, &self.scenario.read_untracked())?;
        let Some(length_change) = self.length_change(setting) else {
            return Ok(self.apply(&[change])?);
        };
        self.writer.write().apply(change);
        self.moving.set_value(true);
        length_change.notify();
        Ok(())
    }

    fn length_change(self, setting: Setting) -> Option<Trigger> {
        LENGTHS.iter().position(|length| *length == setting).map(|index| self.length_changes[index])
    }

    pub fn apply(self, changes: &[Change]) -> Result<(), ScenarioError> {
        self.change(&|scenario| {
            *scenario = scenario.with(changes.iter().cloned());
            Ok(())
        })
    }

    /// Makes a change whole, or not at all.
    pub fn change(
        self,
        change: &dyn Fn(&mut Scenario) -> Result<(), ScenarioError>,
    ) -> Result<(), ScenarioError> {
        let mut scenario = self.scenario.get_untracked();
        change(&mut scenario)?;
        scenario.check_link()?;
        self.update(|old| *old = scenario);
        Ok(())
    }

    /// Shows a problem that no field of its own can.
    pub fn notify_of(self, outcome: Result<(), impl ToString>) {
        if let Err(problem) = outcome {
            self.notices.set(vec![problem.to_string()]);
            super::browser::scroll::reveal("notices");
        }
    }

    pub fn whole_link(self) -> String {
        history::page() + &self.scenario.read_untracked().link()
    }

    pub fn fetch_runs(self) {
        fetched::once(self.runs, async {
            let mut texts: [String; 3] = Default::default();
            for (text, file) in texts.iter_mut().zip(FILES) {
                *text = network::fetch_text(&format!("data/{file}")).await.unwrap_or_default();
            }
            Published::read(texts.each_ref().map(String::as_str)).ok().map(Arc::new)
        });
    }

    pub fn published(self) -> Option<Arc<Published>> {
        match self.runs.get() {
            Fetched::Here(published) => Some(published),
            Fetched::NotAsked | Fetched::Coming | Fetched::Failed => None,
        }
    }
}
