//! `tokenpace catalog add`.

use super::card::{self, Card};
use super::downloads;
use super::sheets::{Sheets, cell};
use crate::catalog::{Download, Engine, HUB, Model, OWN_PREFIX, Shape, Use, same_layers};
use crate::cli::Output;
use crate::cli::hub::Hub;
use crate::cli::model_file::{ASK_FOR_SIZES, Sizes};
use crate::import::hub::{Choice, HubError, Listing, Wanted};
use crate::import::{ImportError, ReadError};
use crate::report::prose;
use crate::text::{listed, quoted};
use crate::views::own;
use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;

const MOST_GGUF_REPOSITORIES: usize = 3;

pub async fn run(
    hub: &Hub,
    sheets: &mut Sheets,
    repository: &str,
    name: Option<&str>,
    sizes: &Sizes,
) -> Result<Output> {
    let wanted = Wanted::read(repository)?;
    let repository = wanted.address.repository();
    ensure!(
        name.is_some() || !card::is_a_conversion(repository),
        "{repository} is named as a conversion. Give the repository of the original weights or, if this is the original, a --name."
    );
    let name = name.map_or_else(|| card::model_name(repository), |name| name.trim().into());
    let id = card::model_id(&name);
    ensure!(
        name.starts_with(char::is_alphanumeric)
            && !id.is_empty()
            && !id.starts_with(OWN_PREFIX)
            && id != Model::any().id,
        "{} is no name for a model. Give one with --name.",
        quoted(&name)
    );
    ensure!(
        !sheets.has_model(&id),
        "The catalog has {id} already. If this is another model, give it a --name."
    );

    let (card, listing) =
        (Card::fetch(hub, &wanted.address).await?, Listing::fetch(hub, &wanted).await?);
    let weights = downloads::weights(&listing).map_err(|fault| {
        anyhow!("{repository}: {fault}. Give the repository of the original weights.")
    })?;
    let imported = sizes.applied_to(weights.read(hub).await?)?;
    if imported.model.shape.is_guessed() {
        bail!("{} {ASK_FOR_SIZES}", imported.warnings.join(" "));
    }
    let shape = Shape { files: Vec::new(), ..imported.model.shape.clone() };
    downloads::verify(&shape, format_of(&imported.model), weights)
        .map_err(|fault| anyhow!("{repository}: {fault}."))?;
    let mut adding =
        Adding { hub, sheets, id: &id, source: format!("{HUB}/{repository}"), unknown: Vec::new() };
    adding.shape(&name, &shape);
    adding.traits(&card);
    adding.conversions(repository).await?;
    if adding.sheets.knows_the_publisher_of(repository) {
        adding.sheets.record_download(&id, card.kind(), &[(format_of(&imported.model), weights)]);
        adding.mark_if_gated(repository, &card);
    } else {
        adding.unknown.push(
            "whether its owner can be trusted, so its own weights are no download (publishers.csv)"
                .into(),
        );
    }
    Ok(adding.report(&prose::plain(&own::understood(&imported))).into())
}

/// The format of a repository's safetensors files, as a download lists it.
fn format_of(model: &Model) -> &'static str {
    match model.own_format() {
        _ if model.shape.native_experts().is_some() => Download::AS_RELEASED,
        Some(format) => &format.id,
        None => "bf16",
    }
}

struct Adding<'a> {
    hub: &'a Hub,
    sheets: &'a mut Sheets,
    id: &'a str,
    source: String,
    /// Each completes "Could not learn…".
    unknown: Vec<String>,
}

