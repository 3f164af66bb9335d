//! Try it: one request on each machine, and a step deeper, a whole conversation and the crossover.

pub mod chip_chart;
pub mod conversation;
pub mod crossover;
pub mod detail;
mod estimates;
mod hand_over;
mod json;
pub mod next_steps;
pub mod offers;
mod question;
mod question_json;
pub mod request;
pub mod rows;
#[cfg(feature = "web")]
pub mod ui;
mod verdict;
mod warnings;

pub use hand_over::open_in_try_it;
pub use json::EstimateDocument;
pub use question::{Compared, assumptions, report, warnings};
pub use question_json::PlanDocument;
pub use warnings::about_the_model;
