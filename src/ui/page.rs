//! The state that every component shares: one scenario, and what has to be said about it.

use super::browser::address::Entry;
use super::browser::scroll;
use super::history::History;

use crate::scenario::link::{self, Entrance, Opened};
use crate::scenario::{Change, Scenario, ScenarioError, View};
use enum_map::EnumMap;
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct Page {
    pub scenario: ReadSignal<Scenario>,
    set_scenario: WriteSignal<Scenario>,
    /// What went wrong with a link or an action. They last until the scenario changes.
    pub notices: RwSignal<Vec<String>>,
    /// For each view that was handed another's answer or an example, the scenario before that.
    pub before_hand_over: RwSignal<EnumMap<View, Option<Scenario>>>,
    /// Whether the last change was an edit by the user, and not a link or a step through the history.
    pub was_edited: StoredValue<bool>,
    pub history: History,

    /// Where each view was scrolled to when it was left.
    scroll_positions: StoredValue<EnumMap<View, f64>>,
}

pub fn use_page() -> Page {
    expect_context()
}

impl Page {
    pub fn new() -> Self {
        let (scenario, set_scenario) = signal(Scenario::default());

        let entry = move |()| {
            let links = scenario.read_untracked().links();
            Entry { state: links.join("\n"), link: links.last().cloned().unwrap_or_default() }
        };
        Self {
            scenario,
            set_scenario,
            notices: RwSignal::default(),
            before_hand_over: RwSignal::default(),
            was_edited: StoredValue::default(),
            history: History::new(Callback::new(entry)),
            scroll_positions: StoredValue::default(),
        }
    }

    /// Something worked out from the scenario, which wakes its readers only when it differs.
    pub fn memo<T>(self, derive: impl Fn(&Scenario) -> T + Send + Sync + 'static) -> Memo<T>
    where
        T: PartialEq + Send + Sync + 'static,
    {
        Memo::new(move |_| derive(&self.scenario.read()))
    }

    /// Shows what a link opened as. The history is left to the caller.
    pub fn open(self, Opened { scenario, notices, .. }: Opened) {
        self.show(scenario);
        self.notices.set(notices.iter().map(ToString::to_string).collect());
    }

    /// Makes changes, as one step in the history. If they are refused, a notice says why.
    pub fn apply(self, changes: impl IntoIterator<Item = Change>) {
        self.notify_of(self.try_apply(changes.into_iter().collect()));
    }

    /// The same, and then scrolls to the view or the row that they open.
    pub fn follow(self, changes: Vec<Change>) {
        let opens = |change: &Change| {
            matches!(
                change,
                Change::View(_) | Change::Plan(_) | Change::Open(Some(_)) | Change::Why(Some(_))
            )
        };
        let leads_elsewhere = changes.iter().any(opens);
        let (before, carries_something) = (self.scenario.get_untracked(), changes.len() > 1);
        self.apply(changes);
        if carries_something {
            self.offer_undo(before);
        }
        if leads_elsewhere {
            self.reveal_result();
        }
    }

    /// Lets the user go back to `before`, if another view has been given something since. After
    /// several hand-overs, that is what the view had before the first.
    pub fn offer_undo(self, before: Scenario) {
        let view = self.scenario.read_untracked().view;
        if before.view != view {
            self.before_hand_over.write()[view].get_or_insert(before);
        }
    }

    /// Takes the offer away, and gives the scenario that it would have gone back to.
    pub fn accept_hand_over(self) -> Option<Scenario> {
        self.before_hand_over.write()[self.scenario.read_untracked().view].take()
    }

    /// Gives the view on screen its earlier inputs, and returns to where the hand-over came from.
    pub fn undo_hand_over(self) {
        let (now, Some(before)) = (self.scenario.get_untracked(), self.accept_hand_over()) else {
            return;
        };
        let earlier = before.with([Change::View(now.view)]).link();
        if let Ok(opened) = now.open_over(&earlier, Entrance::AsNamed) {
            self.notify_of(self.commit(opened.scenario.with([Change::View(before.view)])));
        }
    }

    /// Makes changes that the user did not ask for, so they take no step in the history.
    pub fn amend(self, changes: Vec<Change>) {
        let changed = self.scenario.read_untracked().with(changes);
        self.show(changed);
        self.history.amend(None);
    }

    pub fn try_apply(self, changes: Vec<Change>) -> Result<(), ScenarioError> {
        let changed = self.scenario.read_untracked().with(changes);
        self.commit(changed)
    }

    /// Makes an edit whole, or not at all.
    pub fn edit(
        self,
        edit: impl FnOnce(&mut Scenario) -> Result<(), ScenarioError>,
    ) -> Result<(), ScenarioError> {
        let mut changed = self.scenario.get_untracked();
        edit(&mut changed)?;
        self.commit(changed)
    }

    /// Makes one of a slider's many changes, which share a step in the history.
    pub fn slide(self, change: Change) {
        let changed = self.scenario.read_untracked().with([change]);
        self.show(changed);
        self.history.slide();
    }

    /// Shows a problem that has no field of its own to stand by.
    pub fn notify_of(self, outcome: Result<(), impl ToString>) {
        if let Err(problem) = outcome {
            self.notices.set(vec![problem.to_string()]);
            scroll::reveal("#notices");
        }
    }

    /// Brings the open row into view, or else the top of the view.
    pub fn reveal_result(self) {
        let scenario = self.scenario.read_untracked();
        let has_open_row = match scenario.view {
            View::Try => scenario.compare.open.is_some(),
            View::Machine => scenario.machine.open.is_some(),
            View::Buy => scenario.buy.why.is_some(),
            View::How | View::Accuracy => false,
        };
        scroll::reveal(if has_open_row { ".row.open > button" } else { "h1" });
    }

    fn commit(self, scenario: Scenario) -> Result<(), ScenarioError> {
        link::check_length(&scenario.link())?;
        self.history.end_slide();
        self.show(scenario);
        self.was_edited.set_value(true);
        self.history.add();
        Ok(())
    }

    fn show(self, scenario: Scenario) {
        let leaving = self.scenario.read_untracked().view;
        if scenario.view != leaving {
            let mut positions = self.scroll_positions.write_value();
            positions[leaving] = scroll::position();
            scroll::restore(positions[scenario.view]);
        }
        self.was_edited.set_value(false);
        self.notices.maybe_update(|notices| !std::mem::take(notices).is_empty());
        self.set_scenario.set(scenario);
    }
}
