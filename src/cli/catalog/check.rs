//! `tokenpace catalog check`.

use super::downloads::{self, Fault};
use super::sheets::{Row, Sheets, cell};
use crate::catalog::{Download, Format, Shape};
use crate::cli::Output;
use crate::cli::hub::Hub;
use crate::import::ReadError;
use crate::import::hub::{Choice, HubError, Listing, Wanted};
use crate::text::{figure, quoted};
use anyhow::{Result, bail};
use itertools::Itertools;

/// A download that is wrong is a finding, and its rows stay as they are. A Hub that does not answer is a failure.
pub async fn run(hub: &Hub, sheets: &mut Sheets, models: &[String]) -> Result<Output> {
    if let Some(unknown) = models.iter().find(|id| !sheets.has_model(id)) {
        bail!("The catalog has no model {}.", quoted(unknown));
    }
    let is_wanted = |row: &&Row| {
        models.is_empty() || models.iter().any(|id| id.eq_ignore_ascii_case(cell(row, "model")))
    };
    let (in_ollama, rows): (Vec<Row>, Vec<Row>) = sheets
        .downloads
        .rows
        .iter()
        .filter(is_wanted)
        .cloned()
        .partition(|row| cell(row, "kind").starts_with("ollama"));
    let (mut findings, mut confirmed) = (String::new(), 0);
    for row in &rows {
        let (model, repository) = (cell(row, "model"), cell(row, "id"));
        let shape = sheets.shape_of(model)?;
        let faults = match Listing::fetch(hub, &Wanted::read(repository)?).await {
            Ok(listing) => {
                record(sheets, row, &listing, &shape).iter().map(Fault::to_string).collect()
            }
            Err(ReadError::Hub(HubError::NotFound(_))) => {
                vec!["it is not there, or is private".to_owned()]
            }
            Err(ReadError::Hub(HubError::NoModel(_))) => vec!["it holds no model".to_owned()],
            Err(ReadError::Hub(HubError::Gated(_))) => {
                vec!["it is gated, so set HF_TOKEN to check it".to_owned()]
            }
            Err(cause) => {
                bail!("Nothing was changed, since {repository} could not be listed. {cause}")
            }
        };
        confirmed += u32::from(faults.is_empty());
        findings.extend(faults.iter().map(|fault| format!("- {model}, {repository}: {fault}.\n")));
    }
    let text = format!(
        "{findings}Confirmed {confirmed} of {} on Hugging Face. {} in Ollama's library went unchecked.\n",
        figure::counted(rows.len() as u32, "download"),
        figure::counted(in_ollama.len() as u32, "tag")
    );
    Ok(Output { exit_code: u8::from(!findings.is_empty()), ..text.into() })
}

/// Records the sizes of a download's files, and gives what is wrong with the others.
fn record(sheets: &mut Sheets, row: &Row, listing: &Listing, shape: &Shape) -> Vec<Fault> {
    let (model, kind) = (cell(row, "model"), cell(row, "kind"));
    let mut formats = cell(row, "formats").split_terminator(';').collect_vec();
    if formats.is_empty() {
        formats.extend(
            downloads::gguf_formats(listing).into_iter().map(|(format, _)| format.id.as_str()),
        );
    }
    let (files, mut faults): (Vec<_>, Vec<_>) = formats
        .iter()
        .map(|&format| {
            let file = file_of(sheets, row, format, listing)?;
            downloads::verify(shape, format, file).map(|()| (format, file))
        })
        .partition_result();
    faults.extend(formats.is_empty().then(|| Fault::NoFile("a known format".into())));
    match faults.is_empty() {
        true => sheets.record_download(model, kind, &files),
        false => files.iter().for_each(|(format, file)| sheets.record_file(model, format, file)),
    }
    faults
}

/// The file that a command would fetch.
fn file_of<'a>(
    sheets: &Sheets,
    row: &Row,
    format: &str,
    listing: &'a Listing,
) -> Result<&'a Choice, Fault> {
    if cell(row, "kind") != "gguf" {
        return downloads::weights(listing);
    }
    let key = [("model", cell(row, "model")), ("download", cell(row, "id")), ("format", format)];
    let tag = sheets.files.find(&key).and_then(|file| cell(file, "fetched_as").split_once(':'));
    match Format::with_id(format) {
        Some(format) => downloads::gguf(listing, format, tag.map_or(&format.name, |(_, tag)| tag)),
        // A command names no tag for a model as it was released, so there has to be one file.
        None => listing
            .choices
            .iter()
            .exactly_one()
            .map_err(|_| Fault::NoFile(Download::AS_RELEASED.into())),
    }
}