impl Adding<'_> {
    /// A model with another's layers becomes a checkpoint of it, and shares its measured runs.
    fn shape(&mut self, name: &str, shape: &Shape) {
        let status = if shape.unsure > 0.0 { "unverified" } else { "derived" };
        let (key, common) =
            ([("id", self.id)], [("name", name), ("status", status), ("source", &self.source)]);
        let has_its_layers = |known: Shape| {
            same_layers(&known, shape)
                && known.native_expert_bits == shape.native_expert_bits
                && known.ternary_file().is_none()
        };
        let base = self
            .sheets
            .models
            .rows
            .iter()
            .find(|row| cell(row, "shape").parse().is_ok_and(has_its_layers));
        match base.map(|row| cell(row, "id").to_owned()) {
            Some(base) => {
                let context = shape.context.to_string();
                let own = [
                    ("shape_of", base.as_str()),
                    ("context", &context),
                    ("type", &shape.architecture),
                ];
                self.sheets.checkpoints.set(&key, &[common, own].concat());
            }
            None => self
                .sheets
                .models
                .set(&key, &[&common[..], &[("shape", &shape.to_string())]].concat()),
        }
        if !Engine::Vendor.implements(shape) {
            self.unknown
                .push(format!("which engines implement {} (support.csv)", shape.architecture));
        }
    }

    fn traits(&mut self, card: &Card) {
        let (month, licence, uses) = (card.month(), card.licence(), card.uses());
        let lacking = [
            (month.is_none(), "its month of release"),
            (licence.is_none(), "its licence"),
            (!uses.contains(&Use::Chat), "whether it is made for chat"),
            (uses.contains(&Use::Reasoning), "how its thinking is switched (thinking.csv)"),
            (uses.contains(&Use::Tools), "the servers' parsers for its tool calls (parsers.csv)"),
            (uses.contains(&Use::Vision), "the size of its projector (projectors.csv)"),
            (
                true,
                "its rating, its sampling settings, its Ollama tag, and any model that it succeeds",
            ),
        ];
        self.unknown
            .extend(lacking.into_iter().filter(|(is_so, _)| *is_so).map(|(_, what)| what.into()));
        let cells = [
            ("released", month.unwrap_or_default()),
            ("uses", &uses.iter().join(";")),
            ("licence", licence.unwrap_or_default()),
            ("status", "derived"),
            ("source", &self.source),
            (
                "notes",
                "The month is that of its repository, and the uses are from its tags and its chat template",
            ),
        ];
        self.sheets.traits.set(&[("model", self.id)], &cells);
    }

    /// Those of known publishers, from the most downloaded.
    async fn conversions(&mut self, original: &str) -> Result<()> {
        let found =
            match Card::search(self.hub, &format!("filter=base_model:quantized:{original}"), 1)
                .await
            {
                Err(cause)
                    if matches!(
                        cause.downcast_ref(),
                        Some(ReadError::Hub(HubError::Status(403)))
                    ) =>
                {
                    self.unknown
                        .push("which conversions it has, since this Hub allows no search".into());
                    Vec::new()
                }
                found => found?,
            };
        for card in
            found.iter().filter(|card| card::converts(&card.id, original) && card.id != original)
        {
            if self.sheets.knows_the_publisher_of(&card.id) {
                self.conversion(card).await?;
            }
        }
        Ok(())
    }

    async fn conversion(&mut self, card: &Card) -> Result<()> {
        let listing = match Listing::fetch(self.hub, &Wanted::read(&card.id)?).await {
            Err(ReadError::Hub(HubError::NoModel(_) | HubError::Gated(_))) => return Ok(()),
            listing => listing?,
        };
        let Ok(weights) = downloads::weights(&listing) else {
            let files = downloads::gguf_formats(&listing)
                .into_iter()
                .map(|(format, file)| (format.id.as_str(), file));
            if self.downloads_of("gguf").count() < MOST_GGUF_REPOSITORIES {
                self.record("gguf", files.collect())?;
            }
            return Ok(());
        };
        let model = match weights.read(self.hub).await {
            Err(ImportError::Read(ReadError::Hub(cause)))
                if !matches!(cause, HubError::Gated(_)) =>
            {
                bail!(cause)
            }
            read => read
                .ok()
                .map(|it| it.model)
                .filter(|it| it.own_format().is_some() || !card::is_a_conversion(&card.id)),
        };
        let kind = card.kind();

        match model.as_ref().map(format_of) {
            Some(format) if self.downloads_of(kind).any(|known| known == format) => {}
            Some(format) => self.record(kind, vec![(format, weights)])?,
            None => self.unknown.push(format!("the format of {}", card.id)),
        }
        Ok(())
    }

    /// A download, with those of its files that can be the whole model.
    fn record(&mut self, kind: &str, mut files: Vec<(&str, &Choice)>) -> Result<()> {
        let shape = self.sheets.shape_of(self.id)?;
        files.retain(|(format, file)| {
            let fault = downloads::verify(&shape, format, file).err();
            self.unknown.extend(
                fault.iter().map(|fault| format!("why, in {}, {fault}", file.address.repository())),
            );
            fault.is_none()
        });
        self.sheets.record_download(self.id, kind, &files);
        Ok(())
    }

    fn mark_if_gated(&mut self, repository: &str, card: &Card) {
        if card.is_gated() {
            self.sheets
                .downloads
                .set(&[("model", self.id), ("id", repository)], &[("gated", "true")]);
        }
    }

    /// The `formats` of each.
    fn downloads_of(&self, kind: &str) -> impl Iterator<Item = &str> {
        let rows = self.sheets.downloads.rows.iter();
        rows.filter(move |row| cell(row, "model") == self.id && cell(row, "kind") == kind)
            .map(|row| cell(row, "formats"))
    }

    fn report(&self, understood: &str) -> String {
        let own = self.sheets.downloads.rows.iter().filter(|row| cell(row, "model") == self.id);
        let found = own
            .map(|row| {
                format!("- {}: {}\n", cell(row, "id"), cell(row, "formats").replace(';', ", "))
            })
            .join("");
        let kinds = [("gguf", "GGUF"), ("mlx", "MLX")]
            .into_iter()
            .filter(|(kind, _)| self.downloads_of(kind).next().is_none());
        let lacking =
            Some(listed(kinds.map(|(_, name)| name), "or")).filter(|names| !names.is_empty());
        let lacking = lacking.map(|names| format!("a known publisher's download for {names}"));
        let unknown =
            self.unknown.iter().chain(&lacking).map(|what| format!("- {what}\n")).join("");
        let with = if found.is_empty() { "." } else { ", with these downloads:" };
        format!("{understood}\nAdded {}{with}\n{found}\nCould not learn:\n{unknown}", self.id)
    }
}
