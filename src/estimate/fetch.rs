//! The download that a command names, whose size the memory goes by.

use super::{Deployment, EngineConfig};
use crate::catalog::{
    Download, DownloadFile, DownloadKind, Engine, Format, FormatKind, KnownFile, Parts,
};
use crate::units::Bytes;

#[derive(Clone, Copy)]
pub struct Fetch {
    pub download: &'static Download,
    /// `None` where the download is of the model as released, and has no other format.
    pub format: Option<&'static Format>,
}

impl Fetch {
    pub fn file(self) -> Option<&'static DownloadFile> {
        self.download.file(self.format.map_or(Download::AS_RELEASED, |format| &format.id))
    }

    pub fn size(self) -> Option<Bytes> {
        self.file()?.size()
    }
}

impl EngineConfig {
    /// A file of `format` that `engine` can fetch, from the first of `kinds` that has one.
    pub fn fetch(
        &self,
        format: &'static Format,
        engine: Engine,
        kinds: &[DownloadKind],
    ) -> Option<Fetch> {
        let as_good = match format.id.as_str() {
            _ if self.format.kind != FormatKind::Width => None,
            "bf16" => Format::with_id("f16"),
            "awq-4bit" => Format::with_id("gptq-4bit"),
            _ => None,
        };
        let takes_released = matches!(self.format.kind, FormatKind::Width | FormatKind::Mxfp4);
        kinds.iter().find_map(|&kind| {
            let downloads = || Download::of(&self.model, kind);
            let released = downloads().find(|it| takes_released && it.lists(Download::AS_RELEASED));
            let among = |has: fn(&Download, &str) -> bool| {
                [format].into_iter().chain(as_good).find_map(|format| {
                    let id = &format.id;
                    let download =
                        downloads().find(|it| has(it, id) && it.can_be_fetched(id, engine))?;
                    Some(Fetch { download, format: Some(format) })
                })
            };
            released
                .map(|download| Fetch { download, format: None })
                .or_else(|| among(Download::lists))
                .or_else(|| among(Download::is_likely_to_have))
        })
    }
}

impl Deployment<'_> {
    /// The download that its command names.
    pub fn fetch(&self) -> Option<Fetch> {
        let backend = self.engine.backend(self.chip);
        self.config.fetch(self.file_format(), self.engine, DownloadKind::loaded_by(backend))
    }

    /// The weights in the file that is loaded: a run's own, the download, or else a usual one.
    pub(super) fn stored_bytes(&self) -> Parts<Bytes> {
        let (shape, format) = (self.shape, self.file_format());
        if self.config.file.is_some() || self.chip.is_sram() {
            return self.bits.bytes(shape.parameters());
        }
        let size = self.fetch().and_then(Fetch::size);

        let bits = match size.and_then(|size| KnownFile::of_size(shape, format, size).ok()) {
            Some(file) => file.bits,
            None if shape.native_experts().is_some() => self.bits,
            None => shape.bits(format, self.runtime),
        };
        bits.bytes(shape.parameters())
    }
}
