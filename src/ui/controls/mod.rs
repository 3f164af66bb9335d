//! Labelled controls that work by keyboard and touch.

mod button;
mod choice;
mod combobox;
mod field;
mod fold;

pub use button::{ActionButton, Presets, is_repeat};
pub use choice::{Choice, Segmented, Select};
pub use combobox::Combobox;
pub use field::{Field, SettingField, TextArea, TextInput};
pub use fold::Fold;
