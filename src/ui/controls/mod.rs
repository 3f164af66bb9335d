//! Labelled controls that work by keyboard and touch.

mod button;
mod choice;
mod combobox;
mod field;
mod fold;
mod slider;

pub use button::{ActionButton, Presets, is_repeat};
pub use choice::{Choice, Segmented, Select};
pub use combobox::Combobox;
pub use field::{Field, SettingField, TextInput};
pub use fold::Fold;
pub use slider::Slider;

use std::sync::atomic::{AtomicUsize, Ordering};

/// One label may be on the page twice, so it is no id.
fn unique_id(kind: &str) -> String {
    static MADE: AtomicUsize = AtomicUsize::new(0);
    format!("{kind}-{}", MADE.fetch_add(1, Ordering::Relaxed))
}
