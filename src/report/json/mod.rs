//! The JSON documents of the CLI and of the page's export. Fields may be added, never renamed.
//! `docs/cli.md` says what each means.

mod estimate;
mod models;
mod needs;
mod plan;
mod start;

pub use estimate::EstimateDocument;
pub use models::ModelsDocument;
pub use plan::PlanDocument;

/// Indented, with a line break at the end.
pub fn text(document: &impl serde::Serialize) -> String {
    // Only a map whose keys are not text can fail to serialize, and the documents have no maps.
    serde_json::to_string_pretty(document).unwrap_or_default() + "\n"
}
