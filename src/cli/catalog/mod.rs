//! `tokenpace catalog`: keeps a checkout's models and downloads up to date with Hugging Face.

mod add;
mod card;
mod check;
mod discover;
mod downloads;
mod sheets;

use super::Output;
use super::hub::Hub;
use super::model_file::Sizes;
use anyhow::Result;
use sheets::Sheets;

#[derive(clap::Subcommand)]
pub enum Task {
    /// Write every row that a model needs, and say what could not be learnt
    Add {
        /// The repository of its original weights
        #[arg(value_name = "OWNER/NAME")]
        repository: String,
        /// Its name on the page, which also gives its id; by default, the repository's
        #[arg(long)]
        name: Option<String>,
        #[command(flatten)]
        sizes: Sizes,
    },
    /// Confirm each download and record its sizes; exit 1 if any is wrong
    Check {
        /// The ids of the models to check; by default, all
        models: Vec<String>,
    },
    /// List much-downloaded chat models that the catalog lacks
    Discover {
        /// The most to list
        #[arg(long, default_value_t = 30)]
        most: usize,
    },
}

/// The files are written only once the Hub has answered everything.
pub fn run(task: &Task) -> Result<Output> {
    let (mut sheets, hub) = (Sheets::read()?, Hub::from_the_environment());
    let output = pollster::block_on(async {
        match task {
            Task::Add { repository, name, sizes } => {
                add::run(&hub, &mut sheets, repository, name.as_deref(), sizes).await
            }
            Task::Check { models } => check::run(&hub, &mut sheets, models).await,
            Task::Discover { most } => discover::run(&hub, &sheets, *most).await,
        }
    })?;
    sheets.write()?;
    Ok(output)
}
