//! Every setting of a scenario, and the typed changes that controls, remedies and examples make.

use super::notation::{Spelling, Typed, ValueError};
use super::{
    Cost, Licence, MAX_SETUPS, OpenRow, Order, Overrides, Pin, Question, Reread, Scenario, View,
};
use crate::catalog::{
    Engine, Format, KvFormat, MAX_ANSWER, MAX_CHIPS, MAX_PROMPT, MAX_USERS, Model, Part, Setup,
    Split, Use,
};
use crate::estimate::Drafter;
use crate::units::Seconds;
use std::sync::{Arc, LazyLock};

/// Defines [`Setting`] and [`Change`] from rows of `Name(type) = field, reader;`, where the reader
/// is a method of [`Typed`].
macro_rules! settings {
    ($($name:ident($value:ty) = $($field:ident).+, $reader:ident $arguments:tt;)*) => {
        /// `Display` gives its key in a link, which is its name in `kebab-case`.
        #[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::VariantArray)]
        #[strum(serialize_all = "kebab-case")]
        pub enum Setting {
            $($name,)*
        }

        /// A new value for one setting, or one of a few actions.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Change {
            $($name($value),)*
            /// Opens a set-up's row, and adds it to the comparison if need be.
            Show(Setup),
            Replace { old: Setup, new: Setup },
            /// Takes a set-up out of the comparison, unless it is the last.
            Remove(Setup),
            /// Sets or clears the user's own price or power for one chip.
            Override(Cost, Setup, Option<f64>),
            /// Takes the user's runs out of force.
            DropRuns,
        }

        impl Setting {
            /// Reads a value as it is typed into a control or a link.
            pub fn parse(self, text: &str, scenario: &Scenario) -> Result<Change, ValueError> {
                let typed = Typed { text: text.trim(), scenario };
                match self {
                    $(Self::$name => typed.$reader $arguments.map(Change::$name),)*
                }
            }

            /// Its value in a scenario, as text that [`Setting::parse`] reads back.
            pub fn text(self, scenario: &Scenario) -> String {
                match self {
                    $(Self::$name => scenario.$($field).+.spelled(),)*
                }
            }

            /// The change that gives it its default value.
            pub fn reset(self) -> Change {
                match self {
                    $(Self::$name => Change::$name(DEFAULT.$($field).+.clone()),)*
                }
            }
        }

        impl Scenario {
            pub fn apply(&mut self, change: Change) {
                match change {
                    $(Change::$name(value) => self.$($field).+ = value,)*
                    Change::Show(setup) => self.show(setup),
                    Change::Replace { old, new } => self.replace(&old, Some(new)),
                    Change::Remove(_) if self.setups.len() == 1 => {}
                    Change::Remove(setup) => self.replace(&setup, None),
                    Change::Override(cost, setup, figure) => self.costs.set(cost, &setup, figure),
                    Change::DropRuns => self.own.runs.clear(),
                }
                self.open.take_if(|open| !self.setups.contains(open));
            }

            /// Whether a setting already has the value that `change` would give it.
            pub fn agrees_with(&self, change: &Change) -> bool {
                match change {
                    $(Change::$name(value) => self.$($field).+ == *value,)*
                    _ => false,
                }
            }
        }
    };
}

