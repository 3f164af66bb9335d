//! The keys of a link. The page's controls set the same keys, so both take the same input.

use super::{MOST_SETUPS, Order, Question, Scenario};
use crate::catalog::{Engine, Format, KvFormat, Model, Run, Setup, Split};
use crate::estimate::Drafter;
use crate::text::{figure, listed, number, quoted, squeezed};

pub struct Setting {
    pub key: &'static str,
    pub get: fn(&Scenario) -> String,
    /// Leaves the scenario alone, or for a list keeps the good entries, and says what is wrong.
    pub set: fn(&mut Scenario, &str) -> Result<(), String>,
}

/// The first of the settings, which every link has.
pub const ALWAYS_WRITTEN: usize = 4;

macro_rules! setting {
    ($key:literal, $($field:ident).+, $read:expr) => {
        setting!($key, $($field).+, $read, ToString::to_string)
    };
    ($key:literal, $($field:ident).+, $read:expr, $write:expr) => {
        Setting {
            key: $key,
            get: |scenario| $write(&scenario.$($field).+).into(),
            set: |scenario, text| $read(text).map(|value| scenario.$($field).+ = value),
        }
    };
}

const QUESTIONS: [(&str, Question); 3] = [
    ("conversation", Question::Conversation),
    ("crossover", Question::Crossover),
    ("needs", Question::Needs),
];
const ORDERS: [(&str, Order); 2] = [("cheapest", Order::Cheapest), ("smallest", Order::Smallest)];
const DRAFTERS: [(&str, Drafter); 2] = [("model", Drafter::Model), ("head", Drafter::Head)];

#[rustfmt::skip]
pub const SETTINGS: [Setting; 33] = [
    Setting { key: "model", get: |it| it.workload.model.id.clone(), set: set_model },
    setting!("precision", workload.format, read_format, |it: &&Format| it.id.clone()),
    setting!("prompt", request.prompt, |text| count(text, 1, Run::MOST_PROMPT)),
    setting!("answer", request.answer, |text| count(text, 1, Run::MOST_ANSWER)),
    Setting { key: "chips", get: get_chips, set: set_chips },
    Setting { key: "chip", get: |it| it.open.iter().map(Setup::entry).collect(), set: set_open },
    setting!("users", request.users, |text| count(text, 1, Run::MOST_USERS)),
    setting!("kv", workload.kv, read_kv, |it: &KvFormat| it.id()),
    setting!("engine", workload.engine, read_engine, |it: &Option<Engine>| it.map_or("auto", Engine::id)),
    setting!("cached", request.cached, |text| count(text, 0, Run::MOST_PROMPT)),
    setting!("split", workload.split, read_split, |it: &Option<Split>| it.map_or("auto", Split::id)),
    setting!("draft", workload.speculation.draft, |text| count(text, 0, 32)),
    setting!("accept", workload.speculation.accept, chance),
    setting!("drafter", workload.speculation.drafter, |text| pick(text, &DRAFTERS), |it| name(it, &DRAFTERS)),
    setting!("draft-size", workload.speculation.percent, |text| amount(text, &["%"], 0.1, 50.0)),
    setting!("offload", workload.offload.ram_gib, |text| amount(text, &["gib", "gb"], 0.0, 16_384.0)),
    setting!("ram-speed", workload.offload.ram_gb_per_s, |text| amount(text, &["gb/s"], 5.0, 2000.0)),
    setting!("plan", question, |text| pick(text, &QUESTIONS), |it| name(it, &QUESTIONS)),
    setting!("start", conversation.start, |text| count(text, 0, Run::MOST_PROMPT / 2)),
    setting!("turns", conversation.turns, |text| count(text, 1, 500)),
    setting!("added", conversation.added, |text| count(text, 1, Run::MOST_ANSWER)),
    setting!("written", conversation.written, |text| count(text, 1, Run::MOST_ANSWER)),
    setting!("miss", conversation.miss, chance),
    setting!("wait", needs.wait, |text| amount(text, &["seconds", "sec", "s"], 0.01, 86_400.0)),
    setting!("speed", needs.speed, |text| amount(text, &["tokens/s", "tok/s", "t/s"], 0.1, 10_000.0)),
    setting!("budget", needs.budget, |text| unless_blank(text, price), optional),
    setting!("order", needs.order, |text| pick(text, &ORDERS), |it| name(it, &ORDERS)),
    setting!("years", costs.years, |text| amount(text, &["years", "year"], 0.1, 20.0)),
    setting!("hours", costs.hours, |text| amount(text, &["hours", "h"], 0.1, 24.0)),
    setting!("electricity", costs.electricity, |text| rate(text, 10.0)),
    setting!("api", costs.api, |text| unless_blank(text, |text| rate(text, 10_000.0)), optional),
    Setting {
        key: "prices",
        get: |it| write_figures(&it.costs.prices),
        set: |it, text| read_figures(it, text, price).map(|prices| it.costs.prices = prices),
    },
    Setting {
        key: "watts",
        get: |it| write_figures(&it.costs.watts),
        set: |it, text| read_figures(it, text, watts).map(|watts| it.costs.watts = watts),
    },
];

