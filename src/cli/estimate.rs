//! `tokenpace estimate`, `models`, `plan` and `describe`.

use super::{Output, disk};
use crate::command::Command;
use crate::plan::models::{Owner, Ranking};
use crate::report::detail::{self, Part};
use crate::report::json::{self, EstimateDocument, ModelsDocument, PlanDocument};
use crate::report::{self, Block, explorer, machine, own, prose};
use crate::scenario::link::{self, Notice, Opened};
use crate::scenario::{Scenario, Setting, View};
use crate::text::quoted;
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
    /// Take the model from a Hugging Face config.json or a GGUF file; - is standard input
    #[arg(long, value_name = "FILE")]
    model_file: Option<PathBuf>,
}

impl Query {
    /// The scenario, and the notices of reading it.
    fn read(&self) -> Result<(Scenario, Vec<String>)> {
        let (mut scenario, given, mut notices) = open(self.link.as_deref())?;
        if let Some(path) = &self.model_file {
            let (imported, asked) = (disk::read_model(path)?, scenario.config.format);
            scenario.use_model(&imported.model.clone().into());
            if given.contains(&Setting::Precision) && scenario.config.format != asked {
                let (stored, name) = (&scenario.config.format.name, &asked.name);
                notices.push(format!(
                    "The file is in {stored}, but the link's precision, {name}, is used."
                ));
                scenario.config.format = asked;
            }
            notices.extend(imported.warnings.iter().cloned().chain(own::assumed(&imported)));
        }
        Ok((scenario, notices))
    }
}

/// A link's scenario, the settings that it gave, and the notices of reading it. A script may
/// never read those, so a link is refused where the answer would be for another model or machine.
pub fn open(link: Option<&OsStr>) -> Result<(Scenario, Vec<Setting>, Vec<String>)> {
    let link = link.unwrap_or_default().to_string_lossy();
    let Opened { scenario, notices, given, .. } = Scenario::open(&link)?;
    if link::is_plain_words(&link) {
        bail!("{} has no settings such as model=qwen3-8b or machine=rtx-4090.", quoted(&link));
    }
    let wrong_names: Vec<String> = notices.iter().filter_map(Notice::wrong_name).collect();
    if !wrong_names.is_empty() {
        bail!(wrong_names.join(" "));
    }
    Ok((scenario, given, notices.iter().map(ToString::to_string).collect()))
}

pub fn estimate(query: &Query) -> Result<Output> {
    let (scenario, notices) = query.read()?;
    let text = if query.json {
        json::text(&EstimateDocument::new(&scenario, &notices))
    } else {
        let mut blocks = vec![Block::Heading(report::assumptions(&scenario))];
        blocks.extend(explorer::report(&scenario));
        blocks.extend(detail::start(&scenario).into_iter().flat_map(Command::blocks));
        blocks.extend(detail::placement(&scenario));
        blocks.extend(Part::ALL.iter().flat_map(|part| part.report(&scenario, None)));
        prose::plain(&blocks)
    };
    Ok(Output { notices: [notices, report::warnings(&scenario)].concat(), ..text.into() })
}

pub fn models(query: &Query) -> Result<Output> {
    let (mut scenario, notices) = query.read()?;
    scenario.view = View::Machine;
    let text = if query.json {
        json::text(&ModelsDocument::new(&scenario, &notices))
    } else {
        let ranking = Ranking::of(&scenario);
        let heading = Block::Heading(machine::assumptions(&ranking.owner));
        prose::plain(&[vec![heading], machine::report(&ranking)].concat())
    };
    Ok(Output {
        notices: [notices, machine::notices(&Owner::of(&scenario))].concat(),
        ..text.into()
    })
}

pub fn plan(query: &Query) -> Result<Output> {
    let (mut scenario, notices) = query.read()?;
    scenario.view = View::Plan;
    let text = if query.json {
        json::text(&PlanDocument::new(&scenario, &notices))
    } else {
        let heading = Block::Heading(report::plan::assumptions(&scenario));
        prose::plain(&[vec![heading], report::plan::report(&scenario)].concat())
    };
    Ok(Output { notices: [notices, report::plan::warnings(&scenario)].concat(), ..text.into() })
}

pub fn describe(path: &Path) -> Result<Output> {
    let imported = disk::read_model(path)?;
    Ok(format!("{}\n{}\n", prose::plain(&own::understood(&imported)), imported.model.shape).into())
}