// Links are written and read in this order, so `Chip` has to come after `Chips`.
settings! {
    Model(Arc<Model>) = config.model, model();
    Precision(&'static Format) = config.format, format();
    Prompt(u32) = request.prompt, count(1, MAX_PROMPT);
    Answer(u32) = request.answer, count(1, MAX_ANSWER);
    Chips(Vec<Setup>) = setups, setups();
    Chip(Option<Setup>) = open, compared_setup();
    Users(u32) = request.users, count(1, MAX_USERS);
    Kv(KvFormat) = config.kv, kv_format();
    Engine(Option<Engine>) = config.engine, engine();
    Cached(u32) = request.cached, count(0, MAX_PROMPT);
    Split(Option<Split>) = config.split, split();
    Draft(u32) = config.speculation.draft, count(0, 32);
    Accept(f64) = config.speculation.accept, chance();
    Drafter(Drafter) = config.speculation.drafter, variant();
    DraftSize(f64) = config.speculation.percent, amount(&["%"], 0.1, 50.0);
    Offload(f64) = config.offload.ram_gib, amount(&["gib", "gb"], 0.0, 16_384.0);
    RamSpeed(f64) = config.offload.ram_gb_per_s, ram_speed();
    GpuShare(Option<f64>) = config.gpu_share, automatic(|typed| typed.share(0.1));
    MicroBatch(Option<u32>) = config.micro_batch, automatic(|typed| typed.count(32, 65_536));
    Images(bool) = config.images, yes_or_no();
    Plan(Question) = question, variant();
    Start(u32) = conversation.start, count(0, MAX_PROMPT / 2);
    Turns(u32) = conversation.turns, count(1, 500);
    Added(u32) = conversation.added, count(1, MAX_ANSWER);
    Written(u32) = conversation.written, count(1, MAX_ANSWER);
    Miss(f64) = conversation.miss, chance();
    Reread(Reread) = conversation.reread, variant();
    Wait(Option<Seconds>) = needs.wait, automatic(|typed| typed.seconds(0.01, 86_400.0));
    Speed(f64) = needs.speed, amount(&["tokens/s", "tok/s", "t/s"], 0.1, 10_000.0);
    Budget(Option<f64>) = needs.budget, optional(Typed::price);
    Order(Order) = needs.order, variant();
    MaxChips(Option<u32>) = needs.max_chips, automatic(|typed| typed.count(1, MAX_CHIPS));
    Pause(Seconds) = needs.pause, seconds(0.0, 86_400.0);
    Used(bool) = needs.used, yes_or_no();
    Years(f64) = costs.years, amount(&["years", "year"], 0.1, 20.0);
    Hours(f64) = costs.hours, amount(&["hours", "h"], 0.1, 24.0);
    Electricity(f64) = costs.electricity, unit_price(10.0);
    Api(Option<f64>) = costs.api, optional(|typed| typed.unit_price(10_000.0));
    ApiInput(Option<f64>) = costs.api_input, optional(|typed| typed.unit_price(10_000.0));
    Rent(Option<f64>) = costs.rent, optional(|typed| typed.unit_price(10_000.0));
    Parts(Vec<(Part, f64)>) = costs.parts, part_prices();
    Prices(Overrides) = costs.prices, overrides(Cost::Price);
    Watts(Overrides) = costs.watts, overrides(Cost::Power);
    Why(Option<Setup>) = why, one_setup(Change::Why);
    Machine(Option<Setup>) = choosing.machine, one_setup(Change::Machine);
    Use(Option<Use>) = choosing.wanted_use, optional(Typed::variant);
    Licence(Licence) = choosing.licence, variant();
    Since(Option<u32>) = choosing.since, optional(|typed| typed.count(2000, 2100));
    Open(Option<OpenRow>) = choosing.open, optional(Typed::open_row);
    Pins(Vec<Pin>) = choosing.pins, pins();
    View(View) = view, variant();
}

static DEFAULT: LazyLock<Scenario> = LazyLock::new(Scenario::default);

impl Scenario {
    pub fn with(&self, changes: impl IntoIterator<Item = Change>) -> Self {
        let mut changed = self.clone();
        changes.into_iter().for_each(|change| changed.apply(change));
        changed
    }

    pub fn is_default(&self, setting: Setting) -> bool {
        self.agrees_with(&setting.reset())
    }

    /// In a full comparison, the last entry makes way.
    fn show(&mut self, setup: Setup) {
        if !self.setups.contains(&setup) {
            self.setups.truncate(MAX_SETUPS - 1);
            self.setups.push(setup.clone());
        }
        self.open = Some(setup);
    }
}