pub fn find(key: &str) -> Option<&'static Setting> {
    SETTINGS.iter().find(|setting| setting.key.eq_ignore_ascii_case(key))
}

fn within(
    value: Option<f64>,
    text: &str,
    kind: &str,
    least: f64,
    most: f64,
) -> Result<f64, String> {
    let sound = value.filter(|value| (least..=most).contains(value));
    sound.map(|value| figure::rounded(value, 9)).ok_or_else(|| {
        let (least, most) = (figure::exact(least), figure::exact(most));
        format!("{} is not {kind} from {least} to {most}", quoted(text))
    })
}

fn count(text: &str, least: u32, most: u32) -> Result<u32, String> {
    within(number::count(text), text, "a whole number", least.into(), most.into())
        .map(|it| it as u32)
}

fn amount(text: &str, units: &[&str], least: f64, most: f64) -> Result<f64, String> {
    within(number::measure(text, units), text, "a number", least, most)
}

fn chance(text: &str) -> Result<f64, String> {
    within(number::share(text), text, "a chance (such as 0.7 or 70%)", 0.0, 1.0)
}

fn price(text: &str) -> Result<f64, String> {
    within(number::dollars(text), text, "a price in dollars", 1.0, 1e9)
}

fn rate(text: &str, most: f64) -> Result<f64, String> {
    within(number::decimal(&text.replace('$', "")), text, "a price in dollars", 0.0, most)
}

fn watts(text: &str) -> Result<f64, String> {
    amount(text, &["watts", "w"], 1.0, 100_000.0)
}

fn unless_blank(text: &str, read: fn(&str) -> Result<f64, String>) -> Result<Option<f64>, String> {
    if text.is_empty() { Ok(None) } else { read(text).map(Some) }
}

