//! Writes the site's HTML at build time: the front page with its first screen, and a static page
//! for each machine and each model.

mod document;
mod front;
mod index;
mod machine;
mod model;
mod page;

use crate::catalog::{Chip, Model};
use crate::views::accuracy::published::{FILES, Published};
use anyhow::{Context, Result, ensure};
use clap::Parser;
use itertools::Itertools;
use page::StaticPage;
use rayon::prelude::*;
use std::fs;
use std::path::PathBuf;

/// Adds the HTML to a site that has its other files
#[derive(Parser)]
struct Site {
    folder: PathBuf,
    /// The name of the folder in it that has the wasm, the scripts and the style sheet
    release: String,
    /// The address that it will be published at, or nothing
    #[arg(default_value = "")]
    url: String,
}

impl Site {
    /// The whole address of a path in the site, if the site's own is known.
    fn address_of(&self, path: &str) -> Option<String> {
        (!self.url.is_empty()).then(|| format!("{}/{path}", self.url.trim_end_matches('/')))
    }

    fn write(&self, path: &str, text: &str) -> Result<()> {
        let file = self.folder.join(path);
        file.parent().map(fs::create_dir_all).transpose()?;
        fs::write(&file, text).with_context(|| format!("{} cannot be written", file.display()))
    }

    fn published(&self) -> Result<Published> {
        let [runs, sources, predictions] =
            FILES.map(|file| fs::read_to_string(self.folder.join("data").join(file)));
        Ok(Published::read([&runs?, &sources?, &predictions?])?)
    }

    fn sitemap(&self, pages: &[StaticPage]) -> Option<String> {
        let paths = [""].into_iter().chain(pages.iter().map(|page| page.path.as_str()));
        let addresses: Vec<_> = paths.map(|path| self.address_of(path)).collect::<Option<_>>()?;
        let entry =
            |address| format!("<url><loc>{}</loc></url>\n", html_escape::encode_text(address));
        Some(format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
             <urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n{}</urlset>\n",
            addresses.iter().map(entry).join("")
        ))
    }
}

/// Writes the pages of the site that the process's arguments name.
pub fn run() -> Result<()> {
    let site = Site::parse();
    let is_whole = ["http://", "https://"].iter().any(|scheme| site.url.starts_with(scheme));
    ensure!(
        site.url.is_empty() || (is_whole && !site.url.contains(['?', '#', ' '])),
        "SITE_URL must be an address such as https://example.com/tokenpace/, and not: {}",
        site.url
    );
    site.write("index.html", &front::html(&site)?)?;

    let published = site.published()?;
    let machines = Chip::all().par_iter().map(|chip| machine::page(chip, &published));
    let mut pages: Vec<_> = machines.chain(Model::all().par_iter().map(model::page)).collect();
    pages.extend([index::machines(), index::models()]);
    for page in &pages {
        site.write(&format!("{}index.html", page.path), &page.html(&site))?;
    }
    site.sitemap(&pages).map_or(Ok(()), |sitemap| site.write("sitemap.xml", &sitemap))
}
