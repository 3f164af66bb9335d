//! The guide's drawings. Each is a function of its inputs and, where it moves, of the time in passes.

mod chip;
mod mechanisms;

pub use chip::{Busy, LANE, SLICES, SQUARE, chip, decode, prefill, shared_pass};
pub use mechanisms::{
    Cards, EngineRow, cached_prompt, chips_for_a_model, experts, guesses, kv_cache, linked_cards,
    rounded_weights, software_gaps,
};
