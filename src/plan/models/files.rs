//! The files of a model that are worth trying with an engine: one for each width, and only those
//! that can be downloaded.

use crate::catalog::{
    Chip, Download, DownloadKind, Engine, Format, FormatLoss, Model, Runtime, Shape,
};
use crate::estimate::EngineConfig;
use crate::plan::LEAST_FOR_3_BITS;
use crate::units::Bytes;
use Width::{Narrow, NotAdvised, Usual, Wide};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Width {
    /// 5 bits or more.
    Wide,
    /// About 4 bits, or as the model was released.
    Usual,
    /// About 3 bits.
    Narrow,
    /// Shown beside the others, but never chosen.
    NotAdvised,
}

/// Each rung has formats of nearly one size, with the commonest first. Of two rungs of one
/// [`Width`], the earlier is preferred.
type Ladder = &'static [(Width, &'static [&'static str])];

const GGUF: Ladder = &[
    (Wide, &["q8_0"]),
    (Wide, &["q6_k"]),
    (Wide, &["q5_k_m", "ud-q5_k_xl"]),
    (Usual, &["q4_k_m", "ud-q4_k_m", "ud-q4_k_xl", "q4_0"]),
    (Usual, &["iq4_xs"]),
    (Narrow, &["q3_k_m", "ud-q3_k_xl"]),
    (NotAdvised, &["q2_k", "iq2_m"]),
];
const MLX: Ladder = &[
    (Wide, &["mlx-8bit"]),
    (Wide, &["mlx-6bit"]),
    (Wide, &["mlx-5bit"]),
    (Usual, &["mlx-4bit"]),
    (NotAdvised, &["mlx-3bit"]),
];
const SERVER: Ladder =
    &[(Wide, &["fp8"]), (Wide, &["bf16"]), (Usual, &["awq-4bit", "gptq-4bit", "nvfp4"])];
const SERVER_WITH_FP4: Ladder =
    &[(Wide, &["fp8"]), (Wide, &["bf16"]), (Usual, &["nvfp4", "awq-4bit", "gptq-4bit"])];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelFile {
    pub engine: Engine,
    pub format: &'static Format,
    pub width: Width,
}

impl ModelFile {
    pub fn may_be_chosen(&self) -> bool {
        self.width != NotAdvised
    }

    pub fn size(&self, model: &Arc<Model>) -> Bytes {
        EngineConfig::plain(model.clone(), self.format).weights_in(self.engine)
    }
}

/// The files for each of `engines`, in that order. A model with no known download that may be
/// chosen gets its usual format, and one that was imported from a file gets that file's.
pub fn files(model: &Model, engines: &[Engine], chip: &Chip) -> Vec<ModelFile> {
    let for_each_engine = |files_for: &dyn Fn(Engine) -> Vec<ModelFile>| {
        engines.iter().flat_map(|&engine| files_for(engine)).collect::<Vec<_>>()
    };
    if model.is_own() {
        return for_each_engine(&|engine| match model.shape.files.first() {
            // Other engines have the format of such a file, but cannot load it.
            Some(_) if model.origin().engine.is_some_and(|own| own != engine.kernels()) => {
                Vec::new()
            }
            Some(file) => vec![ModelFile { engine, format: file.format, width: Usual }],
            None => on_the_ladder(model, engine, chip, &|_| true),
        });
    }
    let listed = for_each_engine(&|engine| downloadable(model, engine, chip));
    if listed.iter().any(ModelFile::may_be_chosen) {
        return listed;
    }
    let usual = |engine| {
        let mut ladder = on_the_ladder(model, engine, chip, &|_| true).into_iter();
        Vec::from_iter(ladder.find(|file| file.width == Usual))
    };
    [for_each_engine(&usual), listed].concat()
}

/// Whether the user has the model, or we know where a file that may be chosen is.
pub fn has_download(model: &Model, engines: &[Engine], chip: &Chip) -> bool {
    let mut listed = engines.iter().flat_map(|&engine| downloadable(model, engine, chip));
    model.is_own() || listed.any(|file| file.may_be_chosen())
}

fn downloadable(model: &Model, engine: Engine, chip: &Chip) -> Vec<ModelFile> {
    let kinds = DownloadKind::loaded_by(engine.backend(chip));
    let downloads: Vec<_> = kinds.iter().flat_map(|&kind| Download::of(model, kind)).collect();
    let has = |id: &str| downloads.iter().any(|it| it.lists(id) || it.is_likely_to_have(id));
    on_the_ladder(model, engine, chip, &has)
}

/// One format of each rung, among those that `exists` admits by their id. A format whose loss has
/// been measured for this model goes before a commoner one.
fn on_the_ladder(
    model: &Model,
    engine: Engine,
    chip: &Chip,
    exists: &dyn Fn(&str) -> bool,
) -> Vec<ModelFile> {
    let (shape, runtime) = (&model.shape, engine.backend(chip).runtime());
    let ladder = match runtime {
        Runtime::Ggml => GGUF,
        Runtime::Mlx => MLX,
        Runtime::Server if chip.fp4.is_some() => SERVER_WITH_FP4,
        Runtime::Server => SERVER,
    };
    let measured: Vec<&str> = FormatLoss::of(model).map(|loss| loss.format.id.as_str()).collect();
    let on_rung = |&(width, ids): &(Width, &[&str])| {
        let id = ids.iter().filter(|id| exists(id)).min_by_key(|id| !measured.contains(id))?;
        let is_too_small = width == Narrow && shape.total_parameters() < LEAST_FOR_3_BITS;
        let width = if is_too_small { NotAdvised } else { width };
        Some(ModelFile { engine, format: Format::with_id(id)?, width })
    };
    let mut files: Vec<_> = ladder.iter().filter_map(on_rung).collect();
    if let Some(format) = released_format(shape, runtime, exists) {
        // No format widens experts that were released at 4 bits, so only narrower ones differ.
        let is_narrower = |file: &ModelFile| matches!(file.width, Narrow | NotAdvised);
        files.retain(|file| is_narrower(file) && !shape.keeps_native_experts(file.format));
        files.insert(0, ModelFile { engine, format, width: Usual });
    }
    files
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