fn optional(value: &Option<f64>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

fn not_one_of(text: &str, names: impl Iterator<Item = &'static str>) -> String {
    format!(
        "{} is not {}",
        quoted(text),
        listed(&names.map(String::from).collect::<Vec<_>>(), "or")
    )
}

fn pick<T: Copy>(text: &str, choices: &[(&'static str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(text));
    found.map(|choice| choice.1).ok_or_else(|| not_one_of(text, choices.iter().map(|it| it.0)))
}

fn name<T: PartialEq>(value: &T, choices: &[(&'static str, T)]) -> &'static str {
    choices.iter().find(|choice| choice.1 == *value).map_or("", |choice| choice.0)
}

fn read_format(text: &str) -> Result<&'static Format, String> {
    let problem = || format!("{} is not 16, 8, 4 or a known format such as q4_k_m", quoted(text));
    // Names are compared without punctuation, which must not make 16 of 1.6 or 4 of -4.
    let is_name = text.contains(char::is_alphabetic) || !text.contains(['.', ',', '-']);
    Format::find(text).filter(|_| is_name).ok_or_else(problem)
}

fn read_kv(text: &str) -> Result<KvFormat, String> {
    KvFormat::find(text)
        .ok_or_else(|| not_one_of(text, KvFormat::ALL.into_iter().map(KvFormat::id)))
}

fn read_engine(text: &str) -> Result<Option<Engine>, String> {
    let names = || ["auto"].into_iter().chain(Engine::CHOICES.map(Engine::id));
    match squeezed(text).as_str() {
        "auto" => Ok(None),
        _ => Engine::find(text).map(Some).ok_or_else(|| not_one_of(text, names())),
    }
}

fn read_split(text: &str) -> Result<Option<Split>, String> {
    pick(text, &[("auto", None), ("layer", Some(Split::Layer)), ("tensor", Some(Split::Tensor))])
}

fn set_model(scenario: &mut Scenario, text: &str) -> Result<(), String> {
    let model = Model::find(text, &scenario.own.models);
    scenario.workload.model = model.ok_or(format!("there is no model {}", quoted(text)))?;
    Ok(())
}

fn get_chips(scenario: &Scenario) -> String {
    scenario.setups.iter().map(Setup::entry).collect::<Vec<_>>().join(",")
}

/// One message for a list's problems, of which the first few are enough.
fn outcome(mut problems: Vec<String>) -> Result<(), String> {
    if problems.len() > 6 {
        let more = problems.split_off(5).len();
        problems.push(format!("{more} more entries are wrong"));
    }
    if problems.is_empty() { Ok(()) } else { Err(problems.join("; ")) }
}

fn set_chips(scenario: &mut Scenario, text: &str) -> Result<(), String> {
    let (mut setups, mut problems) = (Vec::new(), Vec::new());
    for entry in text.split([',', ';']).filter(|entry| !entry.trim().is_empty()) {
        match Setup::read(entry, &scenario.own.chips, &mut problems) {
            Some(setup) if !setups.contains(&setup) => setups.push(setup),
            _ => {}
        }
    }
    if setups.len() > MOST_SETUPS {
        problems.insert(0, format!("only the first {MOST_SETUPS} entries are kept"));
        setups.truncate(MOST_SETUPS);
    }
    if !setups.is_empty() {
        scenario.open.take_if(|open| !setups.contains(open));
        scenario.setups = setups;
    } else if problems.is_empty() {
        problems.push("it names no chip".into());
    }
    outcome(problems)
}

fn set_open(scenario: &mut Scenario, text: &str) -> Result<(), String> {
    if text.is_empty() {
        scenario.open = None;
        return Ok(());
    }
    let mut problems = Vec::new();
    if let Some(setup) = Setup::read(text, &scenario.own.chips, &mut problems) {
        if scenario.setups.contains(&setup) {
            scenario.open = Some(setup);
        } else {
            problems.push(format!("{} is not one of the chips being compared", quoted(text)));
        }
    }
    outcome(problems)
}

fn write_figures(figures: &[(Setup, f64)]) -> String {
    let entry = |(it, figure): &(Setup, f64)| format!("{}:{}:{figure}", it.chip.id, it.memory_gib);
    figures.iter().map(entry).collect::<Vec<_>>().join(",")
}

/// `id:GB:figure` entries. A later one replaces an earlier, and an empty figure removes it.
fn read_figures(
    scenario: &Scenario,
    text: &str,
    read: fn(&str) -> Result<f64, String>,
) -> Result<Vec<(Setup, f64)>, String> {
    let mut figures: Vec<(Setup, f64)> = Vec::new();
    let mut entries: Vec<String> = Vec::new();
    for piece in text.split(',').filter(|piece| !piece.is_empty()) {
        // A piece without a colon is the rest of a figure such as 4,000.
        match entries.last_mut().filter(|_| !piece.contains(':')) {
            Some(entry) => *entry = format!("{entry},{piece}"),
            None => entries.push(piece.into()),
        }
    }
    for entry in entries {
        let (setup, figure) =
            entry.rsplit_once(':').ok_or(format!("{} has no figure", quoted(&entry)))?;
        let mut problems = Vec::new();
        let setup = Setup::read(setup, &scenario.own.chips, &mut problems);
        outcome(problems)?;
        if let Some(setup) = setup.map(|setup| Setup { count: 1, ..setup }) {
            figures.retain(|known| known.0 != setup);
            figures.extend(unless_blank(figure.trim(), read)?.map(|figure| (setup, figure)));
        }
    }
    Ok(figures)
}
