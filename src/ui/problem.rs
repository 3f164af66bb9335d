//! Where an error becomes words for the page.

/// What the user is told when something is refused. Any error converts into one.
#[derive(Clone, PartialEq)]
pub struct Problem(pub String);

impl<E: std::error::Error> From<E> for Problem {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}
