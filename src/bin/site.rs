//! Writes the site's HTML, for `scripts/build`.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> anyhow::Result<()> {
    tokenpace::write_site()
}

/// A browser writes no files.
#[cfg(target_arch = "wasm32")]
fn main() {}
