//! The files of a model that are worth trying with an engine: one for each rung of `formats.csv`,
//! and those that can be downloaded first.

use super::LEAST_FOR_3_BITS;
use crate::catalog::{
    Advice, Chip, Download, DownloadKind, Engine, Format, FormatKind, FormatLoss, Math, Model,
    Runtime, Shape,
};
use crate::estimate::EngineConfig;
use crate::units::Bytes;
use itertools::Itertools;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelFile {
    pub engine: Engine,
    pub format: &'static Format,
    pub advice: Advice,
    pub size: Bytes,
}

/// The files for each of `engines` that implements the model, or else for all, in that order. `wanted` is a format, or a width that each engine
/// has formats of; its files all count as usual. Where no download is known, the usual format
/// stands in, and a model that was imported from a file has only that file.
pub fn files(
    model: &Arc<Model>,
    wanted: Option<&'static Format>,
    engines: &[Engine],
    chip: &Chip,
) -> Vec<ModelFile> {
    let knows_it = |engine: &Engine| engine.backend(chip).implements(&model.shape);
    let knowing = engines.iter().copied().filter(knows_it).collect_vec();
    let engines = if knowing.is_empty() { engines } else { &knowing };
    let of_engine = |&engine: &Engine| Files { model, engine, chip };
    let each = |files: fn(&Files, Option<&'static Format>) -> Vec<ModelFile>| -> Vec<ModelFile> {
        engines.iter().map(of_engine).flat_map(|of| files(&of, wanted)).collect()
    };
    match wanted {
        Some(format) if format.kind != FormatKind::Width || format == Format::usual(16) => {
            let made_for = engines.iter().filter(|engine| engine.backend(chip).is_made_for(format));
            // An engine may also load a format that was made for others.
            let engines = if made_for.clone().next().is_some() {
                made_for.collect_vec()
            } else {
                engines.iter().collect()
            };
            engines
                .into_iter()
                .map(|engine| of_engine(engine).file(format, Advice::Usual))
                .collect()
        }
        _ if model.shape.ternary_file().is_some() => each(|of, _| of.of_an_import()),
        None if model.is_own() => each(|of, _| of.of_an_import()),
        _ => {
            let listed = each(|of, wanted| of.ladder(wanted, &|id| of.has_download(id)));
            let mut others = each(|of, wanted| {
                Vec::from_iter(
                    of.ladder(wanted, &|_| true)
                        .into_iter()
                        .find(|file| file.advice == Advice::Usual),
                )
            });
            let advised = || listed.iter().filter(|file| file.advice != Advice::Poor);
            others.retain(|other| {
                advised().all(|file| wanted.is_some() && file.engine != other.engine)
            });
            [listed, others].concat()
        }
    }
}

/// Whether Ollama's library has the model, and no known repository has a usual GGUF file of it.
pub fn needs_ollamas_library(model: &Model) -> bool {
    let is_usual = |id: &String| {
        id == Download::AS_RELEASED
            || Format::with_id(id).is_some_and(|format| format.advice == Some(Advice::Usual))
    };
    let has_usual = |it: &Download| it.formats.is_empty() || it.formats.iter().any(is_usual);
    Download::of(model, DownloadKind::Ollama).next().is_some()
        && !Download::of(model, DownloadKind::Gguf).any(has_usual)
}

/// One model's files for one engine.
struct Files<'a> {
    model: &'a Arc<Model>,
    engine: Engine,
    chip: &'a Chip,
}

impl Files<'_> {
    fn file(&self, format: &'static Format, advice: Advice) -> ModelFile {
        let size = EngineConfig::plain(self.model.clone(), format).weights_in(self.engine);
        ModelFile { engine: self.engine, format, advice, size }
    }

    fn of_an_import(&self) -> Vec<ModelFile> {
        match self.model.own_format() {
            // Other engines have the format of such a file, but cannot load it.
            Some(_)
                if self.model.origin().engine.is_some_and(|own| own != self.engine.kernels()) =>
            {
                Vec::new()
            }
            Some(format) => vec![self.file(format, Advice::Usual)],
            None => self.ladder(None, &|_| true),
        }
    }

    fn has_download(&self, format: &str) -> bool {
        let kinds = DownloadKind::loaded_by(self.engine.backend(self.chip));
        let mut downloads = kinds.iter().flat_map(|&kind| Download::of(self.model, kind));
        downloads.any(|it| {
            (it.lists(format) || it.is_likely_to_have(format))
                && it.can_be_fetched(format, self.engine)
        })
    }

    /// One format of each rung, among those that `exists` admits by their id. A format whose loss has
    /// been measured for this model goes before a commoner one.
    fn ladder(&self, width: Option<&Format>, exists: &dyn Fn(&str) -> bool) -> Vec<ModelFile> {
        let (shape, runtime) = (&self.model.shape, self.engine.backend(self.chip).runtime());
        let is_measured = |format| FormatLoss::of(self.model).any(|loss| loss.format == format);
        let computes_in =
            |format: &Format| format.server_math == Math::Fp4 && self.chip.fp4.is_some();
        let rungs = Format::ladder(runtime).chunk_by(|format| format.rung);
        let on_rung = |(_, formats): (_, itertools::Group<_, _, _>)| {
            let formats = Iterator::filter(formats, |format: &&'static Format| exists(&format.id));
            let format =
                formats.min_by_key(|&format| (!is_measured(format), !computes_in(format)))?;
            let advice = match (format.advice?, width) {
                (_, Some(width)) => format.is_about(width).then_some(Advice::Usual)?,
                (Advice::Narrow, _) if shape.total_parameters() < LEAST_FOR_3_BITS => Advice::Poor,
                (advice, None) => advice,
            };
            Some(self.file(format, advice))
        };
        let mut files: Vec<_> = rungs.into_iter().filter_map(on_rung).collect();
        if let Some(format) = released_format(shape, runtime, exists) {
            // No format widens experts that were released at 4 bits, so only narrower ones differ.
            let is_narrower =
                |file: &ModelFile| matches!(file.advice, Advice::Narrow | Advice::Poor);
            files.retain(|file| is_narrower(file) && !shape.keeps_native_experts(file.format));
            files.insert(0, self.file(format, Advice::Usual));
        }
        files
    }
}

/// The format that stands for a model's own files, where it was released with 4-bit experts.
fn released_format(
    shape: &Shape,
    runtime: Runtime,
    exists: &dyn Fn(&str) -> bool,
) -> Option<&'static Format> {
    shape.native_experts()?;
    let mxfp4 = Format::with_id("mxfp4")
        .filter(|_| shape.has_mxfp4_experts() && runtime != Runtime::Server);
    let is_listed = exists(Download::AS_RELEASED) || mxfp4.is_some_and(|it| exists(&it.id));
    is_listed.then(|| mxfp4.unwrap_or(Format::usual(4)))
}
