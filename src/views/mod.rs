//! The features. Each folder has one view's sentences, its JSON document and, in `ui`, its components.

pub mod accuracy;
pub mod buy;
pub mod compare;
pub mod guide;
pub mod machine;
pub mod own;
pub mod recipe;
pub mod share;

#[cfg(test)]
mod tests;
