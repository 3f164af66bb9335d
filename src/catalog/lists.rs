//! The long lists. The split page begins with only the rows that the default scenario needs, and
//! is given the rest once it has fetched them. Every other build has them all from the start.

use super::data::{compiled, read_shipped};
use super::{Chip, Download, Model, Product};
use std::sync::{Arc, LazyLock, OnceLock};

pub struct Lists {
    pub chips: Vec<Arc<Chip>>,
    pub models: Vec<Arc<Model>>,
    pub products: Vec<Product>,
    /// In the order of their models' ids.
    pub downloads: Vec<Download>,
    /// The text of `fitted/ratios.csv`, which the estimate reads.
    pub ratios: &'static str,
}

/// The files that they are read from.
pub struct ListFiles {
    chips: &'static str,
    models: &'static str,
    checkpoints: &'static str,
    products: &'static str,
    downloads: &'static str,
    download_files: &'static str,
    ratios: &'static str,
}

static WHOLE: OnceLock<Lists> = OnceLock::new();
static FIRST: LazyLock<Lists> = LazyLock::new(|| {
    Lists::read(&ListFiles {
        chips: compiled!("first/chips.csv"),
        models: compiled!("first/models.csv"),
        checkpoints: "",
        products: compiled!("first/products.csv"),
        downloads: compiled!("first/downloads.csv"),
        download_files: compiled!("first/files.csv"),
        ratios: compiled!("first/fitted/ratios.csv"),
    })
});

impl ListFiles {
    pub fn whole() -> Self {
        Self {
            chips: compiled!("chips.csv"),
            models: compiled!("models.csv"),
            checkpoints: compiled!("checkpoints.csv"),
            products: compiled!("products.csv"),
            downloads: compiled!("downloads.csv"),
            download_files: compiled!("files.csv"),
            ratios: compiled!("fitted/ratios.csv"),
        }
    }
}

impl Lists {
    pub fn get() -> &'static Self {
        if cfg!(feature = "split") {
            WHOLE.get().unwrap_or_else(|| &FIRST)
        } else {
            WHOLE.get_or_init(|| Self::read(&ListFiles::whole()))
        }
    }

    pub fn are_whole() -> bool {
        !cfg!(feature = "split") || WHOLE.get().is_some()
    }

    pub fn complete(files: &ListFiles) {
        WHOLE.get_or_init(|| Self::read(files));
    }

    fn read(files: &ListFiles) -> Self {
        Self {
            chips: read_shipped("chips.csv", files.chips),
            models: Model::read_all(files.models, files.checkpoints),
            products: read_shipped("products.csv", files.products),
            downloads: Download::read_all(files.downloads, files.download_files),
            ratios: files.ratios,
        }
    }
}

#[test]
fn the_first_rows_are_the_defaults_as_the_whole_lists_have_them() {
    let whole = Lists::get();
    assert_eq!([FIRST.chips.len(), FIRST.models.len()], [super::DEFAULT_CHIPS.len(), 1]);
    assert!(FIRST.chips.iter().all(|chip| whole.chips.contains(chip)));
    assert!(FIRST.models.iter().all(|model| whole.models.contains(model)));
    let of_the_default = whole.downloads.iter().filter(|it| it.model == super::DEFAULT_MODEL);
    assert!(FIRST.downloads.iter().eq(of_the_default));
}
