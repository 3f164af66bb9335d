//! What the user brought: their models, their runs, and all that they have saved.

mod causes;
mod checkup;
mod draft;
mod model;
mod saved;

pub use checkup::{diagnosis, is_it_slow, question};
pub use draft::{gap, how_to_test, in_force, measurements, read_as, reservations};
pub use model::{assumed, understood};
pub use saved::{describe, details, in_backup};
