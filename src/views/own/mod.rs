//! What the user brought: their models, their runs, and all that they have saved.

mod causes;
pub mod checkup;
mod diagnosis;
mod draft;
mod model;
mod saved;
#[cfg(feature = "web")]
pub mod ui;
mod using;

pub use diagnosis::{diagnosis, is_it_slow, question};
pub use draft::{gap, how_to_test, in_force, measurements, read_as, reservations};
pub use model::{assumed, understood};
pub use saved::{describe, details, in_backup, unsaved};
