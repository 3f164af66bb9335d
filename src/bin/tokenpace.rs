//! The command line.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    tokenpace::run_cli()
}

/// A browser has no command line.
#[cfg(target_arch = "wasm32")]
fn main() {}
