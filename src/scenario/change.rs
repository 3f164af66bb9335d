//! Every setting of a scenario, and the typed changes that controls, remedies and examples make.

use super::notation::{Spelling, Typed, ValueError};
use super::{FigurePlaces, OpenRow, Pin, Question, Scenario, View};
use crate::catalog::{
    Engine, Format, KvFormat, MAX_ANSWER, MAX_CHIPS, MAX_PROMPT, MAX_USERS, Model, Os, Part, Setup,
    Split, Use,
};
use crate::estimate::{Class, Drafter, EngineConfig};
use crate::search::{Asked, Cost, Licence, Machine, Order, Overrides};
use crate::units::Seconds;
use crate::workload::{Conversation, Reread, Usage, Work};
use std::sync::{Arc, LazyLock};
use strum::VariantArray;

/// A group of settings as `$view` has it, borrowed with `&` or `&mut`. A view that lacks a group gets
/// that of the view which has it, or Try it's.
macro_rules! group {
    (config, $it:expr, $view:expr, $($borrow:tt)+) => {
        match $view {
            View::Machine => $($borrow)+ $it.machine.config,
            View::Buy => $($borrow)+ $it.buy.config,
            _ => $($borrow)+ $it.compare.config,
        }
    };
    (subject, $it:expr, $view:expr, $($borrow:tt)+) => {
        if $view == View::Buy { $($borrow)+ $it.buy.config } else { $($borrow)+ $it.compare.config }
    };
    (people, $it:expr, $view:expr, $($borrow:tt)+) => {
        match $view {
            View::Machine => $($borrow)+ $it.machine.users,
            View::Buy => $($borrow)+ $it.buy.people,
            _ => $($borrow)+ $it.compare.request.users,
        }
    };
    (request, $it:expr, $view:expr, $($borrow:tt)+) => {
        if $view.gives_advice() { $($borrow)+ $it.workload.request } else { $($borrow)+ $it.compare.request }
    };
    (conversation, $it:expr, $view:expr, $($borrow:tt)+) => {
        if $view.gives_advice() { $($borrow)+ $it.workload.conversation } else { $($borrow)+ $it.compare.conversation }
    };
    ($field:ident, $it:expr, $view:expr, $($borrow:tt)+) => { $($borrow)+ $it.$field };
}

/// The views whose links hold a group.
macro_rules! views {
    (subject) => {
        [View::Try, View::Buy]
    };
    (compare) => {
        [View::Try]
    };
    (workload) => {
        [View::Machine, View::Buy]
    };
    (machine) => {
        [View::Machine]
    };
    (buy) => {
        [View::Buy]
    };
    (guide) => {
        [View::How]
    };
    (accuracy) => {
        [View::Accuracy]
    };
    (view) => {
        []
    };
    ($shared:ident) => {
        [View::Try, View::Machine, View::Buy]
    };
}

/// Defines [`Setting`] and [`Change`] from rows of `Name(type) = group.field, reader;`, where the
/// reader is a method of [`Typed`].
macro_rules! settings {
    ($($name:ident($value:ty) = $group:ident $(.$field:ident)*, $reader:ident $arguments:tt;)*) => {
        /// `Display` gives its key in a link, which is its name in `kebab-case`.
        #[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::VariantArray)]
        #[strum(serialize_all = "kebab-case")]
        pub enum Setting {
            $($name,)*
        }

        /// A new value for one setting of the view on screen, or one of a few actions.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Change {
            $($name($value),)*
            /// Gives a setting its default value.
            Reset(Setting),
            /// All of the view's engine settings, with the model and its format.
            Config(Box<EngineConfig>),
            /// The machine of My machine, with its RAM.
            Hardware(Machine),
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
                    $(Self::$name => group!($group, scenario, scenario.view, &)$(.$field)*.spelled(),)*
                }
            }

            pub fn is_shown_in(self, view: View) -> bool {
                match self {
                    $(Self::$name => views!($group).contains(&view),)*
                }
            }

            /// The change that gives it the value that `view` has in `scenario`.
            fn value_in(self, scenario: &Scenario, view: View) -> Change {
                match self {
                    $(Self::$name => Change::$name(Clone::clone(&(*group!($group, scenario, view, &))$(.$field)*)),)*
                }
            }
        }

        impl Scenario {
            pub fn apply(&mut self, change: Change) {
                let view = self.view;
                if let Change::Work(work) = change {
                    *group!(conversation, self, view, &mut) = Conversation::of(work);
                }
                match change {
                    $(Change::$name(value) => (*group!($group, self, view, &mut))$(.$field)* = value,)*
                    Change::Reset(setting) => self.apply(self.default_of(setting)),
                    Change::Config(config) => *group!(config, self, view, &mut) = *config,
                    Change::Hardware(machine) => self.machine.set(machine),
                    Change::Show(setup) => self.compare.show(setup),
                    Change::Replace { old, new } => self.compare.replace(&old, Some(new)),
                    Change::Remove(_) if self.compare.setups.len() == 1 => {}
                    Change::Remove(setup) => self.compare.replace(&setup, None),
                    Change::Override(cost, setup, figure) => self.buy.costs.set(cost, &setup, figure),
                    Change::DropRuns => self.own.runs.clear(),
                }
                self.compare.open.take_if(|open| !self.compare.setups.contains(open));
            }

            /// Whether a setting already has the value that `change` would give it.
            pub fn agrees_with(&self, change: &Change) -> bool {
                match change {
                    $(Change::$name(value) => (*group!($group, self, self.view, &))$(.$field)* == *value,)*
                    Change::Reset(setting) => self.is_default(*setting),
                    _ => false,
                }
            }
        }
    };
}

