//! `tokenpace runs`: a benchmark's output as rows of `measurements.csv`.

use super::{Output, REFUSED, disk, estimate};
use crate::catalog::{Engine, FormatKind, Setup};
use crate::import::bench::{self, Bench};
use crate::report::prose;
use crate::scenario::link::Entrance;
use crate::scenario::{Change, OwnRun, Scenario, Setting, View};
use crate::views::own;
use crate::views::own::checkup::{Checkup, Draft, DraftError, Gap};
use anyhow::{Result, anyhow};
use itertools::Itertools;
use std::ffi::OsStr;
use std::iter::successors;
use std::path::Path;

/// What was wrong with the link is said even where there are no rows, since it may be the reason.
pub fn run(path: &Path, link: Option<&OsStr>) -> Result<Output> {
    let (scenario, given, mut notices) = estimate::open(link, Entrance::View(View::Try))?;
    Ok(match rows(path, &scenario, &given, &mut notices) {
        Ok(text) => Output { notices, ..text.into() },
        Err(cause) => {
            notices.push(format!("tokenpace: {cause}"));
            Output { notices, exit_code: REFUSED, ..Output::default() }
        }
    })
}

/// A model that gives no rows is named in a notice, as long as another gives some.
fn rows(
    path: &Path,
    scenario: &Scenario,
    given: &[Setting],
    notices: &mut Vec<String>,
) -> Result<String> {
    let bench = bench::read(&disk::read_text(path)?).map_err(disk::about(path))?;
    let scenario = scenario.with([Change::Machine(named_machine(scenario, given))]);
    let has_several = !bench.later_models.is_empty();
    let (mut runs, mut refusals, mut said) = (Vec::new(), Vec::new(), Vec::new());
    for bench in successors(Some(bench), Bench::next_model) {
        let mut draft = Draft::new(bench, &scenario.own, &scenario);
        // Of several models, the link's stands only for one that the output leaves open.
        let takes_model = !has_several
            || (draft.bench.has_open_model() && draft.could_be_of(&scenario.compare.config.model));
        let given = given.iter().copied().filter(|&it| takes_model || it != Setting::Model);
        match runs_of(&mut draft, &scenario, &given.collect_vec(), &mut said) {
            Ok(found) => runs.extend(found),
            Err(cause) => refusals.push(cause),
        }
    }
    notices.extend(said.into_iter().unique());
    if let Some(cause) = refusals.first().filter(|_| runs.is_empty()) {
        return Err(anyhow!("{}: {cause}", path.display()));
    }
    notices.extend(refusals.iter().map(|cause| format!("One model gives no rows. {cause}")));
    Ok(own::measurements(&runs))
}

/// The runs of one model, with a notice for each guess and the answer to whether they are slow.
fn runs_of(
    draft: &mut Draft,
    scenario: &Scenario,
    given: &[Setting],
    notices: &mut Vec<String>,
) -> Result<Vec<OwnRun>> {
    let machine = &scenario.machine.setup;
    notices.extend(answer_from(scenario, given, draft));
    let found = draft.runs().map_err(|cause| {
        let cure = match cause {
            DraftError::NoMachine | DraftError::UnlistedMachine(_) => {
                " Name it in a link after the file, such as chips=rtx-4090."
            }
            DraftError::NoModel | DraftError::UnlistedModel(_) => {
                " Name it in a link after the file, such as model=qwen3-8b."
            }
            _ => "",
        };
        anyhow!("{cause}{cure}")
    })?;
    if found.runs.is_empty() {
        return Err(anyhow!("No run can be used. {}", own::reservations(&found).join(" ")));
    }
    notices.push(own::read_as(draft));
    let is_answered = |setting: &Setting| match setting {
        Setting::Chips => machine.is_some() && *machine == draft.answers.machine,
        other => given.contains(other),
    };
    for (gap, setting) in draft.gaps().into_iter().map(|gap| (gap, setting_for(gap))) {
        if !is_answered(&setting) {
            let words = own::gap(gap);
            notices.push(format!("The output does not say {words}, so that is a guess. A link can give it with {setting}=."));
        }
    }
    if found.runs[0].run.model.is_own() {
        notices.push("The model is not in the catalog, so score cannot read these rows.".into());
    }
    notices.extend(own::reservations(&found));
    let checkups = found.runs.iter().filter_map(Checkup::of).collect_vec();
    let questions = Checkup::questioned(&checkups);
    notices.extend(questions.iter().map(|runs| format!("Questioned: {}", own::question(runs))));
    notices.push(format!("\n{}", prose::plain(&own::is_it_slow(&checkups)).trim_end()));
    Ok(found.runs)
}

/// The one machine that a link singles out.
fn named_machine(scenario: &Scenario, given: &[Setting]) -> Option<Setup> {
    let only = scenario
        .compare
        .setups
        .iter()
        .exactly_one()
        .ok()
        .filter(|_| given.contains(&Setting::Chips));
    scenario.machine.setup.as_ref().or(scenario.compare.open.as_ref()).or(only).cloned()
}

/// The link answers what the output leaves open. Gives a notice for each thing that they both say,
/// and differently.
fn answer_from(scenario: &Scenario, given: &[Setting], draft: &mut Draft) -> Vec<String> {
    let (config, is_given) = (&scenario.compare.config, |setting| given.contains(&setting));
    let mut overruled = Vec::new();
    if let Some(named) = &scenario.machine.setup {
        match draft.answers.machine.get_or_insert_with(|| named.clone()) {
            machine if machine.has_chips_of(named) => *machine = named.clone(),
            machine => overruled.push((machine.name(), named.name())),
        }
    }
    if is_given(Setting::Model) {
        draft.choose_model(config.model.clone());
    }
    // Only MLX runs its own formats.
    let by_format = (config.format.kind == FormatKind::Mlx).then_some(Engine::Mlx);
    if let Some(engine) = config.engine.or(by_format).filter(|_| draft.bench.has_open_engine) {
        draft.choose_engine(engine);
    }
    let (stated, answers) = (draft.bench.format(), &mut draft.answers);
    match stated.filter(|&stated| stated != config.format) {
        _ if !is_given(Setting::Precision) => {}
        None => answers.format = config.format,
        Some(_) if config.format.kind == FormatKind::Width => {}
        Some(stated) => overruled.push((stated.name.clone(), config.format.name.clone())),
    }
    (answers.kv, answers.earlier_tokens) = (config.kv, scenario.compare.request.cached);
    answers.split = config.split.unwrap_or(answers.split);
    if is_given(Setting::Answer) {
        answers.answer_tokens = scenario.compare.request.answer;
    }
    let notice =
        |(used, other)| format!("The output is of {used}, so the link's {other} is not used.");
    overruled.into_iter().map(notice).collect()
}

fn setting_for(gap: Gap) -> Setting {
    match gap {
        Gap::Machine | Gap::Cores | Gap::Processor => Setting::Chips,
        Gap::Model => Setting::Model,
        Gap::Format => Setting::Precision,
        Gap::Engine => Setting::Engine,
        Gap::Kv => Setting::Kv,
        Gap::Split => Setting::Split,
        Gap::Depth => Setting::Cached,
        Gap::Length => Setting::Answer,
        Gap::Ram => Setting::RamSpeed,
    }
}
