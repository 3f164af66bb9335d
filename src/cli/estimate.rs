//! `tokenpace estimate`, `models`, `plan` and `describe`.

use super::Output;
use super::model_file::{self, ASK_FOR_SIZES, Sizes};
use crate::command::Command;
use crate::report::{Block, prose};
use crate::scenario::link::{self, Entrance, Notice, Opened};
use crate::scenario::{Change, Scenario, Setting, View};
use crate::text::quoted;
use crate::views::compare;
use crate::views::compare::detail::{self, Part};
use crate::views::{buy, machine, own, share};
use anyhow::{Result, bail};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Query {
    /// A Tokenpace address or just its query, such as
    /// 'model=gpt-oss-120b&prompt=32k&chips=dgx-spark,2x-rtx-5090'
    link: Option<OsString>,
    /// Print the JSON document
    #[arg(long)]
    json: bool,
    /// Take the model from a config.json, a GGUF file or a Hugging Face address; - is standard input
    #[arg(long, value_name = "FILE")]
    model_file: Option<PathBuf>,
    #[command(flatten)]
    sizes: Sizes,
}

impl Query {
    /// The scenario, and the notices of reading it.
    fn read(&self, entrance: Entrance) -> Result<(Scenario, Vec<String>)> {
        let (mut scenario, given, mut notices) = open(self.link.as_deref(), entrance)?;
        if let Some(path) = &self.model_file {
            let (imported, asked) =
                (model_file::read(path, &self.sizes)?, scenario.config().format);
            scenario.use_model(&imported.model.clone().into());
            if given.contains(&Setting::Precision)
                && scenario.view != View::Machine
                && scenario.config().format != asked
            {
                let (stored, name) = (&scenario.config().format.name, &asked.name);
                notices.push(format!(
                    "The file is in {stored}, but the link's precision, {name}, is used."
                ));
                scenario.apply(Change::Precision(asked));
            }
            notices.extend(imported.warnings.iter().cloned().chain(own::assumed(&imported)));
            notices.extend(imported.model.shape.is_guessed().then(|| ASK_FOR_SIZES.into()));
        } else if self.sizes.are_given() {
            bail!("--total and --active correct a model that was read, so they need --model-file.");
        }
        Ok((scenario, notices))
    }
}

/// A link's scenario, the settings that it gave, and the notices of reading it. A script may
/// never read those, so a link is refused where the answer would be for another model or machine.
pub fn open(
    link: Option<&OsStr>,
    entrance: Entrance,
) -> Result<(Scenario, Vec<Setting>, Vec<String>)> {
    let link = link.unwrap_or_default().to_string_lossy();
    let Opened { scenario, notices, given, .. } = Scenario::open_in(&link, entrance)?;
    if link::is_plain_words(&link) {
        bail!("{} has no settings such as model=qwen3-8b or machine=rtx-4090.", quoted(&link));
    }
    let wrong_names: Vec<String> = notices.iter().filter_map(Notice::wrong_name).collect();
    if !wrong_names.is_empty() {
        bail!(wrong_names.join(" "));
    }
    Ok((scenario, given, notices.iter().map(ToString::to_string).collect()))
}

/// The answer of the view that the link is read for.
pub fn answer(query: &Query, entrance: Entrance) -> Result<Output> {
    let (mut scenario, notices) = query.read(entrance)?;
    if scenario.view == View::Machine {
        scenario = scenario.or_example_machine();
    }
    let text = match query.json {
        true => share::json(&scenario, &notices).unwrap_or_default(),
        false => prose::plain(
            &[vec![Block::Heading(share::assumptions(&scenario))], whole_answer(&scenario)]
                .concat(),
        ),
    };
    Ok(Output { notices: [notices, share::warnings(&scenario)].concat(), ..text.into() })
}

/// With what the page shows only on request.
fn whole_answer(scenario: &Scenario) -> Vec<Block> {
    let mut blocks = match scenario.view {
        View::Machine => {
            let brought = scenario.machine.named().zip(scenario.machine.own_models.first());
            let first =
                brought.and_then(|(mine, model)| machine::on_their_machine(scenario, mine, model));
            return first
                .map(Block::Paragraph)
                .into_iter()
                .chain(machine::report(scenario))
                .collect();
        }
        View::Buy => return buy::report(scenario),
        _ => compare::report(scenario),
    };
    if scenario.compare.question.is_none() {
        blocks.extend(detail::start(scenario).into_iter().flat_map(Command::blocks));
        blocks.extend(detail::placement(scenario));
        blocks.extend(Part::ALL.iter().flat_map(|part| part.report(scenario, None)));
    }
    blocks
}

pub fn describe(path: &Path, sizes: &Sizes) -> Result<Output> {
    let imported = model_file::read(path, sizes)?;
    let notices = Vec::from_iter(imported.model.shape.is_guessed().then(|| ASK_FOR_SIZES.into()));
    let text = format!("{}\n{}\n", prose::plain(&own::understood(&imported)), imported.model.shape);
    Ok(Output { notices, ..text.into() })
}