// Links are written and read in this order, so `Chip` comes after `Chips`, and a conversation's
// figures after `Work`.
settings! {
    Model(Arc<Model>) = subject.model, subject();
    Precision(&'static Format) = subject.format, format();
    Prompt(u32) = request.prompt, count(1, MAX_PROMPT);
    Answer(u32) = request.answer, count(1, MAX_ANSWER);
    Chips(Vec<Setup>) = compare.setups, setups();
    Chip(Option<Setup>) = compare.open, compared_setup();
    Machine(Option<Setup>) = machine.setup, one_setup(Change::Machine);
    Example(bool) = machine.is_example, yes_or_no();
    Users(u32) = people, count(1, MAX_USERS);
    Kv(KvFormat) = config.kv, kv_format();
    Engine(Option<Engine>) = config.engine, engine();
    Cached(u32) = request.cached, count(0, MAX_PROMPT);
    Split(Option<Split>) = config.split, split();
    Draft(u32) = config.speculation.draft, count(0, 32);
    Accept(f64) = config.speculation.accept, chance();
    Drafter(Drafter) = config.speculation.drafter, variant();
    DraftSize(f64) = config.speculation.percent, amount(&["%"], 0.1, 50.0);
    Offload(f64) = config.offload.ram_gib, amount(&["gib", "gb"], 0.0, 16_384.0);
    RamSpeed(Option<f64>) = config.offload.ram_gb_per_s, automatic(Typed::ram_speed);
    GpuShare(Option<f64>) = config.gpu_share, automatic(|typed| typed.share(0.1));
    MicroBatch(Option<u32>) = config.micro_batch, automatic(|typed| typed.count(32, 65_536));
    Images(bool) = config.images, yes_or_no();
    Os(Os) = config.os, variant();
    Context(Option<u32>) = compare.config.context, automatic(|typed| typed.count(1, MAX_PROMPT));
    Plan(Option<Question>) = compare.question, optional(Typed::variant);
    Catalog(Option<bool>) = compare.shows_catalog, automatic(Typed::yes_or_no);

    Work(Work) = conversation.work, variant();
    Start(u32) = conversation.start, count(0, MAX_PROMPT / 2);
    Turns(u32) = conversation.turns, count(1, 500);
    Added(u32) = conversation.added, count(1, MAX_ANSWER);
    Written(u32) = conversation.written, count(1, MAX_ANSWER);
    Thinking(Option<u32>) = conversation.thinking, automatic(|typed| typed.count(0, MAX_ANSWER));
    Miss(f64) = conversation.miss, chance();
    Reread(Reread) = conversation.reread, variant();
    TimeConversation(bool) = workload.times_conversation, yes_or_no();
    Wait(Option<Seconds>) = workload.limits.wait, automatic(|typed| typed.seconds(0.01, 86_400.0));
    ColdWait(Option<Seconds>) = workload.limits.cold_wait, automatic(|typed| typed.seconds(0.01, 86_400.0));
    Speed(f64) = workload.limits.speed, amount(&["tokens/s", "tok/s", "t/s"], 0.1, 10_000.0);

    Budget(Option<f64>) = buy.needs.budget, optional(Typed::price);
    Order(Order) = buy.needs.order, variant();
    MaxChips(Option<u32>) = buy.needs.max_chips, automatic(|typed| typed.count(1, MAX_CHIPS));
    Usage(Option<Usage>) = buy.usage, automatic(Typed::variant);
    Requests(Option<f64>) = buy.requests, automatic(|typed| typed.amount(&[], 0.1, 100_000.0));
    Pause(Option<Seconds>) = buy.pause, automatic(|typed| typed.seconds(0.0, 86_400.0));
    Have(Option<Setup>) = buy.have, one_setup(Change::Have);
    Used(bool) = buy.needs.used, yes_or_no();
    Years(f64) = buy.costs.years, amount(&["years", "year"], 0.1, 20.0);
    Hours(f64) = buy.costs.hours, amount(&["hours", "h"], 0.1, 24.0);
    Electricity(f64) = buy.costs.electricity, unit_price(10.0);
    Api(Option<f64>) = buy.costs.api, optional(|typed| typed.unit_price(10_000.0));
    ApiInput(Option<f64>) = buy.costs.api_input, optional(|typed| typed.unit_price(10_000.0));
    Rent(Option<f64>) = buy.costs.rent, optional(|typed| typed.unit_price(10_000.0));
    Parts(Vec<(Part, f64)>) = buy.costs.parts, part_prices();
    Prices(Overrides) = buy.costs.prices, overrides(Cost::Price);
    Watts(Overrides) = buy.costs.watts, overrides(Cost::Power);
    Why(Option<Asked>) = buy.why, asked();

    Use(Option<Use>) = machine.filters.made_for, optional(Typed::variant);
    Licence(Licence) = machine.filters.licence, variant();
    Since(Option<u32>) = machine.filters.since, optional(|typed| typed.count(2000, 2100));
    OwnModels(Vec<Arc<Model>>) = machine.own_models, own_models();
    Open(Option<OpenRow>) = machine.open, optional(Typed::open_row);
    Pins(Vec<Pin>) = machine.pins, pins();

    Figures(FigurePlaces) = guide, figure_places();
    RunKind(Option<Class>) = accuracy.kind, optional(Typed::variant);
    RunChip(String) = accuracy.chip, name();
    RunEngine(String) = accuracy.engine, name();
    RunSource(String) = accuracy.source, name();
    Run(Option<u32>) = accuracy.picked, optional(|typed| typed.count(0, 1_000_000));
    View(View) = view, variant();
}

/// The defaults with each kind of work, whose conversation has figures of its own.
static DEFAULTS: LazyLock<Vec<Scenario>> = LazyLock::new(|| {
    let with = |&work: &Work| {
        let mut scenario = Scenario::default();
        (scenario.compare.conversation, scenario.workload.conversation) =
            (Conversation::of(work), Conversation::of(work));
        scenario
    };
    Work::VARIANTS.iter().map(with).collect()
});

impl Setting {
    pub fn reset(self) -> Change {
        Change::Reset(self)
    }
}

impl Scenario {
    pub fn with(&self, changes: impl IntoIterator<Item = Change>) -> Self {
        let mut changed = self.clone();
        changes.into_iter().for_each(|change| changed.apply(change));
        changed
    }

    pub fn is_default(&self, setting: Setting) -> bool {
        self.agrees_with(&self.default_of(setting))
    }

    /// The same, with every setting of the view on screen at its default.
    pub fn with_view_reset(&self) -> Self {
        self.with(
            Setting::VARIANTS.iter().filter(|it| it.is_shown_in(self.view)).map(|it| it.reset()),
        )
    }

    /// The engine's settings of the view on screen.
    pub fn config(&self) -> &EngineConfig {
        group!(config, self, self.view, &)
    }

    /// The conversation of the view on screen.
    pub fn conversation(&self) -> Conversation {
        *group!(conversation, self, self.view, &)
    }

    fn default_of(&self, setting: Setting) -> Change {
        let work = match setting {
            Setting::Work if self.view.gives_advice() => Work::Chat,
            Setting::Work => Work::Request,
            _ => self.conversation().work,
        };
        setting.value_in(&DEFAULTS[work as usize], self.view)
    }
}
